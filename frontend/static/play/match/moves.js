/** Building a move from taps, and what it would lead to. No DOM and no socket. */

/** @import { Drawing } from "../../life/drawing.js" */
/** @import { Rule } from "../../life/engine/rules.js" */
/** @import { Cell } from "../../life/geometry.js" */
/** @import { Move } from "./types.js" */
import { stateIn } from "../../life/drawing.js";
import { Board } from "../../life/engine/board.js";

export const BOX = { x: 0, y: 0, width: 18, height: 16 };
export const ROUNDS = 100;
export const MISSES = 3;
/** Of each seat's cells. */
export const STATES = [2, 3];

/** @param {Cell | undefined} one @param {Cell} other */
const isSame = (one, other) => one?.[0] === other[0] && one[1] === other[1];

/** The move after a tap on a cell. A second tap takes the first back.
 * @param {Move} move @param {Cell} cell @param {Drawing} cells @param {number} own The mover's state @returns {Move} */
export function tapped(move, cell, cells, own) {
  const { birth, sacrifice = [] } = move;
  const state = stateIn(cells, cell);
  if (isSame(move.kill ?? birth, cell)) return {};
  if (!state) return { birth: cell, sacrifice };
  if (!birth || state !== own) return { kill: cell };
  const others = sacrifice.filter((paid) => !isSame(paid, cell));
  return { birth, sacrifice: others.length < sacrifice.length ? others : [...others.slice(-1), cell] };
}

/** How many cells a birth still needs. @param {Move} move */
export function owed({ birth, sacrifice = [] }) {
  return birth ? 2 - sacrifice.length : 0;
}

/** The cells that a move takes away. @param {Move} move */
export function removedBy({ kill, sacrifice = [] }) {
  return kill ? [kill] : sacrifice;
}

/** The cells once a move has been made, and after the generation that follows.
 * @param {Drawing} cells @param {Move} move @param {number} own @param {Rule} rule */
export function outcome(cells, move, own, rule) {
  const board = new Board(BOX, { rule });
  board.draw(cells);
  for (const [x, y] of removedBy(move)) board.set(x, y, 0);
  if (move.birth) board.set(...move.birth, own);
  const moved = board.planes.drawing();
  board.step();
  return { moved, next: board.planes.drawing() };
}

/** @param {Drawing} cells @param {number} state */
export function count({ states }, state) {
  return states.filter((other) => other === state).length;
}
