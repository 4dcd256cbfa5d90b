/** Turns a small decision tree into gates, each of which works on 32 cells at once. */

import { planeCount } from "../planes.js";

/**
 * A wire is a number: 0 is never set, then comes one for each plane, and then one for each gate. Its negation is `~wire`.
 * @typedef {{wire: number, dx: number}} Shift The wire, as it is for the cell `dx` to the right
 * @typedef {{by: number, dy: number, clear: number, set: number}} Choice `set` where `by` is set `dy` rows down, else `clear`
 * @typedef {{gates: (Shift | Choice)[], outputs: number[]}} Circuit The outputs are the next planes
 */

const MOST_ENTRIES = 1024; // of a tree that is worth trying
const MOST_GATES = 150; // with more, it is as quick to walk the tree for each cell
/** In the order in which a tree asks. With four neighbours, it leaves out the corners. */
const ASKED = [
  [-1, -1],
  [1, -1],
  [-1, 1],
  [1, 1],
  [0, -1],
  [-1, 0],
  [1, 0],
  [0, 1],
];

/** Null if the tree is too large. @param {Int32Array} rows @param {number} states @param {number} neighbours @returns {Circuit | null} */
export function circuitOf(rows, states, neighbours) {
  if (rows.length > MOST_ENTRIES) return null;
  const planes = planeCount(states);
  const all = Array.from({ length: states }, (_, state) => state);
  /** @type {Circuit["gates"]} */
  const gates = [];
  const wires = new Map();

  /** Equal gates are shared. @param {Shift | Choice} gate @returns {number} */
  function add(gate) {
    const key = Object.values(gate).join();
    if (!wires.has(key)) wires.set(key, planes + gates.push(gate));
    return wires.get(key);
  }

  /** Only `set` is ever left negated, so that a function and its opposite share their gates.
   * @param {number} by @param {number} clear @param {number} set @returns {number} */
  function choose(by, clear, set, dx = 0, dy = 0) {
    if (clear === set) return clear;
    if (by < 0) return choose(~by, set, clear, dx, dy);
    if (clear < 0) return ~choose(by, ~clear, ~set, dx, dy);
    if (!clear && set === ~0 && !dx && !dy) return by;
    return add({ by: dx ? add({ wire: by, dx }) : by, dy, clear, set });
  }

  /** One of these wires, by the cell's own state. @param {number[]} byState */
  function byOwnState([empty, ...others]) {
    for (let digit = 2; others.length > 1; digit++) {
      others = others.flatMap((wire, index) => (index % 2 ? [] : choose(digit, wire, others[index + 1] ?? wire)));
    }
    return choose(1, empty, others[0]);
  }

  /** One plane of what becomes of a cell in that state. @param {number} plane @param {number} own */
  function outcome(plane, own) {
    const known = new Map();
    /** @param {number} row @param {number} question @returns {number} */
    function from(row, question) {
      if (question === ASKED.length) return (planeBits(rows[row * states + own]) >> plane) & 1 ? ~0 : 0;
      if (gates.length > MOST_GATES) return 0;
      if (known.has(row)) return known.get(row);
      const branches = all.map((state) => from(rows[row * states + state], question + 1));
      let wire = branches[0];
      for (const branch of new Set(branches)) {
        if (branch === branches[0]) continue;
        const isTaken = byOwnState(branches.map((other) => (other === branch ? ~0 : 0)));
        wire = choose(isTaken, wire, branch, ...ASKED[question]);
      }
      known.set(row, wire);
      return wire;
    }
    return from(rows.length / states - 1, ASKED.length - neighbours);
  }

  const outputs = Array.from({ length: planes }, (_, plane) => byOwnState(all.map((own) => outcome(plane, own))));
  return gates.length <= MOST_GATES ? { gates, outputs } : null;
}

/** A state's bit in each plane. @param {number} state */
function planeBits(state) {
  return state && 2 * state - 1;
}
