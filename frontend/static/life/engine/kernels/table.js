/** Two states, and a table of what becomes of each 3 × 3 neighbourhood. */

/** @import { Kernel, Shape, Step } from "./index.js" */
import { decodeBase64 } from "../rules.js";
import { outcomesBySum, Row, rowStepFor } from "./rows.js";
import { byVectors, suitsVectors } from "./vectors.js";

/** @type {Kernel} */
export function table(rule, shape) {
  const outcomes = decodeBase64(rule.table ?? "");
  const bySum = suitsVectors(shape) && outcomesBySum(outcomes);
  return bySum ? byVectors(bySum, shape) : byRows(outcomes, shape);
}

/** @param {Uint8Array} outcomes @param {Shape} shape @returns {Step} */
export function byRows(outcomes, { width, height, torus }) {
  const stepRow = rowStepFor(outcomes);
  const stride = Math.ceil(width / 32);
  const lastWordMask = -1 >>> (31 - ((width - 1) & 31));
  const rows = [new Row(stride), new Row(stride), new Row(stride)];
  const emptyRow = new Int32Array(stride);

  /** @param {Row} row @param {Int32Array} words @param {number} y */
  function load(row, words, y) {
    if (!torus && (y < 0 || y === height)) row.load(emptyRow, 0, width, false);
    else row.load(words, ((y + height) % height) * stride, width, torus);
    return row;
  }

  return (words, next) => {
    let above = load(rows[0], words, -1);
    let row = load(rows[1], words, 0);
    let free = rows[2];
    for (let y = 0, start = 0; y < height; y++, start += stride) {
      const below = load(free, words, y + 1);
      if (above.isEmpty && row.isEmpty && below.isEmpty && !outcomes[0]) next.set(emptyRow, start);
      else stepRow(above, row, below, next, start);
      next[start + stride - 1] &= lastWordMask;
      free = above;
      above = row;
      row = below;
    }
  };
}
