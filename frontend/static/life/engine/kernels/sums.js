/** Larger than Life. A few running sums, each read at a few places, count a neighbourhood of any size and shape. */

/** @import { Kernel } from "./index.js" */
import { grown, overlap, snapped } from "../../geometry.js";
import { Bitmap } from "../bitmap.js";
import { unpackWord } from "../planes.js";
import { withDying } from "./generations.js";

const MARGIN = 4; // how much further than the range a tap may lie

/** @type {Kernel} */
export function sums(rule, shape) {
  const { range, values = [], directions = [], taps = [], odd_taps: oddTaps = [] } = rule;
  const [birth, survival] = [rule.birth, rule.survival].map((spans = []) => Int32Array.from(spans.flat()));
  const whole = { x: 0, y: 0, width: shape.width, height: shape.height };
  const stride = Math.ceil(whole.width / 32);
  const length = stride * whole.height;
  const border = range + MARGIN;
  const numbers = new Int32Array((32 * stride + 2 * border) * (whole.height + 2 * border));
  const [counts, states] = [new Int32Array(32 * stride), new Uint8Array(32)];
  const unpacked = new Int32Array(states.buffer);
  const weights = Int32Array.from(values);
  const fillsSpace = (rule.birth ?? []).some(([least, most]) => least <= 0 && most >= 0);
  const lastWordMask = -1 >>> (31 - ((whole.width - 1) & 31));

  return withDying(rule, shape, (planes, living, verdicts) => {
    verdicts.fill(0, 0, length);
    // Only the part that the cells can reach is worked on.
    const used = fillsSpace ? whole : new Bitmap(whole, planes.subarray(0, length)).bounds();
    const reached = used && overlap(grown(used, range), whole);
    if (!reached) return;
    const [{ x: left, width }, { y: top, height }] = [snapped(reached, 32), reached];
    const pitch = width + 2 * border;
    const size = pitch * (height + 2 * border);

    numbers.fill(0, 0, size);
    for (let y = 0; y < height; y++) {
      for (let x = 0, index = (top + y) * stride + left / 32; x < width; x += 32, index++) {
        if (!planes[index]) continue;
        unpackWord(planes, length, index, unpacked, 0);
        const start = (y + border) * pitch + border + x;
        for (let bit = 0; bit < 32; bit++) numbers[start + bit] = weights[states[bit]];
      }
    }
    for (const [dx, dy] of directions) accumulate(numbers, size, dy * pitch + dx);

    for (let y = 0; y < height; y++) {
      const start = (y + border) * pitch + border;
      const firstEven = (shape.x + shape.y + top + y) & 1;
      counts.fill(0, 0, width);
      if (oddTaps.length) {
        addTaps(counts, firstEven, width, 2, numbers, start, pitch, taps);
        addTaps(counts, 1 - firstEven, width, 2, numbers, start, pitch, oddTaps);
      } else addTaps(counts, 0, width, 1, numbers, start, pitch, taps);
      for (let x = 0, index = (top + y) * stride + left / 32; x < width; x += 32, index++) {
        const alive = living[index];
        verdicts[index] = (within(birth, counts, x) & ~alive) | (alive && within(survival, counts, x) & alive);
      }
      verdicts[(top + y + 1) * stride - 1] &= lastWordMask;
    }
  });
}

/** @param {Int32Array} numbers @param {number} size @param {number} offset */
function accumulate(numbers, size, offset) {
  for (let index = offset; index < size; index++) numbers[index] += numbers[index - offset];
}

/**
 * @param {Int32Array} counts @param {number} first @param {number} end @param {number} step
 * @param {Int32Array} numbers @param {number} start @param {number} pitch @param {number[][]} taps
 */
function addTaps(counts, first, end, step, numbers, start, pitch, taps) {
  for (const tap of taps) {
    const [from, weight] = [(start + tap[1] * pitch + tap[0]) | 0, tap[2]];
    for (let x = first; x < end; x += step) counts[x] += Math.imul(weight, numbers[from + x]);
  }
}

/** A bit for each of 32 counts, set if it lies in a span.
 * @param {Int32Array} spans Least, most, least, ... @param {Int32Array} counts @param {number} start */
function within(spans, counts, start) {
  let bits = 0;
  for (let span = 0; span < spans.length; span += 2) {
    const least = spans[span];
    const most = spans[span + 1];
    for (let bit = 0; bit < 32; bit++) {
      const count = counts[start + bit];
      bits |= (~((count - least) | (most - count)) >>> 31) << bit;
    }
  }
  return bits;
}
