/** The kernels that this page can run, by the name that a rule's definition gives. */

/** @import { Box } from "../../geometry.js" */
/** @import { Rule } from "../rules.js" */
/** @import { Space } from "../space.js" */
import { withHalo } from "../halo.js";
import { uncoloured } from "../rules.js";
import { hasSeams, isPlainTorus } from "../space.js";
import { alternating } from "./alternating.js";
import { withColours } from "./colours.js";
import { generations } from "./generations.js";
import { sums } from "./sums.js";
import { table } from "./table.js";
import { tree, withRows } from "./tree.js";

/**
 * Given a rule and a board's shape, a kernel returns a function that writes the next generation of all the planes.
 * Past the edges all is empty, unless the kernel is one that `WRAPS` and the shape is a torus.
 * @typedef {(rule: Rule, shape: Shape) => Step} Kernel
 * @typedef {Box & {torus: boolean}} Shape
 * @typedef {(planes: Int32Array, next: Int32Array, generation: number) => void} Step
 */

/** @type {Kernel} */
const colours = (rule, shape) => withColours(KERNELS[uncoloured(rule).kernel], rule, shape);

/** @type {Record<string, Kernel>} */
const KERNELS = { table, generations, alternating, tree, sums, colours };
const WRAPS = [table, generations];

/** What this page tells a room that it replays. */
export const ABILITIES = [...Object.keys(KERNELS), "seams", "strips"];

/** A room under any other rule still works, from key frames alone. @param {Rule} rule */
export function canRun(rule) {
  return rule.kernel in KERNELS;
}

/** The rule with whatever it carries compressed unpacked, as a board needs it. @param {Rule} rule @returns {Promise<Rule>} */
export async function prepared(rule) {
  if (rule.base) return { ...rule, base: await prepared(uncoloured(rule)) };
  return rule.nodes ? withRows(rule) : rule;
}

/** @param {Rule} rule @param {Box} box All of a finite space, or else a window on it @param {Space} space @returns {Step} */
export function stepFor(rule, box, space) {
  const kernel = KERNELS[rule.kernel];
  const torus = isPlainTorus(space) && WRAPS.includes(kernel);
  return torus || !hasSeams(space) ? kernel(rule, { ...box, torus }) : withHalo(kernel, rule, box, space);
}
