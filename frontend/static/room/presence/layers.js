/** Draws over the board what the others have in hand, and what they have just changed. */

/** @import { Box, Cell } from "../../life/geometry.js" */
/** @import { Pen } from "../../life/view/pen.js" */
import { signal } from "@preact/signals";
import { reducedMotion } from "../../shared/theme.js";
import { addLayer } from "../board/view.js";
import { onPatch } from "../replica/client.js";
import { others } from "./others.js";
import { colourOf, isMe, nameOf } from "./people.js";

const FLASH_MILLISECONDS = 1100;
const MOST_FLASHING_CELLS = 20_000;

/** @typedef {{by: number, born: Cell[], killed: Cell[], at: number}} Flash */
const flashes = signal(/** @type {Flash[]} */ ([]));

/** @param {number[]} flat @returns {Cell[]} */
function paired(flat) {
  return Array.from({ length: flat.length >> 1 }, (_, index) => [flat[2 * index], flat[2 * index + 1]]);
}

onPatch(({ by, on, off }) => {
  const lit = flashes.value.reduce((sum, { born, killed }) => sum + born.length + killed.length, 0);
  if (isMe(by) || lit + (on.length + off.length) / 2 > MOST_FLASHING_CELLS) return;
  const flash = { by, born: paired(on), killed: paired(off), at: performance.now() };
  flashes.value = [...flashes.value, flash];
  setTimeout(() => {
    flashes.value = flashes.value.filter((other) => other !== flash);
  }, FLASH_MILLISECONDS);
});

addLayer((pen, now) => {
  const isCalm = reducedMotion.matches;
  for (const { by, born, killed, at } of flashes.value) {
    const strength = isCalm ? 0.6 : Math.max(1 - ((now - at) / FLASH_MILLISECONDS) ** 2, 0);
    pen.fillCells(born, colourOf(by, pen.palette), { alpha: strength });
    pen.fillCells(killed, colourOf(by, pen.palette), { alpha: 0.35 * strength });
  }
  return !isCalm && flashes.value.length > 0;
});

addLayer((pen) => {
  for (const [id, box] of others.selection.value) drawFrame(pen, id, box, { dashed: false, named: true });
  for (const [id, cells] of others.draft.value) pen.fillCells(paired(cells), colourOf(id, pen.palette), { alpha: 0.6 });
  for (const [id, stamp] of others.stamp.value) {
    drawFrame(pen, id, stamp, { dashed: true, named: !others.cursor.peek().has(id) });
    pen.fillCells(paired(stamp.cells ?? []), colourOf(id, pen.palette), { alpha: 0.7, dx: stamp.x, dy: stamp.y });
  }
});

/** @param {Pen} pen @param {number} id @param {Box} box @param {{dashed: boolean, named: boolean}} look */
function drawFrame(pen, id, box, { dashed, named }) {
  const colour = colourOf(id, pen.palette);
  pen.fillBox(box, colour, 0.08);
  pen.strokeBox(box, colour, { dashed, width: 1.5 });
  if (!named) return;
  const [left, top] = pen.camera.toScreen(box.x, box.y);
  Object.assign(pen.context, { fillStyle: colour, font: `600 11px ${pen.palette.colour("--font")}` });
  pen.context.fillText(nameOf(id, ""), left, top - 5);
}
