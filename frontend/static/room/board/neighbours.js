/** The teaching overlay: each cell's count of neighbours, and which cells are about to be born or die. */

/** @import { Planes } from "../../life/engine/planes.js" */
/** @import { Box, Cell } from "../../life/geometry.js" */
/** @import { Pen } from "../../life/view/pen.js" */
import { Board } from "../../life/engine/board.js";
import { canRun } from "../../life/engine/kernels/index.js";
import { grown, overlap, snapped, wrap } from "../../life/geometry.js";
import { bitmap, rule, scene } from "../replica/client.js";
import { isTorus } from "../session/state.js";

export const NEIGHBOURS_FROM_SCALE = 12;

/** The visible cells that are not empty, have neighbours or will be born. Only state 1 counts as alive.
 * @param {Pen["camera"]} camera */
export function forecast(camera) {
  const cells = bitmap.value;
  const box = scene.value && overlap(snapped(camera.box), scene.value.exact);
  if (!cells || !box || !canRun(rule.value)) return [];
  const { range } = rule.value;
  const wraps = isTorus.value;
  const copy = new Board(grown(box, range), { rule: rule.value });
  for (const [x, y] of cellsOf(copy.box)) {
    copy.set(x, y, wraps ? cells.stateAt(wrap(x, cells.box.width), wrap(y, cells.box.height)) : cells.stateAt(x, y));
  }
  const before = copy.planes;
  copy.step();
  return cellsOf(box)
    .map((cell) => {
      const [state, next] = [before.stateAt(...cell), copy.planes.stateAt(...cell)];
      const count = livingAround(before, cell, range) - Number(state === 1);
      return { cell, count, state, next };
    })
    .filter(({ count, state, next }) => count || state || next);
}

/** @param {Planes} cells @param {Cell} middle @param {number} range */
function livingAround(cells, [x, y], range) {
  let count = 0;
  for (let dy = -range; dy <= range; dy++) {
    for (let dx = -range; dx <= range; dx++) count += Number(cells.stateAt(x + dx, y + dy) === 1);
  }
  return count;
}

/** @param {Box} box @returns {Cell[]} */
function cellsOf({ x, y, width, height }) {
  return Array.from({ length: width * height }, (_, index) => [x + (index % width), y + Math.floor(index / width)]);
}

/** Shape tells the two apart as well as colour: a ring for a birth, a whole square for a death. @param {Pen} pen */
export function drawNeighbours(pen) {
  const { context, camera, palette } = pen;
  if (camera.scale < NEIGHBOURS_FROM_SCALE) return;
  const cells = forecast(camera);
  const [born, dying, muted, font] = ["--born", "--dying", "--muted", "--font"].map(palette.colour);
  pen.fillCells(
    cells.filter(({ state, next }) => state === 1 && next !== 1).map(({ cell }) => cell),
    dying,
  );
  Object.assign(context, {
    textAlign: "center",
    textBaseline: "middle",
    strokeStyle: born,
    lineWidth: camera.scale / 12,
  });
  context.font = `600 ${Math.round(camera.scale * 0.56)}px ${font}`;
  for (const { cell, count, state, next } of cells) {
    const [left, top] = camera.toScreen(cell[0] + 0.5, cell[1] + 0.5);
    if (next && !state) {
      context.beginPath();
      context.arc(left, top, camera.scale * 0.42, 0, 2 * Math.PI);
      context.stroke();
    }
    context.fillStyle = state ? palette.background : next ? born : muted;
    context.fillText(String(count), left, top + camera.scale * 0.03);
  }
}
