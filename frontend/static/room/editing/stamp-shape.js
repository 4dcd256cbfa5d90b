/** A floating stamp as a value, and the ways to turn it. */

/** @import { Box, Cell } from "../../life/geometry.js" */
/** @import { StampMode, StampSource } from "../session/protocol.js" */
import { nextGeneration } from "../../life/engine/board.js";
import { boxAround, shifted } from "../../life/geometry.js";
import { encodeRle } from "../../life/rle.js";

/**
 * @typedef {object} Shape
 * @property {string} name
 * @property {StampSource} source
 * @property {number} width
 * @property {number} height
 * @property {Cell[] | null} cells As they will land, from the box's corner; null if there are too many to show
 */
/**
 * @typedef {object} Placing
 * @property {number} orientation Of the source, as the protocol counts it
 * @property {StampMode} mode
 * @property {number} advanced Generations that it has been run on its own
 * @property {boolean} follows Whether it goes with the mouse
 * @property {boolean} [repeats] Whether it stays in hand after a click
 * @property {Box} [lifted] Where it was picked up, to be erased when it lands
 */
/** @typedef {Shape & Box & Placing} Stamp */

/** @param {Cell[]} cells @param {string} rule @param {string} name @returns {(Shape & Box) | null} */
export function shapeOf(cells, rule, name) {
  const box = boxAround(cells);
  return box && { ...box, name, source: { rle: encodeRle(cells, rule) }, cells: shifted(cells, -box.x, -box.y) };
}

/** @template {{width: number, height: number}} T @param {T} shape @param {Cell} middle */
export function centredOn(shape, [x, y]) {
  return { ...shape, x: x - Math.floor(shape.width / 2), y: y - Math.floor(shape.height / 2) };
}

/** @param {Stamp} stamp @returns {Stamp} */
export function mirroredAcross(stamp) {
  /** @type {Cell[] | null} */
  const cells = stamp.cells?.map(([x, y]) => [stamp.width - 1 - x, y]) ?? null;
  return { ...stamp, cells, orientation: stamp.orientation ^ 1 };
}

/** @param {Stamp} stamp @returns {Stamp} */
export function mirroredDown(stamp) {
  return transposed(mirroredAcross(transposed(stamp)));
}

/** @param {Stamp} stamp */
export function turnedRight(stamp) {
  return mirroredAcross(transposed(stamp));
}

/** @param {Stamp} stamp */
export function turnedLeft(stamp) {
  return transposed(mirroredAcross(stamp));
}

/** Swapping x and y last is swapping them first, with the two mirrors exchanged. @param {Stamp} stamp @returns {Stamp} */
function transposed(stamp) {
  const { x, y, width, height, orientation } = stamp;
  /** @type {Cell[] | null} */
  const cells = stamp.cells?.map(([across, down]) => [down, across]) ?? null;
  const swapped = ((orientation & 4) ^ 4) | ((orientation & 1) << 1) | ((orientation & 2) >> 1);
  const turned = { ...stamp, cells, orientation: swapped, width: height, height: width };
  return centredOn(turned, [x + Math.floor(width / 2), y + Math.floor(height / 2)]);
}

/** One generation later, where it would then be; null if it dies.
 * @param {Stamp} stamp @param {Uint8Array} table @param {string} rule @returns {Stamp | null} */
export function advanced(stamp, table, rule) {
  const next = shapeOf(shifted(nextGeneration(stamp.cells ?? [], table), stamp.x, stamp.y), rule, stamp.name);
  return next && { ...stamp, ...next, orientation: 0, advanced: stamp.advanced + 1 };
}
