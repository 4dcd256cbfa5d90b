/** Steps a wide board under a rule that only counts neighbours, 128 cells at a time, in bands that fit the processor's cache. */

/** @import { Shape, Step } from "./index.js" */
import { VectorLoop } from "./vector-loop.js";

const LEAST_WIDTH = 512; // below this, copying the rows costs what vectors save
/** The memory's one page has four parts, of this many words. */
const PART = 4000;
const [CELLS, ONES, TWOS, NEXT] = [0, PART, 2 * PART, 3 * PART];

/** Shared, since a step leaves nothing in it. @type {WebAssembly.Memory | undefined} */
let memory;

/** A page's security policy forbids WebAssembly outside its workers, and some browsers' settings take it away. @param {Shape} shape */
export function suitsVectors(shape) {
  return (
    shape.width >= LEAST_WIDTH && bandRows(shape) > 0 && "WebAssembly" in globalThis && !("document" in globalThis)
  );
}

/** A band has a row above and below, and each row a word between it and the next. @param {Shape} shape */
function bandRows({ width }) {
  return Math.floor((PART - 8) / (Math.ceil(width / 32) + 1)) - 2;
}

/** @param {Int32Array} outcomes As `outcomesBySum` gives them @param {Shape} shape @returns {Step} */
export function byVectors(outcomes, shape) {
  const { width, height, torus } = shape;
  const stride = Math.ceil(width / 32);
  const pitch = stride + 1;
  const lastBit = (width - 1) & 31;
  memory ??= new WebAssembly.Memory({ initial: 1 });
  const band = new Int32Array(memory.buffer);
  const [addAcross, judge] = [sumsOfThree().compile(memory), verdicts(outcomes, pitch).compile(memory)];

  /** The cells across a torus's seam go beside the row. @param {Int32Array} words @param {number} y @param {number} to */
  function loadRow(words, y, to) {
    const start = ((y + height) % height) * stride;
    if (torus || (y >= 0 && y < height)) band.set(words.subarray(start, start + stride), to);
    else band.fill(0, to, to + stride);
    band[to + stride] = 0;
    if (!torus) return;
    band[to - 1] |= (words[start + stride - 1] >> lastBit) << 31;
    band[to + (width >> 5)] |= (words[start] & 1) << (width & 31);
  }

  return (words, next) => {
    for (let top = 0, rows = 0; top < height; top += rows) {
      rows = Math.min(bandRows(shape), height - top);
      band[CELLS] = 0;
      for (let row = 0; row < rows + 2; row++) loadRow(words, top + row - 1, CELLS + 1 + row * pitch);
      addAcross((rows + 2) * pitch);
      judge(rows * pitch);
      for (let row = 0, from = NEXT; row < rows; row++, from += pitch) {
        band[from + stride - 1] &= -1 >>> (31 - lastBit);
        next.set(band.subarray(from, from + stride), (top + row) * stride);
      }
    }
  };
}

/** The two digits of the sum of three bits. @param {VectorLoop} loop @param {number[]} bits */
function add(loop, [first, second, third]) {
  const differ = loop.xor(first, second);
  return [loop.xor(differ, third), loop.pick(differ, first, third)];
}

/** Of each cell and the two beside it. */
function sumsOfThree() {
  const loop = new VectorLoop();
  const [before, cells, after] = [0, 1, 2].map((word) => loop.load(CELLS + word));
  const west = loop.or(loop.shift(cells, 1), loop.shift(before, -31));
  const east = loop.or(loop.shift(cells, -1), loop.shift(after, 31));
  const [ones, twos] = add(loop, [west, cells, east]);
  loop.store(ONES, ones);
  loop.store(TWOS, twos);
  return loop;
}

/** Adds three rows of those sums, and chooses the outcome a digit at a time. @param {Int32Array} outcomes @param {number} pitch */
function verdicts(outcomes, pitch) {
  const loop = new VectorLoop();
  /** @param {number} part */
  const threeRows = (part) => [0, 1, 2].map((row) => loop.load(part + row * pitch));
  const [[ones, carry], [pairs, fours]] = [add(loop, threeRows(ONES)), add(loop, threeRows(TWOS))];
  const over = loop.pick(carry, loop.zeros, pairs);
  const alive = loop.load(CELLS + 1 + pitch);
  const digits = [alive, ones, loop.xor(pairs, carry), loop.xor(fours, over), loop.pick(over, loop.zeros, fours)];
  let choices = Array.from(outcomes, (lives) => (lives ? loop.ones : loop.zeros));
  for (const digit of digits) {
    // A choice with no partner stands against sums past nine, which never occur.
    choices = choices.flatMap((choice, at, all) => (at % 2 ? [] : loop.pick(digit, choice, all[at + 1] ?? choice)));
  }
  loop.store(NEXT, choices[0]);
  return loop;
}
