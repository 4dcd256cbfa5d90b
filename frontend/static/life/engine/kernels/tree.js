/** Any rule of range 1, as a decision tree that asks for a cell's neighbours in turn, and last for the cell. */

/** @import { Rule } from "../rules.js" */
/** @import { Kernel } from "./index.js" */
import { inflate } from "../inflate.js";
import { planeCount, unpackWord } from "../planes.js";
import { decodeBase64 } from "../rules.js";

/** Every key frame of a room carries the same tree, so the last one is kept. */
let last = { nodes: "", rows: Promise.resolve(new Int32Array()) };

/** @param {Rule} rule @returns {Promise<Rule>} */
export async function withRows(rule) {
  const { nodes = "" } = rule;
  if (nodes !== last.nodes) {
    last = { nodes, rows: inflate([decodeBase64(nodes)]).then((buffer) => new Int32Array(buffer)) };
  }
  return { ...rule, rows: await last.rows };
}

/**
 * It keeps what it was last given and what it answered, and works out only the words that have a change beside them.
 * So empty space and idle wires cost next to nothing.
 * @type {Kernel}
 */
export function tree({ states, neighbours, rows }, { width, height }) {
  if (!rows) throw new TypeError("A tree has to be prepared before it runs.");
  const stride = Math.ceil(width / 32);
  const length = stride * height;
  const pitch = 32 * stride + 2;
  const [given, answer] = [0, 1].map(() => new Int32Array(length * planeCount(states)));
  /** A byte for each cell, and a flag for each word. Both have a border. */
  const [cells, stale] = [new Uint8Array(pitch * (height + 2)), new Uint8Array((stride + 2) * (height + 2))];
  const outcomes = new Uint8Array(32);
  const decide = neighbours === 8 ? decideMoore : decideVonNeumann;

  decide(rows, states, cells, pitch + 1, pitch, outcomes);
  if (outcomes[0]) stale.fill(1); // empty space comes alive

  /** @param {Int32Array} planes */
  function takeChanges(planes) {
    for (let y = 0, index = 0; y < height; y++) {
      for (let word = 0; word < stride; word++, index++) {
        let changed = 0;
        for (let at = index; at < planes.length; at += length) changed |= planes[at] ^ given[at];
        if (!changed) continue;
        unpackWord(planes, length, index, cells, (y + 1) * pitch + 32 * word + 1);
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

  /** @param {number} index @param {number} used How many of the word's cells are on the board */
  function pack(index, used) {
    let filled = 0;
    for (let bit = 0; bit < used; bit++) filled |= ((outcomes[bit] + 255) >> 8) << bit;
    answer[index] = filled;
    for (let at = index + length, place = 0; at < answer.length; at += length, place++) {
      let digits = 0;
      for (let bit = 0; bit < used; bit++) digits |= (((outcomes[bit] - 1) >> place) & 1) << bit;
      answer[at] = digits & filled;
    }
  }

  return (planes, next) => {
    takeChanges(planes);
    for (let y = 0, index = 0; y < height; y++) {
      for (let word = 0; word < stride; word++, index++) {
        if (!stale[(y + 1) * (stride + 2) + word + 1]) continue;
        decide(rows, states, cells, (y + 1) * pitch + 32 * word + 1, pitch, outcomes);
        pack(index, Math.min(width - 32 * word, 32));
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
