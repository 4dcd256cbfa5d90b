/** A rule is a table of 512 next states, indexed by a neighbourhood in reading order, north-west highest. */

import { bitCount } from "./bitmap.js";

export const CENTRE = 16;

/** @param {number} neighbourhood */
export function neighbourCount(neighbourhood) {
  return bitCount(neighbourhood & ~CENTRE);
}

export const LIFE = Uint8Array.from({ length: 512 }, (_, neighbourhood) => {
  const count = neighbourCount(neighbourhood);
  return Number(count === 3 || (count === 2 && (neighbourhood & CENTRE) !== 0));
});

/** A table as the server sends it. @param {string} base64 */
export function decodeTable(base64) {
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
}

/** @param {(x: number, y: number) => boolean} isAlive @param {number} x @param {number} y */
export function neighbourhoodAt(isAlive, x, y) {
  let neighbourhood = 0;
  for (let dy = -1; dy <= 1; dy++) {
    for (let dx = -1; dx <= 1; dx++) neighbourhood = (neighbourhood << 1) | Number(isAlive(x + dx, y + dy));
  }
  return neighbourhood;
}
