/** A board's shape, and what lies past its edges. */

/** @import { Box, Cell } from "../geometry.js" */
import { grown, wrap } from "../geometry.js";

/** @typedef {"torus" | "bounded" | "klein" | "cross-surface" | "sphere" | "infinite"} Topology */
/**
 * As in a key frame. A side of 0 or null has no end.
 * @typedef {object} Space
 * @property {Topology} topology
 * @property {number | null} width
 * @property {number | null} height
 * @property {boolean[]} [twists] Whether x is mirrored on crossing the top or bottom, and y on crossing a side
 * @property {number[]} [shifts] How far each is moved there
 * @property {string} [suffix] Golly's, such as ":K40*,20"
 */

/** @type {Space} */
export const PLANE = { topology: "infinite", width: null, height: null };

/** Whether it has edges that are joined to others. @param {Space} space */
export function hasSeams({ topology }) {
  return topology !== "infinite" && topology !== "bounded";
}

/** Whether it is finite, and joins opposite edges with no twist or shift. @param {Space} space */
export function isPlainTorus({ topology, width, height, shifts }) {
  return Boolean(topology === "torus" && width && height && !shifts?.some(Boolean));
}

/** The whole of each side that has an end, and along any other, the box. @param {Space} space @param {Box} box @returns {Box} */
export function spanning({ topology, width, height }, box) {
  const ends = topology !== "infinite";
  return {
    ...{ x: box.x, y: box.y, width: box.width, height: box.height },
    ...(ends && width && { x: 0, width }),
    ...(ends && height && { y: 0, height }),
  };
}

/** The cell of the board that a place stands for. Past a dead edge it is the place itself.
 * @param {Space} space @param {Cell} place @returns {Cell} */
export function sourceOf(space, place) {
  if (!hasSeams(space)) return place;
  const sides = [space.width ?? 0, space.height ?? 0];
  const laps = place.map((at, axis) => sides[axis] && Math.floor(at / sides[axis]));
  const isSphere = space.topology === "sphere";
  const [x, y] = place.map((at, axis) => {
    const [side, shift, crossings] = [sides[axis], space.shifts?.[axis] ?? 0, laps[1 - axis]];
    if (!side) return at;
    if (isSphere) return wrap(laps[axis] % 2 ? -1 - at : at, side);
    if (space.twists?.[axis]) return wrap(crossings % 2 ? -1 - at - shift : at, side);
    return wrap(at + crossings * shift, side);
  });
  return isSphere && (laps[0] + laps[1]) % 2 ? [y, x] : [x, y];
}

/** What is left of a window when errors have come this far in from its open sides.
 * @param {Space} space @param {Box} window @param {number} depth */
export function exactPart(space, window, depth) {
  return spanning(space, grown(window, -depth));
}
