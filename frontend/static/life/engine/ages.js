/** @import { Box } from "../geometry.js" */
import { Bitmap } from "./bitmap.js";

export const AGE_BITS = 4;
export const OLDEST = 2 ** AGE_BITS - 1;

/**
 * Generations since each cell last changed, as a saturating counter with one bitmap for each binary digit.
 * For a live cell that is its age, and for a dead one, how far its trail has faded.
 */
export class Ages {
  /** @param {Box} box */
  constructor(box) {
    this.digits = Array.from({ length: AGE_BITS }, () => new Bitmap(box));
    for (const digit of this.digits) digit.words.fill(-1);
  }

  /** @param {Int32Array} before @param {Int32Array} after */
  count(before, after) {
    const ones = this.digits[0].words;
    const twos = this.digits[1].words;
    const fours = this.digits[2].words;
    const eights = this.digits[3].words;
    for (let index = 0; index < after.length; index++) {
      const same = ~(before[index] ^ after[index]);
      const one = ones[index];
      const two = twos[index];
      const four = fours[index];
      const eight = eights[index];
      const toFours = one & two;
      const toEights = toFours & four;
      const full = toEights & eight;
      eights[index] = (eight | toEights) & same;
      fours[index] = ((four ^ toFours) | full) & same;
      twos[index] = ((two ^ one) | full) & same;
      ones[index] = (~one | full) & same;
    }
  }

  /** A drawn cell is newborn, and an erased one leaves no trail. @param {number} x @param {number} y @param {boolean} alive */
  reset(x, y, alive) {
    for (const digit of this.digits) digit.set(x, y, !alive);
  }

  /** @param {Ages} source */
  copyFrom(source) {
    for (const [place, digit] of this.digits.entries()) digit.copyFrom(source.digits[place]);
  }
}
