/** Loose cells with their states: what a stamp, a draft or a piece of RLE holds. */

/** @import { Cell } from "./geometry.js" */

/** `states[i]` is the state of `cells[i]`. @typedef {{cells: Cell[], states: number[]}} Drawing */

/** @param {Cell[]} cells @param {number} state @returns {Drawing} */
export function inState(cells, state) {
  return { cells, states: cells.map(() => state) };
}

/** @param {Drawing[]} drawings @returns {Drawing} */
export function joined(drawings) {
  return { cells: drawings.flatMap(({ cells }) => cells), states: drawings.flatMap(({ states }) => states) };
}

/** @param {Drawing} drawing @param {(cell: Cell) => boolean} isKept @returns {Drawing} */
export function filtered({ cells, states }, isKept) {
  const kept = cells.map(isKept);
  return { cells: cells.filter((_, index) => kept[index]), states: states.filter((_, index) => kept[index]) };
}

/** @param {Drawing} drawing @returns {Map<number, Cell[]>} */
export function byState({ cells, states }) {
  const groups = new Map();
  for (const [index, state] of states.entries()) {
    if (!groups.has(state)) groups.set(state, []);
    groups.get(state).push(cells[index]);
  }
  return groups;
}

/** Undefined if the drawing does not have that cell. @param {Drawing} drawing @param {Cell} cell @returns {number | undefined} */
export function stateIn({ cells, states }, [x, y]) {
  return states[cells.findIndex((cell) => cell[0] === x && cell[1] === y)];
}
