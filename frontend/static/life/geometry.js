/** Cells and boxes. x grows right and y grows down. */

/** @typedef {[x: number, y: number]} Cell */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/** The smallest box that holds all the cells. @param {Iterable<Cell>} cells @returns {Box | null} */
export function boxAround(cells) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of cells) {
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x);
    bottom = Math.max(bottom, y);
  }
  return left > right ? null : boxBetween([left, top], [right, bottom]);
}

/** The box with these two cells in opposite corners. @param {Cell} from @param {Cell} to @returns {Box} */
export function boxBetween([x0, y0], [x1, y1]) {
  return { x: Math.min(x0, x1), y: Math.min(y0, y1), width: Math.abs(x1 - x0) + 1, height: Math.abs(y1 - y0) + 1 };
}

/** @param {Box} box @returns {[Cell, Cell]} */
export function corners({ x, y, width, height }) {
  return [
    [x, y],
    [x + width - 1, y + height - 1],
  ];
}

/** @param {Box} box @param {Cell} cell */
export function contains(box, [x, y]) {
  return x >= box.x && y >= box.y && x < box.x + box.width && y < box.y + box.height;
}

/** @param {Box} outer @param {Box} inner */
export function encloses(outer, inner) {
  return corners(inner).every((corner) => contains(outer, corner));
}

/** @param {Box} a @param {Box} b @returns {Box | null} */
export function overlap(a, b) {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : null;
}

/** The box with a border added, or taken off if negative. @param {Box} box @param {number} border @returns {Box} */
export function grown({ x, y, width, height }, border) {
  return { x: x - border, y: y - border, width: width + 2 * border, height: height + 2 * border };
}

/** The box widened to whole squares of this side. @param {Box} box @param {number} side @returns {Box} */
export function snapped(box, side = 1) {
  const [x, y] = [Math.floor(box.x / side) * side, Math.floor(box.y / side) * side];
  const width = Math.ceil((box.x + box.width - x) / side) * side;
  return { x, y, width, height: Math.ceil((box.y + box.height - y) / side) * side };
}

/**
 * The parts of a box that lie on a board. On a torus, what hangs over an edge comes in by the opposite one, and
 * `dx`, `dy` lead from each part back to the box.
 * @param {Box} box @param {Box | null} edges @param {boolean} wraps @returns {(Box & {dx: number, dy: number})[]}
 */
export function partsOf(box, edges, wraps) {
  /** @param {number} start @param {number} size */
  const shifts = (start, size) => (wraps ? [0, size].map((lap) => start - wrap(start, size) + lap) : [0]);
  return shifts(box.x, edges?.width ?? 0).flatMap((dx) =>
    shifts(box.y, edges?.height ?? 0).flatMap((dy) => {
      const part = edges ? overlap({ ...box, x: box.x - dx, y: box.y - dy }, edges) : box;
      return part ? [{ ...part, dx, dy }] : [];
    }),
  );
}

/** The box of cells on a torus. If they straddle an edge, it hangs over that edge. @param {Cell[]} cells @param {Box} edges */
export function boxAroundOnTorus(cells, edges) {
  const [[x, width], [y, height]] = [edges.width, edges.height].map((size, axis) => {
    const used = [...new Set(cells.map((cell) => cell[axis]))].sort((a, b) => a - b);
    const whole = used[used.length - 1] - used[0] + 1;
    const gaps = used.map((place, index) => (index ? place - used[index - 1] - 1 : 0));
    const widest = Math.max(...gaps);
    return whole === size && widest ? [used[gaps.indexOf(widest)], size - widest] : [used[0], whole];
  });
  return { x, y, width, height };
}

/** @param {Cell[]} cells @param {number} dx @param {number} dy @returns {Cell[]} */
export function shifted(cells, dx, dy) {
  return cells.map(([x, y]) => [x + dx, y + dy]);
}

/** An unbroken line of cells, both ends included. @param {Cell} from @param {Cell} to @returns {Cell[]} */
export function lineBetween([x0, y0], [x1, y1]) {
  const steps = Math.max(Math.abs(x1 - x0), Math.abs(y1 - y0));
  return Array.from({ length: steps + 1 }, (_, step) => {
    const part = steps && step / steps;
    return [x0 + Math.round((x1 - x0) * part), y0 + Math.round((y1 - y0) * part)];
  });
}

/** @param {number} value @param {number} low @param {number} high */
export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/** The remainder that is never negative. @param {number} value @param {number} size */
export function wrap(value, size) {
  return ((value % size) + size) % size;
}
