/** History: a two-state rule with further states, which show where cells have been and what was marked. */

/** @import { Drawing } from "./drawing.js" */
import { inState } from "./drawing.js";

const [MARKED_ALIVE, MARKED_DEAD] = [3, 4];
const BOUNDARY = 6;

const BASE = /^(B[^/]*\/S[^/]*|MAP[\w+/]{6,})$/;

/** The rule that a History rule keeps the history of, or null for any other. @param {string} spelling Canonical */
export function baseOf(spelling) {
  const base = spelling.match(/^(.+)History$/)?.[1] ?? "";
  return base === "Life" ? "B3/S23" : BASE.test(base) ? base : null;
}

/** The History rule of a two-state rule, or null if it has none. @param {string} spelling Canonical */
export function historyOf(spelling) {
  return BASE.test(spelling) && !/(History|Super|Investigator)$/.test(spelling) ? `${spelling}History` : null;
}

/** @param {number} state */
export function isMarked(state) {
  return state === MARKED_ALIVE || state === MARKED_DEAD;
}

/** A state with a mark put on it or taken off, as alive or dead as it was. @param {number} state @param {boolean} wanted */
export function marked(state, wanted) {
  if (state === BOUNDARY || wanted === isMarked(state)) return state;
  return wanted ? (state % 2 ? MARKED_ALIVE : MARKED_DEAD) : state % 2;
}

/** The live cells alone, for the base rule. @param {Drawing} drawing @returns {Drawing} */
export function living({ cells, states }) {
  return inState(
    cells.filter((_, index) => states[index] % 2),
    1,
  );
}
