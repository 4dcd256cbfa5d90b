/** Any rule of range 1, as a decision tree that asks for a cell's neighbours in turn, and last for the cell. */

/** @import { Rule } from "../rules.js" */
/** @import { Kernel, Shape, Step } from "./index.js" */
import { inflate } from "../inflate.js";
import { packWord, planeCount, unpackWord } from "../planes.js";
import { decodeBase64 } from "../rules.js";
import { circuitOf } from "./circuit.js";
import { runGates } from "./gates.js";

/** Every key frame of a room carries the same tree, so the last one is kept.
 * @type {{nodes: string, unpacked: ReturnType<typeof unpack>} | undefined} */
let last;

/** @param {Rule} rule @returns {Promise<Rule>} */
export async function withRows(rule) {
  const { nodes = "" } = rule;
  if (nodes !== last?.nodes) last = { nodes, unpacked: unpack(rule) };
  return { ...rule, ...(await last.unpacked) };
}

/** @param {Rule} rule */
async function unpack({ nodes = "", states, neighbours = 8 }) {
  const rows = new Int32Array(await inflate([decodeBase64(nodes)]));
  return { rows, circuit: circuitOf(rows, states, neighbours) };
}

/** A small tree, such as WireWorld's or History's, is several times quicker as gates. @type {Kernel} */
export function tree({ states, neighbours = 8, rows, circuit }, shape) {
  if (!rows) throw new TypeError("A tree has to be prepared before it runs.");
  return circuit ? runGates(circuit, shape) : walk(rows, states, neighbours, shape);
}

/**
 * It keeps what it was last given and what it answered, and works out only the words that have a change beside them.
 * So empty space and idle wires cost next to nothing.
 * @param {Int32Array} rows @param {number} states @param {number} neighbours @param {Shape} shape @returns {Step}
 */
function walk(rows, states, neighbours, { width, height }) {
  const stride = Math.ceil(width / 32);
  const length = stride * height;
  const pitch = 32 * stride + 4; // so that each row starts a word of `unpacked`
  const lastWordMask = -1 >>> (31 - ((width - 1) & 31));
  const [given, answer] = [0, 1].map(() => new Int32Array(length * planeCount(states)));
  /** A byte for each cell, and a flag for each word. Both have a border. */
  const [cells, stale] = [new Uint8Array(pitch * (height + 2) + 4), new Uint8Array((stride + 2) * (height + 2))];
  const outcomes = new Uint8Array(32);
  const [unpacked, packable] = [new Int32Array(cells.buffer), new Int32Array(outcomes.buffer)];
  const decide = neighbours === 8 ? decideMoore : decideVonNeumann;

  decide(rows, states, cells, pitch + 4, pitch, outcomes);
  if (outcomes[0]) stale.fill(1); // empty space comes alive

  /** @param {Int32Array} planes */
  function takeChanges(planes) {
    for (let y = 0, index = 0; y < height; y++) {
      for (let word = 0; word < stride; word++, index++) {
        let changed = 0;
        for (let at = index; at < planes.length; at += length) changed |= planes[at] ^ given[at];
        if (!changed) continue;
        unpackWord(planes, length, index, unpacked, ((y + 1) * pitch + 32 * word + 4) >> 2);
        for (let row = y; row < y + 3; row++) {
          const flag = row * (stride + 2) + word + 1;
          stale[flag - 1] |= changed & 1;
          stale[flag] = 1;
          stale[flag + 1] |= changed >>> 31;
        }
      }
    }
    given.set(planes);
  }

  return (planes, next) => {
    takeChanges(planes);
    for (let y = 0, index = 0; y < height; y++) {
      for (let word = 0; word < stride; word++, index++) {
        if (!stale[(y + 1) * (stride + 2) + word + 1]) continue;
        decide(rows, states, cells, (y + 1) * pitch + 32 * word + 4, pitch, outcomes);
        packWord(answer, length, index, packable, word < stride - 1 ? -1 : lastWordMask);
      }
    }
    stale.fill(0);
    next.set(answer);
  };
}

/** The next states of 32 cells in a row.
 * @typedef {(rows: Int32Array, states: number, cells: Uint8Array, start: number, pitch: number, outcomes: Uint8Array) => void} Decide */

/** @type {Decide} */
function decideMoore(rows, states, cells, start, pitch, outcomes) {
  const root = rows.length - states;
  for (let bit = 0, at = start; bit < 32; bit++, at++) {
    let row = rows[root + cells[at - pitch - 1]];
    row = rows[row * states + cells[at - pitch + 1]];
    row = rows[row * states + cells[at + pitch - 1]];
    row = rows[row * states + cells[at + pitch + 1]];
    row = rows[row * states + cells[at - pitch]];
    row = rows[row * states + cells[at - 1]];
    row = rows[row * states + cells[at + 1]];
    row = rows[row * states + cells[at + pitch]];
    outcomes[bit] = rows[row * states + cells[at]];
  }
}

/** @type {Decide} */
function decideVonNeumann(rows, states, cells, start, pitch, outcomes) {
  const root = rows.length - states;
  for (let bit = 0, at = start; bit < 32; bit++, at++) {
    let row = rows[root + cells[at - pitch]];
    row = rows[row * states + cells[at - 1]];
    row = rows[row * states + cells[at + 1]];
    row = rows[row * states + cells[at + pitch]];
    outcomes[bit] = rows[row * states + cells[at]];
  }
}
