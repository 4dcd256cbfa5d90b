/** @import { Box, Cell } from "../geometry.js" */
import { overlap } from "../geometry.js";

/** How many bits of a word are set. @param {number} word */
export function bitCount(word) {
  const pairs = (word - ((word >>> 1) & 0x55555555)) | 0;
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** The place of the lowest set bit. @param {number} word */
export function lowestBit(word) {
  return 31 - Math.clz32(word & -word);
}

/** A box of cells laid out as in a key frame: rows of 32-bit words, with the leftmost cell in the lowest bit. */
export class Bitmap {
  /** @param {Box} box @param {Int32Array} [words] */
  constructor({ x, y, width, height }, words) {
    this.box = { x, y, width, height };
    this.stride = Math.ceil(width / 32);
    this.words = words ?? new Int32Array(this.stride * height);
  }

  /** Which word holds a cell, or -1 if it lies outside. @param {number} x @param {number} y */
  indexOf(x, y) {
    const column = x - this.box.x;
    const row = y - this.box.y;
    const inside = column >= 0 && row >= 0 && column < this.box.width && row < this.box.height;
    return inside ? row * this.stride + (column >> 5) : -1;
  }

  /** @param {number} x */
  maskOf(x) {
    return 1 << ((x - this.box.x) & 31);
  }

  /** @param {number} x @param {number} y */
  get(x, y) {
    const index = this.indexOf(x, y);
    return index >= 0 && (this.words[index] & this.maskOf(x)) !== 0;
  }

  /** Cells outside the box are ignored. @param {number} x @param {number} y @param {boolean} alive */
  set(x, y, alive) {
    const index = this.indexOf(x, y);
    if (index < 0) return;
    if (alive) this.words[index] |= this.maskOf(x);
    else this.words[index] &= ~this.maskOf(x);
  }

  population() {
    const { words } = this;
    let count = 0;
    for (let index = 0; index < words.length; index++) count += bitCount(words[index]);
    return count;
  }

  /** The box of the live cells. @returns {Box | null} */
  bounds() {
    const { words, stride, box } = this;
    const columns = new Bitmap({ x: box.x, y: 0, width: box.width, height: 1 });
    let [top, bottom] = [-1, -1];
    for (let row = 0; row < box.height; row++) {
      let any = 0;
      for (let word = 0; word < stride; word++) {
        any |= words[row * stride + word];
        columns.words[word] |= words[row * stride + word];
      }
      if (any) [top, bottom] = [top < 0 ? row : top, row];
    }
    if (top < 0) return null;
    const used = columns.cells();
    const [left, right] = [used[0][0], used[used.length - 1][0]];
    return { x: left, y: box.y + top, width: right - left + 1, height: bottom - top + 1 };
  }

  /** The live cells within a box, in reading order. @param {Box} within @returns {Cell[]} */
  cells(within = this.box) {
    /** @type {Cell[]} */
    const cells = [];
    const part = overlap(this.box, within);
    if (!part) return cells;
    const [first, end] = [part.x - this.box.x, part.x - this.box.x + part.width];
    for (let y = part.y; y < part.y + part.height; y++) {
      for (let start = first & ~31; start < end; start += 32) {
        for (let bits = this.words[this.indexOf(this.box.x + start, y)]; bits; bits &= bits - 1) {
          const column = start + lowestBit(bits);
          if (column >= first && column < end) cells.push([this.box.x + column, y]);
        }
      }
    }
    return cells;
  }

  /** Take over the cells that both bitmaps cover, if their words line up. @param {Bitmap} source */
  copyFrom(source) {
    const part = overlap(this.box, source.box);
    if (!part || (this.box.x - source.box.x) % 32) return;
    const length = Math.ceil(part.width / 32);
    for (let y = part.y; y < part.y + part.height; y++) {
      const start = source.indexOf(part.x, y);
      this.words.set(source.words.subarray(start, start + length), this.indexOf(part.x, y));
    }
  }
}
