/** @import { Command } from "../session/protocol.js" */
import { overlap } from "../../life/geometry.js";
import { camera, showBox } from "../board/view.js";
import { carefully, revert, stepBack } from "../editing/history.js";
import { changeSpeed, step, togglePlay } from "../editing/running.js";
import { stamp } from "../editing/state.js";
import { preferences } from "../preferences.js";
import { command } from "../session/connection.js";
import { isInfinite } from "../session/state.js";
import { historyPanel } from "../ui/panels/history.js";
import { panel, togglePanel } from "../ui/slots.js";
import { addActions } from "./registry.js";

/** Where the server puts a soup on the plane. */
const SOUP = { x: -128, y: -128, width: 256, height: 256 };

/** Someone who has just agreed to replace everyone's board is not asked again.
 * @param {Command} order @param {boolean} [isAgreed] */
const replaceBoard = (order, isAgreed) => (isAgreed ? command(order) : carefully(order));

/** @param {boolean} [isAgreed] */
async function randomize(isAgreed) {
  const ack = await replaceBoard({ type: "randomize", density: preferences.density.value }, isAgreed);
  if (ack && isInfinite.value && (camera.value.scale < 1 || !overlap(camera.value.box, SOUP))) showBox(SOUP);
}

/** The move or turn of a floating selection is the latest thing done, although the board does not have it yet. */
function undo() {
  if (!stamp.value?.lifted) return revert("undo");
  stamp.value = null;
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
    run: step,
  },
  { id: "slower", label: "Slower", keys: ["["], power: "run", run: () => changeSpeed(-1) },
  { id: "faster", label: "Faster", keys: ["]"], power: "run", run: () => changeSpeed(1) },
  {
    id: "randomize",
    label: "Randomize",
    icon: "dices",
    keys: ["R"],
    power: "randomize",
    replacesCells: true,
    run: (_, isAgreed) => randomize(isAgreed),
  },
  {
    id: "clear",
    label: "Clear",
    icon: "trash-2",
    keys: ["C"],
    power: "clear",
    replacesCells: true,
    run: (_, isAgreed) => replaceBoard({ type: "clear" }, isAgreed),
  },
]);

addActions("History", [
  { id: "undo", label: "Undo", icon: "undo-2", keys: ["$mod+Z"], power: "draw", run: undo },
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
    replacesCells: true,
    run: stepBack,
  },
  {
    id: "last-edit",
    label: "Back to the last edit",
    icon: "rewind",
    keys: ["Z"],
    power: "rewind",
    replacesCells: true,
    run: () => carefully({ type: "rewind", to: "last_edit" }),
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
