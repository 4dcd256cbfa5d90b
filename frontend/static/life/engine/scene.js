/**
 * A scene is what a worker hands to the page to draw. Its buffer is transferred, not copied, and the page gives it
 * back once it has the next one, so two buffers serve for ever.
 */

/** @import { Box } from "../geometry.js" */
/** @import { Board } from "./board.js" */
import { Bitmap } from "./bitmap.js";

/**
 * @typedef {object} Scene
 * @property {Box} box
 * @property {Box} exact The part of the box that can be trusted
 * @property {number} shift 0: the buffer is a bitmap, and then the digits of its ages, if any. Else a picture
 * @property {ArrayBuffer} buffer
 */

/** @param {Board} board @param {ArrayBuffer | null} spare @returns {Scene} */
export function sceneOf(board, spare) {
  const layers = [board, ...(board.ages?.digits ?? [])];
  const size = layers.length * board.words.byteLength;
  const buffer = spare?.byteLength === size ? spare : new ArrayBuffer(size);
  const words = new Int32Array(buffer);
  for (const [place, layer] of layers.entries()) words.set(layer.words, place * board.words.length);
  return { box: board.box, exact: board.box, shift: 0, buffer };
}

/** The cells of a scene, and then the digits of their ages. A picture has none. @param {Scene | null} scene */
export function bitmapsOf(scene) {
  if (!scene || scene.shift) return [];
  const length = Math.ceil(scene.box.width / 32) * scene.box.height;
  return Array.from(
    { length: scene.buffer.byteLength / 4 / length },
    (_, place) => new Bitmap(scene.box, new Int32Array(scene.buffer, place * length * 4, length)),
  );
}
