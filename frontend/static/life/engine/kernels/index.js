/** The kernels that this page can run, by the name that a rule's definition gives. */

/** @import { Rule } from "../rules.js" */
import { generations } from "./generations.js";
import { table } from "./table.js";

/**
 * Given a rule and a board's shape, a kernel returns a function that writes the next generation of all the planes.
 * @typedef {(rule: Rule, shape: {width: number, height: number, torus: boolean}) => Step} Kernel
 * @typedef {(planes: Int32Array, next: Int32Array) => void} Step
 */

/** @type {Record<string, Kernel>} */
export const KERNELS = { table, generations };

/** A room under any other rule still works, from key frames alone. @param {Rule} rule */
export function canRun(rule) {
  return rule.kernel in KERNELS;
}
