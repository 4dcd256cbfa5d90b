/** Rules reach the browser as data, so it never parses one. */

import { bitCount } from "./bitmap.js";

/**
 * A rule's `definition`, as the API gives it.
 * @typedef {object} Rule
 * @property {string} kernel Missing, with its fields, from a key frame that is not to be replayed
 * @property {number} states
 * @property {number} range How far a cell's neighbourhood reaches
 * @property {string[]} names
 * @property {(string | null)[]} colours Null is the theme's own
 * @property {string} table In base64, 512 outcomes, indexed by a neighbourhood in reading order, north-west highest
 */

export const CENTRE = 16;

export const LIFE_TABLE = Uint8Array.from({ length: 512 }, (_, neighbourhood) => {
  const count = bitCount(neighbourhood & ~CENTRE);
  return Number(count === 3 || (count === 2 && (neighbourhood & CENTRE) !== 0));
});

/** @type {Rule} */
export const LIFE = {
  kernel: "table",
  states: 2,
  range: 1,
  names: ["Dead", "Alive"],
  colours: [null, null],
  table: btoa(String.fromCharCode(...LIFE_TABLE)),
};

/** @param {string} base64 */
export function decodeTable(base64) {
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
}

/** Whether the infinite plane cannot run it: it reaches past the nearest cells, or has more than two states and B0.
 * @param {Rule} rule */
export function needsEdges({ kernel, range, table }) {
  return range > 1 || (kernel === "generations" && decodeTable(table)[0] === 1);
}
