/** Runs a kernel that knows only dead edges on any grid, by stepping a wider board whose border copies cells from within. */

/** @import { Box } from "../geometry.js" */
/** @import { Kernel, Step } from "./kernels/index.js" */
/** @import { Rule } from "./rules.js" */
/** @import { Space } from "./space.js" */
import { contains, grown } from "../geometry.js";
import { Planes, planeCount } from "./planes.js";
import { sourceOf } from "./space.js";

/** @param {Kernel} kernel @param {Rule} rule @param {Box} box @param {Space} space @returns {Step} */
export function withHalo(kernel, rule, box, space) {
  const { range } = rule;
  const indent = Math.ceil(range / 32); // in whole words, so that rows are copied with no shifting
  const outer = { ...grown(box, range), x: box.x - 32 * indent, width: 32 * indent + box.width + range };
  const count = planeCount(rule.states);
  const [before, after] = [Planes.empty(outer, count), Planes.empty(outer, count)];
  const step = kernel(rule, { ...outer, torus: false });
  const copies = haloOf(before, box, range, space);
  const [stride, { length }] = [Math.ceil(box.width / 32), before.words];
  const lastWordMask = -1 >>> (31 - ((box.width - 1) & 31));
  const starts = Int32Array.from(
    { length: count * box.height },
    (_, row) => Math.floor(row / box.height) * length + before.indexOf(box.x, box.y + (row % box.height)),
  );

  return (planes, next, generation) => {
    const [wide, stepped] = [before.data, after.data];
    wide.fill(0);
    for (let row = 0; row < starts.length; row++) {
      for (let word = 0; word < stride; word++) wide[starts[row] + word] = planes[row * stride + word];
    }
    for (let plane = 0; plane < wide.length; plane += length) {
      for (let index = 0; index < copies.length; index += 2) {
        const to = copies[index];
        const from = copies[index + 1];
        wide[plane + (to >> 5)] |= ((wide[plane + (from >> 5)] >> (from & 31)) & 1) << (to & 31);
      }
    }
    step(wide, stepped, generation);
    for (let row = 0; row < starts.length; row++) {
      for (let word = 0; word < stride; word++) next[row * stride + word] = stepped[starts[row] + word];
      next[(row + 1) * stride - 1] &= lastWordMask;
    }
  };
}

/** Pairs of bit numbers in a plane: a cell of the border, and the one that it copies.
 * @param {Planes} planes @param {Box} box @param {number} range @param {Space} space */
function haloOf(planes, box, range, space) {
  /** @param {number} x @param {number} y */
  const bitOf = (x, y) => 32 * planes.indexOf(x, y) + ((x - box.x) & 31);
  const around = grown(box, range);
  const copies = new Int32Array(2 * (around.width * around.height - box.width * box.height));
  let used = 0;
  for (let y = around.y; y < around.y + around.height; y++) {
    for (let x = around.x; x < around.x + around.width; x++) {
      if (contains(box, [x, y])) x += box.width;
      const source = sourceOf(space, [x, y]);
      if (!contains(box, source)) continue;
      copies[used++] = bitOf(x, y);
      copies[used++] = bitOf(...source);
    }
  }
  return copies.subarray(0, used);
}
