/** A floating stamp as a value, and the ways to turn it. */

/** @import { Drawing } from "../../life/drawing.js" */
/** @import { Rule } from "../../life/engine/rules.js" */
/** @import { Space } from "../../life/engine/space.js" */
/** @import { Box, Cell } from "../../life/geometry.js" */
/** @import { Configuration, StampMode, StampSource } from "../session/protocol.js" */
import { evolved } from "../../life/engine/board.js";
import { boxAround, shifted } from "../../life/geometry.js";
import { encodeRle } from "../../life/rle.js";

/**
 * @typedef {object} Shape
 * @property {string} name
 * @property {StampSource | null} source Null for a floating selection, whose cells are still the board's own
 * @property {number} width
 * @property {number} height
 * @property {Cell[] | null} cells As they will land, from the box's corner; null if there are too many to show
 * @property {number[]} states Of those cells
 */
/**
 * @typedef {object} Placing
 * @property {number} orientation Of the source, as the protocol counts it
 * @property {StampMode} mode
 * @property {number} advanced Generations that it has been run on its own
 * @property {boolean} follows Whether it goes with the mouse
 * @property {boolean} [repeats] Whether it stays in hand after a click
 * @property {Box} [lifted] Where it was picked up, to be emptied when it lands
 * @property {Configuration} [configuration] What changes in the room when it lands
 * @property {Rule} [definition] Of the rule in that configuration
 * @property {Space} [space] That of the configuration, if its rule has a suffix
 */
/** @typedef {Shape & Box & Placing} Stamp */

/** @param {Drawing} drawing @param {string} spelling @param {Rule} rule @returns {Omit<Shape, "name"> & Box | null} */
export function shapeOf(drawing, spelling, rule) {
  const box = boxAround(drawing.cells);
  if (!box) return null;
  const source = { rle: encodeRle(drawing, spelling, rule.states) };
  return { ...box, source, cells: shifted(drawing.cells, -box.x, -box.y), states: drawing.states };
}

/** Its cells where it now floats. @param {Stamp} stamp @returns {Drawing} */
export function drawingOf({ cells, states, x, y }) {
  return { cells: shifted(cells ?? [], x, y), states };
}

/** The stamp with other cells, given as they are before it is turned. @param {Stamp} stamp @param {Drawing | null} drawing @returns {Stamp} */
export function refilled(stamp, drawing) {
  const { width, height, orientation } = stamp;
  /** @param {Cell} cell @returns {Cell} */
  const orient = (cell) => {
    const [x, y] = orientation & 4 ? [cell[1], cell[0]] : cell;
    return [orientation & 1 ? width - 1 - x : x, orientation & 2 ? height - 1 - y : y];
  };
  return { ...stamp, cells: drawing?.cells.map(orient) ?? null, states: drawing?.states ?? [] };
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

/** One generation later, where it would then be; null if it dies. Under a blinking background it is two, to keep in step.
 * @param {Stamp} stamp @param {string} spelling @param {Rule} rule @param {number} generation The room's @returns {Stamp | null} */
export function advanced(stamp, spelling, rule, generation = 0) {
  const beat = rule.kernel === "alternating" ? 2 : 1;
  const next = shapeOf(evolved(drawingOf(stamp), rule, beat, generation), spelling, rule);
  return next && { ...stamp, ...next, orientation: 0, advanced: stamp.advanced + beat };
}
