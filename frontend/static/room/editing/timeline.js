/** Lays a line of history out along a slider. Generation numbers repeat in it, so a position is a moment. */

/** @import { Moment } from "../session/protocol.js" */

/** @typedef {{seq: number, generation: number, until: number, action: string, by: number | null, name: string | null}} Mark */

/**
 * The past and the future as one line, and the position of the present on it.
 * @param {{marks: Mark[], future: Mark[]}} history
 */
export function wholeLine({ marks, future }) {
  const past = marks.flatMap((mark, index) => (index ? withoutLanding(mark) : mark));
  // The first of the future may only be the rest of the generations that a past mark ran.
  const ahead = future.flatMap((mark) =>
    marks.some(({ seq }) => seq === mark.seq) ? { ...mark, action: "run" } : withoutLanding(mark),
  );
  return { line: [...past, ...ahead], present: startsOf(past)[past.length] - 1 };
}

/** A rewind lands on a moment that the line has already, and the slider should not have it twice. @param {Mark} mark */
function withoutLanding(mark) {
  if (mark.action !== "rewind") return [mark];
  return mark.until > mark.generation ? [{ ...mark, generation: mark.generation + 1 }] : [];
}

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
