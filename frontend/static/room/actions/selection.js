/** @import { Box } from "../../life/geometry.js" */
/** @import { Turns } from "../editing/stamp-shape.js" */
/** @import { Command } from "../session/protocol.js" */
import { isHexagonal } from "../../life/engine/rules.js";
import { deleteSelection, liftSelection, putDownSelection, selectAll } from "../editing/selection.js";
import { advanceStamp, canAdvanceStamp, canChangeMode, changeStamp, nextMode, placeStamp } from "../editing/stamp.js";
import { ON_HEXAGONS, ON_SQUARES } from "../editing/stamp-shape.js";
import { chosenTool, plannedRule, selection, stamp } from "../editing/state.js";
import { copySelection, hasCopied, pasteText } from "../exchange/clipboard.js";
import { preferences } from "../preferences.js";
import { command } from "../session/connection.js";
import { wrapping } from "../session/state.js";
import { select } from "../tools/select.js";
import { identity } from "../ui/dialogs/identity.js";
import { openDialog } from "../ui/slots.js";
import { addActions } from "./registry.js";

const hasSelection = () => selection.value;
const hasStamp = () => stamp.value;

/** A floating selection is put down first. @param {(place: {box: Box}) => Command} order */
function onSelection(order) {
  const run = () => {
    putDownSelection();
    const box = selection.value;
    return box && !stamp.value && command(order({ box, ...wrapping(box) }));
  };
  return { when: hasSelection, run };
}

/** A selection is picked up first. @param {keyof Turns} way */
function turning(way) {
  const run = () => {
    liftSelection();
    changeStamp((isHexagonal(plannedRule.value) ? ON_HEXAGONS : ON_SQUARES)[way]);
  };
  return { when: () => stamp.value ?? selection.value, run };
}

function selectAllWithTool() {
  chosenTool.value = select;
  selectAll();
}

addActions("Selection", [
  { id: "select-all", label: "Select all", keys: ["$mod+A"], run: selectAllWithTool },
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
    when: hasSelection,
    run: () => selection.value && deleteSelection(selection.value),
  },
  {
    id: "isolate",
    label: "Clear outside",
    icon: "crop",
    keys: ["Shift+Delete", "Shift+Backspace"],
    power: "draw",
    ...onSelection((place) => ({ type: "erase", ...place, outside: true })),
  },
  {
    id: "fill",
    label: "Random fill",
    icon: "dices",
    keys: ["Shift+R"],
    power: "randomize",
    replacesCells: true,
    ...onSelection((place) => ({ type: "randomize", ...place, density: preferences.density.value })),
  },
]);

addActions("Floating stamp or selection", [
  { id: "turn-right", label: "Turn right", icon: "rotate-cw", keys: [">"], power: "draw", ...turning("right") },
  { id: "turn-left", label: "Turn left", icon: "rotate-ccw", keys: ["<"], power: "draw", ...turning("left") },
  {
    id: "mirror-across",
    label: "Mirror left and right",
    icon: "flip-vertical-2",
    keys: ["X"],
    power: "draw",
    ...turning("across"),
  },
  {
    id: "mirror-down",
    label: "Mirror top and bottom",
    icon: "flip-horizontal-2",
    keys: ["Y"],
    power: "draw",
    ...turning("down"),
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
    when: canChangeMode,
    run: nextMode,
  },
  { id: "place", label: "Place", icon: "check", hint: "Enter", when: hasStamp, run: () => placeStamp() },
]);
