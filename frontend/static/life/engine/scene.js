/**
 * A scene is what a worker hands to the page to draw. Its buffer is transferred, not copied, and the page gives it
 * back once it has the next one, so two buffers serve for ever.
 */

/** @import { Box } from "../geometry.js" */
/** @import { Board } from "./board.js" */
import { Bitmap } from "./bitmap.js";
import { Planes } from "./planes.js";

/**
 * @typedef {object} Scene
 * @property {Box} box
 * @property {Box} exact The part of the box that can be trusted
 * @property {number} shift 0: the buffer is planes, and then the digits of their ages, if any. Else a picture
 * @property {number} planes How many
 * @property {ArrayBuffer} buffer
 */

/** @param {Board} board @param {ArrayBuffer | null} spare @returns {Scene} */
export function sceneOf(board, spare) {
  const { data, words, digits } = board.planes;
  const ages = board.ages?.digits ?? [];
  const size = data.byteLength + ages.length * words.byteLength;
  const buffer = spare?.byteLength === size ? spare : new ArrayBuffer(size);
  const all = new Int32Array(buffer);
  all.set(data);
  for (const [place, digit] of ages.entries()) all.set(digit.words, data.length + place * words.length);
  return { box: board.box, exact: board.box, shift: 0, planes: 1 + digits.length, buffer };
}

/** The cells of a scene, and the digits of their ages. A picture has neither. @param {Scene | null} scene */
export function contentsOf(scene) {
  if (!scene || scene.shift) return null;
  const { box, buffer, planes } = scene;
  const [all, length] = [new Int32Array(buffer), Math.ceil(box.width / 32) * box.height];
  const ages = Array.from(
    { length: all.length / length - planes },
    (_, place) => new Bitmap(box, all.subarray((planes + place) * length, (planes + place + 1) * length)),
  );
  return { cells: new Planes(box, all.subarray(0, planes * length)), ages };
}
