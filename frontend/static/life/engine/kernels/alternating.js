/** Two tables in turn, which is how a rule whose background blinks runs on the infinite plane. */

/** @import { Kernel } from "./index.js" */
import { table } from "./table.js";

/** @type {Kernel} */
export function alternating(rule, shape) {
  const [even, odd] = [table(rule, shape), table({ ...rule, table: rule.odd_table }, shape)];
  return (planes, next, generation) => (generation % 2 ? odd : even)(planes, next, generation);
}
