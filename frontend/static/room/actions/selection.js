/** @import { Box } from "../../life/geometry.js" */
/** @import { Stamp } from "../editing/stamp-shape.js" */
/** @import { Command, StampMode } from "../session/protocol.js" */
import { liftSelection, selectBox } from "../editing/selection.js";
import { advanceStamp, canAdvanceStamp, changeStamp, placeStamp } from "../editing/stamp.js";
import { mirroredAcross, mirroredDown, turnedLeft, turnedRight } from "../editing/stamp-shape.js";
import { chosenTool, selection, stamp } from "../editing/state.js";
import { copySelection, hasCopied, pasteText } from "../exchange/clipboard.js";
import { preferences } from "../preferences.js";
import { patternBounds } from "../replica/client.js";
import { command } from "../session/connection.js";
import { select } from "../tools/select.js";
import { identity } from "../ui/dialogs/identity.js";
import { openDialog } from "../ui/slots.js";
import { addActions } from "./registry.js";

/** @type {StampMode[]} */
const MODES = ["or", "copy", "xor"];

const hasSelection = () => selection.value;
const hasStamp = () => stamp.value;

/** @param {(box: Box) => Command} order */
function onSelection(order) {
  return { when: hasSelection, run: () => selection.value && command(order(selection.value)) };
}

/** A selection is picked up first. @param {(stamp: Stamp) => Stamp} change */
function turning(change) {
  const run = async () => {
    if (!stamp.value) await liftSelection();
    changeStamp(change);
  };
  return { when: () => stamp.value ?? selection.value, run };
}

function selectAll() {
  chosenTool.value = select;
  selectBox(patternBounds());
}

addActions("Selection", [
  { id: "select-all", label: "Select all", keys: ["$mod+A"], run: selectAll },
  { id: "identify", label: "Identify", icon: "scan-search", keys: ["I"], run: () => openDialog(identity) },
  {
    id: "copy",
    label: "Copy",
    icon: "copy",
    hint: "Ctrl+C",
    when: hasSelection,
    run: () => copySelection({ cuts: false }),
  },
  {
    id: "cut",
    label: "Cut",
    icon: "scissors",
    hint: "Ctrl+X",
    power: "draw",
    when: hasSelection,
    run: () => copySelection({ cuts: true }),
  },
  {
    id: "paste",
    label: "Paste",
    icon: "clipboard-paste",
    hint: "Ctrl+V",
    power: "draw",
    when: hasCopied,
    run: () => pasteText(),
  },
  {
    id: "lift",
    label: "Pick up, to move or turn",
    icon: "move",
    keys: ["U"],
    power: "draw",
    when: hasSelection,
    run: liftSelection,
  },
  {
    id: "delete",
    label: "Delete",
    icon: "trash-2",
    keys: ["Delete", "Backspace"],
    power: "draw",
    ...onSelection((box) => ({ type: "erase", box })),
  },
  {
    id: "isolate",
    label: "Clear outside",
    icon: "crop",
    keys: ["Shift+Delete", "Shift+Backspace"],
    power: "draw",
    ...onSelection((box) => ({ type: "erase", box, outside: true })),
  },
  {
    id: "fill",
    label: "Random fill",
    icon: "dices",
    keys: ["Shift+R"],
    power: "randomize",
    ...onSelection((box) => ({ type: "randomize", box, density: preferences.density.value })),
  },
]);

addActions("Floating stamp", [
  { id: "turn-right", label: "Turn right", icon: "rotate-cw", keys: [">"], power: "draw", ...turning(turnedRight) },
  { id: "turn-left", label: "Turn left", icon: "rotate-ccw", keys: ["<"], power: "draw", ...turning(turnedLeft) },
  {
    id: "mirror-across",
    label: "Mirror left and right",
    icon: "flip-vertical-2",
    keys: ["X"],
    when: hasStamp,
    run: () => changeStamp(mirroredAcross),
  },
  {
    id: "mirror-down",
    label: "Mirror top and bottom",
    icon: "flip-horizontal-2",
    keys: ["Y"],
    when: hasStamp,
    run: () => changeStamp(mirroredDown),
  },
  {
    id: "advance",
    label: "Advance it one generation",
    icon: "step-forward",
    keys: ["."],
    repeats: true,
    when: canAdvanceStamp,
    run: advanceStamp,
  },
  {
    id: "mode",
    label: "Mode: or, copy, xor",
    keys: ["M"],
    when: hasStamp,
    run: () => changeStamp((held) => ({ ...held, mode: MODES[(MODES.indexOf(held.mode) + 1) % MODES.length] })),
  },
  { id: "place", label: "Place", icon: "check", hint: "Enter", when: hasStamp, run: placeStamp },
]);
