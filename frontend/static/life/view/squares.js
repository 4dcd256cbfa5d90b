/**
 * Several cells to a pixel. A square's rows are ORed together, and it is shaded by how many of its columns are in use:
 * one operation for 32 cells, and no live cell goes unseen.
 */

/** @import { Bitmap } from "../engine/bitmap.js" */
/** @import { Box } from "../geometry.js" */

const LOWER_HALVES = Int32Array.of(0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff, 0x0000ffff);

/**
 * Where 32 columns are all empty, the pixels are left as they are.
 * @param {Bitmap} cells @param {Box} within From the bitmap's corner, in whole squares of 2^shift cells each way
 * @param {number} shift From 1 to 5 @param {Int32Array} shades By the columns in use
 * @param {Int32Array} pixels @param {number} pitch
 */
export function shadeSquares({ words, stride, box }, within, shift, shades, pixels, pitch) {
  const [side, first, end] = [1 << shift, within.x | 0, (within.x + within.width) | 0];
  for (let row = 0; row < within.height >> shift; row++) {
    const y = (within.y | 0) + row * side;
    const [top, bottom] = [y * stride, Math.min(y + side, box.height) * stride];
    for (let start = first & ~31; start < end; start += 32) {
      let bits = 0;
      for (let index = top + (start >> 5); index < bottom; index += stride) bits |= words[index];
      if (!bits) continue;
      const counts = countsIn(bits, shift);
      const from = Math.max(first - start, 0);
      const stop = Math.min(end - start, 32);
      let at = row * pitch + ((start + from - first) >> shift);
      for (let bit = from; bit < stop; bit += side) pixels[at++] = shades[(counts >> bit) & (2 * side - 1)];
    }
  }
}

/** Each field of 2^shift bits becomes the number of them that are set. @param {number} bits @param {number} shift */
function countsIn(bits, shift) {
  let counts = bits;
  for (let level = 0; level < shift; level++) {
    const lower = LOWER_HALVES[level];
    counts = ((counts & lower) + ((counts >> (1 << level)) & lower)) | 0;
  }
  return counts;
}
