/** The teaching overlay: each cell's count of neighbours, and which cells are about to be born or die. */

/** @import { Box, Cell } from "../../life/geometry.js" */
/** @import { Pen } from "../../life/view/pen.js" */
import { Board } from "../../life/engine/board.js";
import { canRun } from "../../life/engine/kernels/index.js";
import { sourceOf } from "../../life/engine/space.js";
import { grown, overlap, snapped } from "../../life/geometry.js";
import { bitmap, generation, rule, scene } from "../replica/client.js";
import { space } from "../session/state.js";

export const NEIGHBOURS_FROM_SCALE = 12;
const LONGEST_RANGE = 10;

/** Whether a place is within the range, by the name of the neighbourhood.
 * @type {Record<string, (dx: number, dy: number, range: number) => boolean>} */
const SHAPES = {
  moore: () => true,
  "von-neumann": (dx, dy, range) => Math.abs(dx) + Math.abs(dy) <= range,
  hexagonal: (dx, dy, range) => Math.abs(dx - dy) <= range,
};

/** A tree may give any state any meaning, so it has no births or counts to show. */
export function hasNeighbourCounts() {
  const { kernel, range, neighbourhood = "" } = rule.value;
  return canRun(rule.value) && kernel !== "tree" && range <= LONGEST_RANGE && neighbourhood in SHAPES;
}

/** The visible cells that are not empty, have neighbours or will be born. Only state 1 counts as alive.
 * @param {Pen["camera"]} camera */
export function forecast(camera) {
  const cells = bitmap.value;
  const box = scene.value && overlap(snapped(camera.box), scene.value.exact);
  if (!cells || !box || !hasNeighbourCounts()) return [];
  const { range, neighbourhood = "" } = rule.value;
  const copy = new Board(grown(box, range), { rule: rule.value, generation: generation.value });
  for (const cell of cellsOf(copy.box)) copy.set(...cell, cells.stateAt(...sourceOf(space.value, cell)));
  const before = copy.planes;
  copy.step();

  const square = grown({ x: 0, y: 0, width: 1, height: 1 }, range);
  const around = cellsOf(square).filter(([dx, dy]) => (dx || dy) && SHAPES[neighbourhood](dx, dy, range));
  const counts = new Int32Array(box.width * box.height);
  for (const [x, y] of before.cells().filter((cell) => before.stateAt(...cell) === 1)) {
    for (const [dx, dy] of around) {
      const [column, row] = [x + dx - box.x, y + dy - box.y];
      if (column >= 0 && column < box.width && row >= 0 && row < box.height) counts[row * box.width + column]++;
    }
  }
  return cellsOf(box)
    .map((cell, index) => ({
      cell,
      count: counts[index],
      state: before.stateAt(...cell),
      next: copy.planes.stateAt(...cell),
    }))
    .filter(({ count, state, next }) => count || state || next);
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
  context.font = `600 ${Math.round(camera.scale * (rule.value.range > 1 ? 0.42 : 0.56))}px ${font}`;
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
