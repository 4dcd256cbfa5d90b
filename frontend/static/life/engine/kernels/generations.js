/** State 1 steps by a table. A cell that does not survive counts up through the other states, and is then empty. */

/** @import { Rule } from "../rules.js" */
/** @import { Kernel, Shape, Step } from "./index.js" */
import { table } from "./table.js";

/** @type {Kernel} */
export function generations(rule, shape) {
  const stepLiving = table(rule, shape);
  return withDying(rule, shape, (_, living, verdicts) => stepLiving(living, verdicts, 0));
}

/**
 * @param {Rule} rule @param {Shape} shape
 * @param {(planes: Int32Array, living: Int32Array, verdicts: Int32Array) => void} judge Given the cells in state 1, it
 *   writes one plane: those of them that survive, and the others that would be born if they were empty
 * @returns {Step}
 */
export function withDying(rule, shape, judge) {
  const length = Math.ceil(shape.width / 32) * shape.height;
  const living = new Int32Array(length);
  const lastCount = rule.states - 2;

  return (planes, next) => {
    for (let index = 0; index < length; index++) {
      let dying = 0;
      for (let digit = length + index; digit < planes.length; digit += length) dying |= planes[digit];
      living[index] = planes[index] & ~dying;
    }
    judge(planes, living, next);
    for (let index = 0; index < length; index++) {
      const cells = planes[index];
      const ageing = cells & ~(next[index] & living[index]);
      let ending = ageing;
      for (let digit = length + index, bits = lastCount; digit < planes.length; digit += length, bits >>= 1) {
        ending &= ~(planes[digit] ^ -(bits & 1));
      }
      for (let digit = length + index, carry = ageing; digit < planes.length; digit += length) {
        next[digit] = (planes[digit] ^ carry) & ~ending;
        carry &= planes[digit];
      }
      next[index] = (next[index] | cells) & ~ending;
    }
  };
}
