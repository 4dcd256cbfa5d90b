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
 * @property {Partial<Rule> & {kernel: string}} [base] This and the next two are for "colours"
 * @property {number[][]} [parents]
 * @property {boolean} [flips]
 */

export const CENTRE = 16;
/** The states of a coloured rule. */
export const [NOBODY, FIRST_COLOUR, COLOURS] = [1, 2, 250];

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

/** The rule that says which cells live. Only a coloured rule is not its own. @param {Rule} rule @returns {Rule} */
export function uncoloured(rule) {
  const { base, range, neighbourhood } = rule;
  return base ? { states: 2, range, neighbourhood, names: LIFE.names, colours: LIFE.colours, ...base } : rule;
}

/** The state that a person has, or would get by drawing now. @param {number[]} owners @param {number | undefined} person */
export function stateOfOwner(owners, person) {
  const place = person !== undefined && owners.includes(person) ? owners.indexOf(person) : owners.length;
  return place < COLOURS ? FIRST_COLOUR + place : NOBODY;
}

/** Whether the infinite plane cannot run it: it has colours, or more than two states and empty space comes alive. @param {Rule} rule */
export function needsEdges({ states, table, birth, base }) {
  const hasB0 = table ? decodeBase64(table)[0] === 1 : birth?.some(([least, most]) => least <= 0 && most >= 0);
  return states > 2 && Boolean(hasB0 || base);
}

/** Whether its cells are drawn as hexagons. @param {Rule} rule */
export function isHexagonal({ neighbourhood = "" }) {
  return ["hexagonal", "tripod", "asterisk"].includes(neighbourhood);
}
