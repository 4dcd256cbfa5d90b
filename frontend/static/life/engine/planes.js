/** @import { Drawing } from "../drawing.js" */
/** @import { Box } from "../geometry.js" */
import { Bitmap } from "./bitmap.js";

/** How many planes hold this many states. @param {number} states */
export function planeCount(states) {
  return 33 - Math.clz32(states - 2);
}

/**
 * A box of states laid out as in a key frame. As a bitmap it is the cells that are not empty, and each further plane
 * is a binary digit of their state less one. Two states need no further plane.
 */
export class Planes extends Bitmap {
  /** @param {Box} box @param {Int32Array} data All the planes, one after another */
  constructor(box, data) {
    const length = Math.ceil(box.width / 32) * box.height;
    super(box, data.subarray(0, length));
    this.data = data;
    /** Lowest first. */
    this.digits = Array.from(
      { length: data.length / length - 1 },
      (_, place) => new Bitmap(box, data.subarray((place + 1) * length, (place + 2) * length)),
    );
  }

  /** @param {Box} box @param {number} count */
  static empty(box, count) {
    return new Planes(box, new Int32Array(Math.ceil(box.width / 32) * box.height * count));
  }

  /** @param {number} x @param {number} y */
  stateAt(x, y) {
    if (!this.get(x, y)) return 0;
    let state = 1;
    for (let place = 0; place < this.digits.length; place++) state += Number(this.digits[place].get(x, y)) << place;
    return state;
  }

  /** Cells outside the box are ignored. @param {number} x @param {number} y @param {number} state */
  setState(x, y, state) {
    this.set(x, y, state > 0);
    for (let place = 0; place < this.digits.length; place++) {
      this.digits[place].set(x, y, state > 0 && (((state - 1) >> place) & 1) === 1);
    }
  }

  /** @param {Box} [within] @returns {Drawing} */
  drawing(within) {
    const cells = this.cells(within);
    return { cells, states: cells.map(([x, y]) => this.stateAt(x, y)) };
  }

  /** @override @param {Planes} source */
  copyFrom(source) {
    super.copyFrom(source);
    for (const [place, digit] of this.digits.entries()) digit.copyFrom(source.digits[place]);
  }
}

/**
 * Write out the states of the 32 cells of one word.
 * @param {Int32Array} planes @param {number} length Of each @param {number} index @param {Uint8Array} states @param {number} start
 */
export function unpackWord(planes, length, index, states, start) {
  const filled = planes[index];
  for (let bit = 0; bit < 32; bit++) states[start + bit] = (filled >> bit) & 1;
  for (let at = index + length, place = 0; at < planes.length; at += length, place++) {
    const digits = planes[at];
    if (digits) for (let bit = 0; bit < 32; bit++) states[start + bit] += ((digits >> bit) & 1) << place;
  }
}
