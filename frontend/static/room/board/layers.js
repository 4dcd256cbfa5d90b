/** Draws what this person has in hand over the board. */

/** @import { Box } from "../../life/geometry.js" */
/** @import { Pen } from "../../life/view/pen.js" */
import { overlap } from "../../life/geometry.js";
import { onBoard } from "../editing/paint.js";
import { landingCells, overhangs } from "../editing/stamp.js";
import { cursorCell, draft, isKeyboardCursor, preview, selection, stamp, tool } from "../editing/state.js";
import { preferences } from "../preferences.js";
import { cellsWithin } from "../replica/client.js";
import { echoes } from "../replica/echo.js";
import { drawNeighbours } from "./neighbours.js";
import { addLayer } from "./view.js";

const LARGEST_AREA_TO_CARRY = 300 * 300;

addLayer((pen) => {
  const { cell, background, colour } = pen.palette;
  for (const { cells, alive } of echoes.value) pen.fillCells(cells, alive ? cell : background);
  if (draft.value) pen.fillCells(draft.value, colour("--born"), { alpha: 0.8 });
  const edit = preview.value;
  if (edit?.kind === "paint") {
    pen.fillCells(onBoard(edit.cells), edit.alive ? (draft.value ? colour("--born") : cell) : background);
  }
});

addLayer((pen) => preferences.neighbours.value && drawNeighbours(pen));

addLayer((pen) => {
  const edit = preview.value;
  if (edit?.kind === "move") {
    const { box, dx, dy } = edit;
    const carried = box.width * box.height <= LARGEST_AREA_TO_CARRY ? (cellsWithin(box) ?? []) : [];
    pen.fillBox(box, pen.palette.background, 0.7);
    pen.fillCells(carried, pen.palette.cell, { dx, dy });
    drawSelection(pen, { ...box, x: box.x + dx, y: box.y + dy });
  } else drawSelection(pen, edit?.kind === "select" ? edit.box : selection.value);
});

addLayer((pen) => {
  const held = stamp.value;
  if (!held) return;
  const colour = pen.palette.colour(overhangs(held) ? "--dying" : "--born");
  if (held.lifted) pen.fillBox(held.lifted, pen.palette.background, 0.75);
  if (held.mode === "copy") pen.fillBox(held, pen.palette.background, 0.85);
  pen.fillBox(held, colour, held.cells ? 0.07 : 0.25);
  if (overlap(held, pen.camera.box)) pen.fillCells(landingCells(held), colour, { alpha: 0.85 });
  pen.strokeBox(held, colour, { dashed: true, width: 1 });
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
  pen.fillBox(box, pen.palette.accent, 0.1);
  pen.strokeBox(box, pen.palette.accent, { dashed: true });
}
