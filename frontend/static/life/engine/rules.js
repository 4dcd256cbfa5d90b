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
 * @property {string} [neighbourhood] Such as "moore" or "hexagonal"
 * @property {string} [table] In base64, 512 outcomes, indexed by a neighbourhood in reading order, north-west highest
 * @property {string} [odd_table] The kernel "alternating" steps from odd generations by this
 * @property {number} [neighbours] This and the next are for "tree"
 * @property {string} [nodes]
 * @property {Int32Array} [rows] The nodes, once the rule has been `prepared`
 * @property {import("./kernels/circuit.js").Circuit | null} [circuit] The same as gates, if it is small
 * @property {number[]} [values] This and the rest are for "sums"
 * @property {number[][]} [directions]
 * @property {number[][]} [taps]
 * @property {number[][]} [odd_taps]
 * @property {number[][]} [birth]
 * @property {number[][]} [survival]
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
  neighbourhood: "moore",
  names: ["Dead", "Alive"],
  colours: [null, null],
  table: btoa(String.fromCharCode(...LIFE_TABLE)),
};

/** @param {string} base64 */
export function decodeBase64(base64) {
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
}

/** Whether the infinite plane cannot run it: it has more than two states, and empty space comes alive. @param {Rule} rule */
export function needsEdges({ states, table, birth }) {
  const hasB0 = table ? decodeBase64(table)[0] === 1 : birth?.some(([least, most]) => least <= 0 && most >= 0);
  return states > 2 && Boolean(hasB0);
}

/** Whether its cells are drawn as hexagons. @param {Rule} rule */
export function isHexagonal({ neighbourhood = "" }) {
  return ["hexagonal", "tripod", "asterisk"].includes(neighbourhood);
}
