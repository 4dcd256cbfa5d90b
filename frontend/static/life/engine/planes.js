/** @import { Drawing } from "../drawing.js" */
/** @import { Box } from "../geometry.js" */
import { Bitmap, bitCount, lowestBit } from "./bitmap.js";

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
    return this.get(x, y) ? stateOfBit(this.data, this.words.length, this.indexOf(x, y), (x - this.box.x) & 31) : 0;
  }

  /** How many cells each state has. State 0 is not counted. */
  populations() {
    const { data, words } = this;
    const counts = new Int32Array(1 + 2 ** this.digits.length);
    for (let index = 0; index < words.length; index++) {
      for (let left = words[index]; left; ) {
        const bit = lowestBit(left);
        let alike = left;
        for (let at = index + words.length; at < data.length; at += words.length) {
          alike &= data[at] ^ (((data[at] >> bit) & 1) - 1);
        }
        counts[stateOfBit(data, words.length, index, bit)] += bitCount(alike);
        left ^= alike;
      }
    }
    return counts;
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

const EACH_BYTE = 0x01010101;

/** The lowest four bits, one in each byte. @param {number} bits */
export function spread(bits) {
  return Math.imul(bits & 15, 0x00204081) & EACH_BYTE;
}

/** The lowest bit of each byte, side by side. @param {number} bytes */
function gathered(bytes) {
  return Math.imul(bytes & EACH_BYTE, 0x10204080) >>> 28;
}

/**
 * Write out the states of the 32 cells of one word as bytes, which go four at a time into eight words from `start`.
 * @param {Int32Array} planes @param {number} length Of each @param {number} index @param {Int32Array} states @param {number} start
 */
export function unpackWord(planes, length, index, states, start) {
  const filled = planes[index];
  for (let four = 0; four < 8; four++) states[start + four] = spread(filled >> (4 * four));
  for (let at = index + length, place = 0; at < planes.length; at += length, place++) {
    for (let digits = planes[at], to = start; digits; digits >>>= 4, to++) states[to] += spread(digits) << place;
  }
}

/**
 * The reverse, which uses up the states.
 * @param {Int32Array} planes @param {number} length @param {number} index @param {Int32Array} states Eight words
 * @param {number} mask The cells to keep
 */
export function packWord(planes, length, index, states, mask) {
  let filled = 0;
  for (let four = 0; four < 8; four++) {
    const bytes = states[four];
    const ones = ((((bytes & 0x7f7f7f7f) + 0x7f7f7f7f) | bytes) >> 7) & EACH_BYTE;
    states[four] = bytes - ones;
    filled |= gathered(ones) << (4 * four);
  }
  planes[index] = filled & mask;
  for (let at = index + length, place = 0; at < planes.length; at += length, place++) {
    let digits = 0;
    for (let four = 0; four < 8; four++) digits |= gathered(states[four] >> place) << (4 * four);
    planes[at] = digits & mask;
  }
}

/** The state of a cell that is not empty.
 * @param {Int32Array} planes @param {number} length Of each @param {number} index Of its word @param {number} bit */
export function stateOfBit(planes, length, index, bit) {
  let state = 1;
  for (let at = index + length, place = 0; at < planes.length; at += length)
    state += ((planes[at] >> bit) & 1) << place++;
  return state;
}
