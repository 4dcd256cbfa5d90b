/** Lays a line of history out along a slider. Generation numbers repeat in it, so a position is a moment. */

/** @import { Moment } from "../session/protocol.js" */

/** @typedef {{seq: number, generation: number, until: number, action: string, by: number | null, name: string | null}} Mark */

/** The position of each mark, and after them, the number of positions. @param {Mark[]} marks */
export function startsOf(marks) {
  const starts = [0];
  for (const { generation, until } of marks) starts.push(starts[starts.length - 1] + until - generation + 1);
  return starts;
}

/** @param {Mark[]} marks @param {number} position @returns {Moment} */
export function momentAt(marks, position) {
  const starts = startsOf(marks);
  const index = Math.min(
    starts.findLastIndex((start) => start <= position),
    marks.length - 1,
  );
  const { seq, generation, until } = marks[index];
  return { seq, generation: Math.min(generation + position - starts[index], until) };
}
