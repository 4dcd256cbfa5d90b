import { cancelOpenGesture, hasOpenGesture, moveCursor, pressAtCursor } from "../board/cell-cursor.js";
import { cancelDrag } from "../board/pointer.js";
import { placeDraft, startDraft } from "../editing/paint.js";
import { moveSelection } from "../editing/selection.js";
import { nudgeStamp, placeStamp } from "../editing/stamp.js";
import { chosenTool, draft, drafted, isKeyboardCursor, selection, stamp } from "../editing/state.js";
import { can } from "../session/state.js";
import { eraser } from "../tools/eraser.js";
import { hand } from "../tools/hand.js";
import { line } from "../tools/line.js";
import { pencil } from "../tools/pencil.js";
import { rectangle } from "../tools/rectangle.js";
import { select } from "../tools/select.js";
import { picker } from "../ui/dialogs/picker.js";
import { openDialog, panel } from "../ui/slots.js";
import { addActions, addTool } from "./registry.js";

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {number} dx @param {number} dy */
export function nudge(dx, dy) {
  if (stamp.value) nudgeStamp(dx, dy);
  else if (selection.value && can("draw") && !hasOpenGesture()) moveSelection(dx, dy);
  else moveCursor(dx, dy);
}

/** One thing at a time, the most fleeting first. */
function cancel() {
  if (cancelDrag() || cancelOpenGesture()) return;
  // A floating selection goes with its box.
  const held = [selection, stamp, panel, drafted].find(({ value }) => value);
  if (held) held.value = null;
  else isKeyboardCursor.value = false;
}

function toggleDraft() {
  if (draft.value) drafted.value = null;
  else startDraft();
  if (draft.value && chosenTool.value.power !== "draw") chosenTool.value = pencil;
}

for (const tool of [pencil, eraser, line, rectangle, select, hand]) addTool(tool);

addActions("Tools", [
  { id: "patterns", label: "Patterns", icon: "shapes", keys: ["P"], power: "draw", run: () => openDialog(picker) },
  {
    id: "draft",
    label: "Draft: mark cells, then place them",
    icon: "pencil-ruler",
    keys: ["A"],
    power: "draw",
    pressed: () => draft.value !== null,
    run: toggleDraft,
  },
  {
    id: "place-draft",
    label: "Place the draft",
    icon: "check",
    keys: ["Shift+Enter"],
    power: "draw",
    when: () => draft.value,
    run: placeDraft,
  },
  {
    id: "arrows",
    label: "Move the cell cursor, stamp or selection; with Shift, by ten",
    keys: Object.keys(ARROWS).flatMap((key) => [key, `Shift+${key}`]),
    hint: "Arrows",
    repeats: true,
    run(event) {
      const [dx, dy] = ARROWS[event?.key ?? ""].map((step) => step * (event?.shiftKey ? 10 : 1));
      nudge(dx, dy);
    },
  },
  {
    id: "press",
    label: "Use the tool at the cell cursor, or place the stamp or draft",
    keys: ["Enter"],
    run: () => (stamp.value ? placeStamp() : draft.value && !isKeyboardCursor.value ? placeDraft() : pressAtCursor()),
  },
  { id: "cancel", label: "Cancel", icon: "x", keys: ["Escape"], run: cancel },
]);
