/** Draws what this person has in hand over the board. */

/** @import { Box } from "../../life/geometry.js" */
/** @import { Pen } from "../../life/view/pen.js" */
import { overlap } from "../../life/geometry.js";
import { ownState } from "../colours/owners.js";
import { inked, onBoard } from "../editing/paint.js";
import { landing, outlineOf, overhangs } from "../editing/stamp.js";
import {
  cursorCell,
  drafted,
  drawingState,
  isKeyboardCursor,
  plannedRule,
  preview,
  selection,
  stamp,
  tool,
} from "../editing/state.js";
import { preferences } from "../preferences.js";
import { cellsWithin, colouredRule } from "../replica/client.js";
import { echoes } from "../replica/echo.js";
import { partsOnBoard } from "../session/state.js";
import { drawNeighbours } from "./neighbours.js";
import { addLayer } from "./view.js";

/** What is not on the board yet has a colour of its own, unless colours have to tell states apart. @param {Pen} pen */
function pendingColours({ palette }) {
  return (/** @type {number} */ state) =>
    plannedRule.value.states > 2 ? palette.ofState(state) : palette.colour("--born");
}

/** Where cells have owners, what we draw will be ours. @param {Pen} pen */
function drawnColours({ palette }) {
  return (/** @type {number} */ state) => palette.ofState(state && colouredRule.value ? ownState.value : state);
}

addLayer((pen) => {
  for (const echo of echoes.value) pen.fillDrawing(echo, drawnColours(pen));
  if (drafted.value) pen.fillDrawing(drafted.value, pendingColours(pen), { alpha: 0.65 });
  const edit = preview.value;
  if (edit?.kind !== "paint") return;
  const stroke = inked({ ...edit, cells: onBoard(edit.cells) }, tool.value, drawingState.value);
  pen.fillDrawing(stroke, (state) => (state && drafted.value ? pendingColours : drawnColours)(pen)(state));
});

addLayer((pen) => preferences.neighbours.value && drawNeighbours(pen));

addLayer((pen) => {
  const edit = preview.value;
  if (edit?.kind === "move") {
    const { box, dx, dy } = edit;
    const [moved, carried] = [{ ...box, x: box.x + dx, y: box.y + dy }, cellsWithin(box)];
    drawVacated(pen, box);
    if (carried) pen.fillDrawing(carried, undefined, { dx: moved.x, dy: moved.y });
    drawSelection(pen, moved);
  } else if (!stamp.value) drawSelection(pen, edit?.kind === "select" ? edit.box : selection.value);
});

addLayer((pen) => {
  const held = stamp.value;
  if (!held) return;
  const [isRefused, outline] = [overhangs(held), outlineOf(held)];
  const colour = pen.palette.colour(isRefused ? "--dying" : "--born");
  if (held.lifted) drawVacated(pen, held.lifted);
  for (const part of outline) {
    if (held.mode === "copy") pen.fillBox(part, pen.palette.background, 0.85);
    pen.fillBox(part, colour, held.cells ? 0.07 : 0.25);
    pen.strokeBox(part, colour, { dashed: true, width: 1 });
  }
  if (!outline.some((part) => overlap(part, pen.camera.box))) return;
  pen.fillDrawing(landing(held), isRefused ? () => colour : pendingColours(pen), { alpha: 0.85 });
});

addLayer((pen) => {
  const isWanted = isKeyboardCursor.value || (tool.value.power === "draw" && pen.camera.scale >= 5);
  const [cell] = isWanted && !stamp.value ? [cursorCell()] : [];
  if (!cell || !onBoard([cell]).length) return;
  const box = { x: cell[0], y: cell[1], width: 1, height: 1 };
  if (isKeyboardCursor.value) pen.strokeBox(box, pen.palette.colour("--text"), { width: 3 });
  else pen.strokeBox(box, pen.palette.colour("--border-strong"), { width: 2 });
});

/** @param {Pen} pen @param {Box | null} box */
function drawSelection(pen, box) {
  if (!box) return;
  for (const part of partsOnBoard(box)) {
    pen.fillBox(part, pen.palette.accent, 0.1);
    pen.strokeBox(part, pen.palette.accent, { dashed: true });
  }
}

/** Dims the place that a selection is leaving. @param {Pen} pen @param {Box} box */
function drawVacated(pen, box) {
  for (const part of partsOnBoard(box)) pen.fillBox(part, pen.palette.background, 0.8);
}
