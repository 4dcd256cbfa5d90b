import assert from "node:assert/strict";
import test from "node:test";
import { owed, tapped } from "../../frontend/static/play/match/moves.js";

const [A, B, C, THEIRS, EMPTY, ELSEWHERE] = [0, 1, 2, 3, 4, 5].map((x) => [x, 0]);
const CELLS = { cells: [A, B, C, THEIRS], states: [2, 2, 2, 3] };
const after = (...taps) => taps.reduce((move, cell) => tapped(move, [...cell], CELLS, 2), {});

test("a tap on any cell kills it, and a second takes that back", () => {
  assert.deepEqual([after(A), after(A, THEIRS), after(A, A)], [{ kill: A }, { kill: THEIRS }, {}]);
});

test("a birth is paid for by the last two of one's own cells that were tapped", () => {
  assert.deepEqual(
    [after(A, EMPTY), after(EMPTY, A), after(EMPTY, A, B), after(EMPTY, A, B, A)].map(owed),
    [2, 1, 0, 1],
  );
  assert.deepEqual(after(EMPTY, A, B, C), { birth: EMPTY, sacrifice: [B, C] });
});

test("a birth can be moved with its payment, dropped, or given up for a kill", () => {
  assert.deepEqual(after(EMPTY, A, B, ELSEWHERE), { birth: ELSEWHERE, sacrifice: [A, B] });
  assert.deepEqual([after(EMPTY, A, EMPTY), after(EMPTY, A, THEIRS)], [{}, { kill: THEIRS }]);
});
