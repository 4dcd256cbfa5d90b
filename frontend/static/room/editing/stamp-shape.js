/** A floating stamp as a value, and the ways to turn it. */

/** @import { Drawing } from "../../life/drawing.js" */
/** @import { Rule } from "../../life/engine/rules.js" */
/** @import { Space } from "../../life/engine/space.js" */
/** @import { Box, Cell } from "../../life/geometry.js" */
/** @import { Configuration, StampMode, StampSource } from "../session/protocol.js" */
import { evolved } from "../../life/engine/board.js";
import { boxAround, shifted, wrap } from "../../life/geometry.js";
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
 * @property {number} sixths By which it is turned after that, among hexagons
 * @property {Pick<Shape, "width" | "height" | "cells">} unturned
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
/** @typedef {Record<"right" | "left" | "across" | "down", (stamp: Stamp) => Stamp>} Turns */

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

/** The shape as it is now becomes the one that is turned. @template {Pick<Shape, "width" | "height" | "cells">} T @param {T} shape */
export function asUnturned(shape) {
  const { width, height, cells } = shape;
  return { ...shape, orientation: 0, sixths: 0, unturned: { width, height, cells } };
}

/** The stamp with other cells, given as they are before it is turned. @param {Stamp} stamp @param {Drawing | null} drawing @returns {Stamp} */
export function refilled(stamp, drawing) {
  const unturned = { ...stamp.unturned, cells: drawing?.cells ?? null };
  return posed({ ...stamp, unturned, states: drawing?.states ?? [] });
}

/** @template {{width: number, height: number}} T @param {T} shape @param {Cell} middle */
export function centredOn(shape, [x, y]) {
  return { ...shape, x: x - Math.floor(shape.width / 2), y: y - Math.floor(shape.height / 2) };
}

/** Among squares a stamp loses any sixths, which it may have if the rule has changed under it. @type {Turns} */
export const ON_SQUARES = {
  right: (stamp) => posed({ ...stamp, orientation: swapped(stamp.orientation) ^ 1, sixths: 0 }),
  left: (stamp) => posed({ ...stamp, orientation: swapped(stamp.orientation) ^ 2, sixths: 0 }),
  across: (stamp) => posed({ ...stamp, orientation: stamp.orientation ^ 1, sixths: 0 }),
  down: (stamp) => posed({ ...stamp, orientation: stamp.orientation ^ 2, sixths: 0 }),
};

/** Among hexagons each mirror is a swap of x and y and then a turn, and it reverses the turns before it. @type {Turns} */
export const ON_HEXAGONS = {
  right: (stamp) => posed({ ...stamp, sixths: wrap(stamp.sixths + 1, 6) }),
  left: (stamp) => posed({ ...stamp, sixths: wrap(stamp.sixths - 1, 6) }),
  across: (stamp) => posed({ ...stamp, orientation: swapped(stamp.orientation), sixths: wrap(1 - stamp.sixths, 6) }),
  down: (stamp) => posed({ ...stamp, orientation: swapped(stamp.orientation), sixths: wrap(4 - stamp.sixths, 6) }),
};

/** Swapping x and y last is swapping them first, with the two mirrors exchanged. @param {number} orientation */
function swapped(orientation) {
  return ((orientation & 4) ^ 4) | ((orientation & 1) << 1) | ((orientation & 2) >> 1);
}

/** Its cells and its box as the room will turn them, with its middle where it was. @param {Stamp} stamp @returns {Stamp} */
function posed(stamp) {
  const { x, y, width, height, orientation, sixths, unturned } = stamp;
  /** @param {Cell} cell @returns {Cell} */
  function turn(cell) {
    let [across, down] = orientation & 4 ? [cell[1], cell[0]] : cell;
    [across, down] = [orientation & 1 ? -across : across, orientation & 2 ? -down : down];
    for (let turns = 0; turns < sixths; turns++) [across, down] = [across - down, across];
    return [across, down];
  }
  const cells = unturned.cells?.map(turn);
  const [right, bottom] = [unturned.width - 1, unturned.height - 1];
  const frame = [turn([0, 0]), turn([right, 0]), turn([0, bottom]), turn([right, bottom])];
  const box = /** @type {Box} */ (boxAround(sixths && cells?.length ? cells : frame));
  const turned = { ...stamp, ...box, cells: cells ? shifted(cells, -box.x, -box.y) : null };
  return centredOn(turned, [x + Math.floor(width / 2), y + Math.floor(height / 2)]);
}

/** One generation later, where it would then be; null if it dies. Under a blinking background it is two, to keep in step.
 * @param {Stamp} stamp @param {string} spelling @param {Rule} rule @param {number} generation The room's @returns {Stamp | null} */
export function advanced(stamp, spelling, rule, generation = 0) {
  const beat = rule.kernel === "alternating" ? 2 : 1;
  const next = shapeOf(evolved(drawingOf(stamp), rule, beat, generation), spelling, rule);
  return next && { ...stamp, ...asUnturned(next), advanced: stamp.advanced + beat };
}
