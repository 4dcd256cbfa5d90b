/** Another kernel says which cells live. A survivor keeps its state, and a newborn takes that of most of its parents. */

/** @import { Rule } from "../rules.js" */
/** @import { Kernel, Shape, Step } from "./index.js" */
import { lowestBit } from "../bitmap.js";
import { stateOfBit } from "../planes.js";
import { NOBODY, uncoloured } from "../rules.js";

/** @param {Kernel} kernel Of the base rule @param {Rule} rule @param {Shape} shape @returns {Step} */
export function withColours(kernel, rule, shape) {
  const { range, parents = [], flips } = rule;
  const stepLiving = kernel(uncoloured(rule), shape);
  const stride = Math.ceil(shape.width / 32);
  const [length, pitch] = [stride * shape.height, 32 * stride + 2 * range];
  /** A byte for each cell, within an empty border. */
  const states = new Uint8Array(pitch * (shape.height + 2 * range));
  const [even, odd] = [1, flips ? -1 : 1].map((down) => Int32Array.from(parents, ([dx, dy]) => dx + down * dy * pitch));

  /** @param {Int32Array} planes */
  function unpack(planes) {
    states.fill(0);
    for (let y = 0, index = 0; y < shape.height; y++) {
      for (let word = 0, start = (y + range) * pitch + range; word < stride; word++, index++, start += 32) {
        for (let bits = planes[index]; bits; bits &= bits - 1) {
          const bit = lowestBit(bits);
          states[start + bit] = stateOfBit(planes, length, index, bit);
        }
      }
    }
  }

  return (planes, next, generation) => {
    stepLiving(planes.subarray(0, length), next.subarray(0, length), generation);
    unpack(planes);
    for (let y = 0, index = 0; y < shape.height; y++) {
      const parity = shape.x + shape.y + y;
      for (let word = 0, start = (y + range) * pitch + range; word < stride; word++, index++, start += 32) {
        const lives = next[index];
        for (let digit = length + index; digit < next.length; digit += length) next[digit] = planes[digit] & lives;
        for (let born = lives & ~planes[index]; born; born &= born - 1) {
          const bit = lowestBit(born);
          let digits = majority(states, start + bit, (parity + bit) & 1 ? odd : even) - 1;
          for (let digit = length + index; digits; digit += length, digits >>= 1) next[digit] |= (digits & 1) << bit;
        }
      }
    }
  };
}

/** Boyer and Moore's vote among the live cells at these steps from a place.
 * @param {Uint8Array} states @param {number} place @param {Int32Array} steps */
function majority(states, place, steps) {
  let leader = NOBODY;
  let lead = 0;
  let isDisputed = false;
  for (let index = 0; index < steps.length; index++) {
    const state = states[place + steps[index]];
    if (!state) continue;
    if (!lead) leader = state;
    if (state === leader) lead++;
    else {
      lead--;
      isDisputed = true;
    }
  }
  if (!isDisputed) return leader;
  lead = 0;
  for (let index = 0; index < steps.length; index++) {
    const state = states[place + steps[index]];
    if (state) lead += state === leader ? 1 : -1;
  }
  return lead > 0 ? leader : NOBODY;
}
