/** Works out one row of the next generation under a 3 × 3 table, 32 cells at a time. */

import { bitCount } from "../bitmap.js";
import { CENTRE, LIFE_TABLE } from "../rules.js";

/** One row of cells, with each cell's neighbours lined up beside it, and the two-bit sum of the three. */
export class Row {
  /** @param {number} stride */
  constructor(stride) {
    this.west = new Int32Array(stride);
    this.centre = new Int32Array(stride);
    this.east = new Int32Array(stride);
    this.ones = new Int32Array(stride);
    this.twos = new Int32Array(stride);
    this.isEmpty = true;
  }

  /** @param {Int32Array} words @param {number} start @param {number} width @param {boolean} wraps */
  load(words, start, width, wraps) {
    const { west, centre, east, ones, twos } = this;
    const last = centre.length - 1;
    const lastBit = (width - 1) & 31;
    const beyond = wraps ? (words[start] & 1) << lastBit : 0;
    let carry = wraps ? (words[start + last] >>> lastBit) & 1 : 0;
    let any = 0;
    for (let index = 0; index <= last; index++) {
      const word = words[start + index];
      const left = (word << 1) | carry;
      const right = (word >>> 1) | (index < last ? words[start + index + 1] << 31 : beyond);
      carry = word >>> 31;
      any |= word;
      west[index] = left;
      centre[index] = word;
      east[index] = right;
      ones[index] = left ^ word ^ right;
      twos[index] = (left & right) | (word & (left ^ right));
    }
    this.isEmpty = any === 0;
  }
}

/** @typedef {(above: Row, row: Row, below: Row, next: Int32Array, start: number) => void} RowStep */

/** The fastest way to run this table. @param {Uint8Array} table @returns {RowStep} */
export function rowStepFor(table) {
  if (table.every((next, neighbourhood) => next === LIFE_TABLE[neighbourhood])) return conway;
  const outcomes = outcomesBySum(table);
  return outcomes ? totalistic(outcomes) : lookup(table);
}

/** All ones or all zeros, at twice the sum of nine, plus 1 for a live cell. Null if more than the sum matters. @param {Uint8Array} table */
export function outcomesBySum(table) {
  /** @param {number} neighbourhood */
  const kindOf = (neighbourhood) => bitCount(neighbourhood) * 2 + Number((neighbourhood & CENTRE) !== 0);
  const outcomes = new Int32Array(20);
  for (const [neighbourhood, next] of table.entries()) outcomes[kindOf(neighbourhood)] = -next;
  return table.every((next, neighbourhood) => outcomes[kindOf(neighbourhood)] === -next) ? outcomes : null;
}

/** A cell lives if the nine cells sum to 3, or to 4 with itself among them. @type {RowStep} */
function conway(above, row, below, next, start) {
  const { ones: ones0, twos: twos0 } = above;
  const { ones: ones1, twos: twos1, centre } = row;
  const { ones: ones2, twos: twos2 } = below;
  for (let index = 0; index < centre.length; index++) {
    const odd = ones0[index] ^ ones1[index] ^ ones2[index];
    const carry = majority(ones0[index], ones1[index], ones2[index]);
    const pairs = twos0[index] ^ twos1[index] ^ twos2[index];
    const twos = pairs ^ carry;
    const fours = majority(twos0[index], twos1[index], twos2[index]) ^ (pairs & carry);
    next[start + index] = (odd & twos & ~fours) | (centre[index] & fours & ~(odd | twos));
  }
}

/** @param {number} first @param {number} second @param {number} third */
function majority(first, second, third) {
  return pick(first ^ third, first, second);
}

/** Bit by bit, `whenSet` or `whenClear`. @param {number} bits @param {number} whenClear @param {number} whenSet */
function pick(bits, whenClear, whenSet) {
  return whenClear ^ (bits & (whenClear ^ whenSet));
}

/** @param {Int32Array} outcomes @returns {RowStep} */
function totalistic(outcomes) {
  /** The outcome for one of two consecutive sums. @param {number} sum @param {number} odd @param {number} alive */
  const either = (sum, odd, alive) =>
    pick(
      odd,
      pick(alive, outcomes[2 * sum], outcomes[2 * sum + 1]),
      pick(alive, outcomes[2 * sum + 2], outcomes[2 * sum + 3]),
    );
  return (above, row, below, next, start) => {
    for (let index = 0; index < row.centre.length; index++) {
      const alive = row.centre[index];
      const outerOnes = above.ones[index] ^ below.ones[index];
      const outerTwos = above.twos[index] ^ below.twos[index];
      const odd = outerOnes ^ row.ones[index];
      const carry = pick(outerOnes, above.ones[index], row.ones[index]);
      const twos = outerTwos ^ row.twos[index];
      const fours = pick(outerTwos, above.twos[index], row.twos[index]);
      const underFour = pick(twos ^ carry, either(0, odd, alive), either(2, odd, alive));
      const underEight = pick(twos ^ carry, either(4, odd, alive), either(6, odd, alive));
      const small = pick(fours ^ (twos & carry), underFour, underEight);
      next[start + index] = pick(fours & twos & carry, small, either(8, odd, alive));
    }
  };
}

/** Any rule at all, by sliding a 3 × 3 window along each word. @param {Uint8Array} table @returns {RowStep} */
function lookup(table) {
  /** @param {number} top @param {number} middle @param {number} bottom */
  const column = (top, middle, bottom) => ((top & 1) << 6) | ((middle & 1) << 3) | (bottom & 1);
  return (above, row, below, next, start) => {
    for (let index = 0; index < row.centre.length; index++) {
      const top = above.east[index];
      const middle = row.east[index];
      const bottom = below.east[index];
      let neighbourhood =
        (column(above.west[index], row.west[index], below.west[index]) << 1) |
        column(above.centre[index], row.centre[index], below.centre[index]);
      let word = 0;
      if (neighbourhood | top | middle | bottom | table[0]) {
        for (let bit = 0; bit < 32; bit++) {
          neighbourhood = ((neighbourhood << 1) & 0b110110110) | column(top >> bit, middle >> bit, bottom >> bit);
          word |= table[neighbourhood] << bit;
        }
      }
      next[start + index] = word;
    }
  };
}
