/**
 * Hexagonal rules leave out a cell's north-east and south-west neighbours. Set each row half a cell left of the one
 * above, and the other six are the ones that touch it.
 */

/** @import { Cell } from "../geometry.js" */

/** From one row to the next, in widths of a cell. */
export const ROW_HEIGHT = Math.sqrt(3) / 2;

/** A hexagon's corners from its middle, clockwise from the top, in widths of a cell. */
export const CORNERS = [0, 1, 2, 3, 4, 5].map((sixth) => {
  const angle = (sixth * Math.PI) / 3;
  return [Math.sin(angle) / Math.sqrt(3), -Math.cos(angle) / Math.sqrt(3)];
});

/** The cell that a place lies in. A hexagon holds the places that are nearest to its middle.
 * @param {[number, number]} place In cells, with fractions @param {boolean} isHexagonal @returns {Cell} */
export function cellOf([x, y], isHexagonal) {
  if (!isHexagonal) return [Math.floor(x), Math.floor(y)];
  const upper = Math.floor(y - 0.5);
  const [above, below] = [upper, upper + 1].map((row) => {
    const down = y - row - 0.5;
    const column = Math.floor(x - down / 2);
    return { column, row, distance: Math.hypot(x - down / 2 - column - 0.5, down * ROW_HEIGHT) };
  });
  const { column, row } = above.distance < below.distance ? above : below;
  return [column, row];
}
