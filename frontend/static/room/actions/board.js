import { overlap } from "../../life/geometry.js";
import { camera, showBox } from "../board/view.js";
import { revert, stepBack } from "../editing/history.js";
import { changeSpeed, togglePlay } from "../editing/running.js";
import { preferences } from "../preferences.js";
import { command } from "../session/connection.js";
import { isInfinite } from "../session/state.js";
import { historyPanel } from "../ui/panels/history.js";
import { panel, togglePanel } from "../ui/slots.js";
import { addActions } from "./registry.js";

/** Where the server puts a soup on the plane. */
const SOUP = { x: -128, y: -128, width: 256, height: 256 };

async function randomize() {
  const ack = await command({ type: "randomize", density: preferences.density.value });
  if (ack && isInfinite.value && (camera.value.scale < 1 || !overlap(camera.value.box, SOUP))) showBox(SOUP);
}

addActions("Running", [
  { id: "play", label: "Play or pause", icon: "play", keys: ["Space"], power: "run", run: togglePlay },
  {
    id: "step",
    label: "Step",
    icon: "step-forward",
    keys: ["S"],
    power: "run",
    repeats: true,
    run: () => command({ type: "step" }),
  },
  { id: "slower", label: "Slower", keys: ["["], power: "run", run: () => changeSpeed(-1) },
  { id: "faster", label: "Faster", keys: ["]"], power: "run", run: () => changeSpeed(1) },
  {
    id: "randomize",
    label: "Randomize",
    icon: "dices",
    keys: ["R"],
    power: "randomize",
    run: randomize,
  },
  { id: "clear", label: "Clear", icon: "trash-2", keys: ["C"], power: "clear", run: () => command({ type: "clear" }) },
]);

addActions("History", [
  { id: "undo", label: "Undo", icon: "undo-2", keys: ["$mod+Z"], power: "draw", run: () => revert("undo") },
  {
    id: "redo",
    label: "Redo",
    icon: "redo-2",
    keys: ["$mod+Shift+Z", "$mod+Y"],
    power: "draw",
    run: () => revert("redo"),
  },
  {
    id: "step-back",
    label: "Step back",
    icon: "step-back",
    keys: ["Shift+S"],
    power: "rewind",
    repeats: true,
    run: stepBack,
  },
  {
    id: "last-edit",
    label: "Back to the last edit",
    icon: "rewind",
    keys: ["Z"],
    power: "rewind",
    run: () => command({ type: "rewind", to: "last_edit" }),
  },
  {
    id: "history",
    label: "History",
    icon: "history",
    keys: ["T"],
    pressed: () => panel.value === historyPanel,
    run: () => togglePanel(historyPanel),
  },
]);
