/** @import { Box, Cell } from "../geometry.js" */
import { boxAround, grown } from "../geometry.js";
import { Ages } from "./ages.js";
import { Bitmap } from "./bitmap.js";
import { kernelFor, Row } from "./kernels.js";

/** A finite universe, a torus or with dead edges. It is double-buffered, so a step allocates nothing. */
export class Board extends Bitmap {
  /** @type {Ages | null} */
  ages = null;

  /** @param {Box} box @param {{table: Uint8Array, torus?: boolean, words?: Int32Array}} options */
  constructor(box, { table, torus = false, words }) {
    super(box, words);
    this.table = table;
    this.torus = torus;
    this.kernel = kernelFor(table);
    /** @type {Int32Array} */
    this.spare = new Int32Array(this.words.length);
    this.rows = [new Row(this.stride), new Row(this.stride), new Row(this.stride)];
    this.emptyRow = new Int32Array(this.stride);
  }

  step() {
    const { words, spare: next, stride, kernel } = this;
    const { width, height } = this.box;
    const lastWordMask = -1 >>> (31 - ((width - 1) & 31));
    let above = this.#load(this.rows[0], -1);
    let row = this.#load(this.rows[1], 0);
    let free = this.rows[2];
    for (let y = 0, start = 0; y < height; y++, start += stride) {
      const below = this.#load(free, y + 1);
      if (above.isEmpty && row.isEmpty && below.isEmpty && !this.table[0]) next.set(this.emptyRow, start);
      else kernel(above, row, below, next, start);
      next[start + stride - 1] &= lastWordMask;
      free = above;
      above = row;
      row = below;
    }
    this.ages?.count(words, next);
    this.words = next;
    this.spare = words;
  }

  /** @param {Row} row @param {number} y */
  #load(row, y) {
    const { width, height } = this.box;
    if (!this.torus && (y < 0 || y === height)) row.load(this.emptyRow, 0, width, false);
    else row.load(this.words, ((y + height) % height) * this.stride, width, this.torus);
    return row;
  }

  /** @override @param {number} x @param {number} y @param {boolean} alive */
  set(x, y, alive) {
    super.set(x, y, alive);
    this.ages?.reset(x, y, alive);
  }

  /** Ages cost about as much as a step, so they are counted only while they are shown. @param {boolean} wanted */
  keepAges(wanted) {
    this.ages = wanted ? (this.ages ?? new Ages(this.box)) : null;
  }
}

/** One generation of a small pattern on its own, in empty space. @param {Cell[]} cells @param {Uint8Array} table */
export function nextGeneration(cells, table) {
  const box = boxAround(cells);
  if (!box) return [];
  const board = new Board(grown(box, 1), { table });
  for (const [x, y] of cells) board.set(x, y, true);
  board.step();
  return board.cells();
}
