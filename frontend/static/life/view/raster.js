/** Turns the visible part of a scene into an image with at most one pixel for each pixel of the window. */

/** @import { Bitmap } from "../engine/bitmap.js" */
/** @import { Planes } from "../engine/planes.js" */
/** @import { Scene } from "../engine/scene.js" */
/** @import { Box, Cell } from "../geometry.js" */
/** @import { Palette } from "./palette.js" */
import { bitCount, lowestBit } from "../engine/bitmap.js";
import { contentsOf } from "../engine/scene.js";
import { clamp, overlap, snapped } from "../geometry.js";
import { contextOf } from "./palette.js";

const WORD_SHIFT = 5;
const SIZE_STEP = 64; // so that zooming seldom needs a new image

export class Raster {
  canvas = document.createElement("canvas");
  /** The cells that the image covers. @type {Box} */
  box = { x: 0, y: 0, width: 0, height: 0 };
  /** The part of the canvas in use. */
  width = 0;
  height = 0;

  #context = contextOf(this.canvas, { alpha: false });
  #image = new ImageData(1, 1);
  #pixels = new Int32Array(this.#image.data.buffer);

  /**
   * @param {Scene} scene @param {Box} visible @param {number} scale Pixels to a cell
   * @param {{palette: Palette, age: boolean, trails: number}} look
   * @returns {boolean} Whether any of the scene is visible
   */
  render(scene, visible, scale, look) {
    const part = overlap(scene.exact, visible);
    if (!part) return false;
    const shift = scene.shift || clamp(Math.ceil(-Math.log2(scale)), 0, WORD_SHIFT);
    const side = 2 ** shift;
    const within = snapped({ ...part, x: part.x - scene.box.x, y: part.y - scene.box.y }, side);
    this.box = { ...within, x: within.x + scene.box.x, y: within.y + scene.box.y };
    this.#resize(within.width / side, within.height / side, look.palette.empty);

    const { cells, ages = [] } = contentsOf(scene) ?? {};
    if (!cells) this.#picture(scene, within.x / side, within.y / side, look.palette);
    else if (shift) this.#squares(cells, within, shift, look.palette);
    else if (ages.length) this.#agedCells(cells, ages, within, look);
    else this.#cells(cells, within, look.palette.alive);
    if (cells?.digits.length && !shift) this.#states(cells, within, look.palette);
    this.#context.putImageData(this.#image, 0, 0, 0, 0, this.width + 1, this.height + 1);
    return true;
  }

  /** The cells of an image that has a pixel for each, by their CSS colour. @param {number} background Left out */
  byColour(background) {
    const [pixels, pitch, { x, y }] = [this.#pixels, this.#image.width, this.box];
    /** @type {Map<number, Cell[]>} */
    const groups = new Map();
    for (let row = 0; row < this.height; row++) {
      for (let column = 0; column < this.width; column++) {
        const pixel = pixels[row * pitch + column];
        if (pixel === background) continue;
        if (!groups.has(pixel)) groups.set(pixel, []);
        groups.get(pixel)?.push([x + column, y + row]);
      }
    }
    return new Map(
      [...groups].map(([pixel, cells]) => [`rgb(${pixel & 255} ${(pixel >> 8) & 255} ${(pixel >> 16) & 255})`, cells]),
    );
  }

  /** A spare row and column of background are kept, since smooth scaling samples just past the edge.
   * @param {number} width @param {number} height @param {number} background */
  #resize(width, height, background) {
    [this.width, this.height] = [width, height];
    const needed = snapped({ x: 0, y: 0, width: width + 1, height: height + 1 }, SIZE_STEP);
    if (needed.width !== this.#image.width || needed.height !== this.#image.height) {
      [this.canvas.width, this.canvas.height] = [needed.width, needed.height];
      this.#image = new ImageData(needed.width, needed.height);
      this.#pixels = new Int32Array(this.#image.data.buffer);
    }
    this.#pixels.fill(background);
  }

  /** @param {Bitmap} cells @param {Box} within @param {number} colour */
  #cells({ words, stride }, within, colour) {
    const [pixels, pitch, end] = [this.#pixels, this.#image.width, within.x + within.width];
    for (let row = 0; row < within.height; row++) {
      for (let start = within.x & ~31; start < end; start += 32) {
        const index = (within.y + row) * stride + (start >> 5);
        for (let bits = words[index] & maskWithin(start, within.x, end); bits; bits &= bits - 1) {
          pixels[row * pitch + start - within.x + lowestBit(bits)] = colour;
        }
      }
    }
  }

  /** @param {Bitmap} cells @param {Bitmap[]} ages @param {Box} within @param {Parameters<Raster["render"]>[3]} look */
  #agedCells({ words, stride }, ages, within, { palette, age, trails }) {
    const [pixels, pitch, end] = [this.#pixels, this.#image.width, within.x + within.width];
    const [ones, twos, fours, eights] = ages.map((digit) => digit.words);
    const living = age ? palette.byAge : palette.byAge.map(() => palette.alive);
    const fading = palette.trails(trails);
    for (let row = 0; row < within.height; row++) {
      for (let start = within.x & ~31; start < end; start += 32) {
        const index = (within.y + row) * stride + (start >> 5);
        const recent = trails ? ~(twos[index] & fours[index] & eights[index]) : 0;
        for (let bits = (words[index] | recent) & maskWithin(start, within.x, end); bits; bits &= bits - 1) {
          const bit = lowestBit(bits);
          const since =
            ((ones[index] >> bit) & 1) |
            (((twos[index] >> bit) & 1) << 1) |
            (((fours[index] >> bit) & 1) << 2) |
            (((eights[index] >> bit) & 1) << 3);
          pixels[row * pitch + start - within.x + bit] = (words[index] >> bit) & 1 ? living[since] : fading[since];
        }
      }
    }
  }

  /** Colours the cells in states above 1, over what has been drawn. @param {Planes} cells @param {Box} within @param {Palette} palette */
  #states({ data, words, stride }, within, { byState }) {
    const [pixels, pitch, end, { length }] = [this.#pixels, this.#image.width, within.x + within.width, words];
    for (let row = 0; row < within.height; row++) {
      for (let start = within.x & ~31; start < end; start += 32) {
        const first = length + (within.y + row) * stride + (start >> 5);
        let bits = 0;
        for (let digit = first; digit < data.length; digit += length) bits |= data[digit];
        for (bits &= maskWithin(start, within.x, end); bits; bits &= bits - 1) {
          const bit = lowestBit(bits);
          let state = 1;
          for (let digit = first, place = 0; digit < data.length; digit += length) {
            state += ((data[digit] >> bit) & 1) << place++;
          }
          if (byState[state]) pixels[row * pitch + start - within.x + bit] = byState[state];
        }
      }
    }
  }

  /**
   * Several cells to a pixel. A square's rows are ORed together, and it is shaded by how many of its columns are in
   * use: one operation for 32 cells, and no live cell goes unseen.
   * @param {Bitmap} cells @param {Box} within @param {number} shift @param {Palette} palette
   */
  #squares({ words, stride, box }, within, shift, palette) {
    const [pixels, pitch, end, side] = [this.#pixels, this.#image.width, within.x + within.width, 1 << shift];
    const square = -1 >>> (32 - side);
    const shades = Int32Array.from(
      { length: side + 1 },
      (_, used) => palette.byDensity[Math.ceil(255 * (used / side) ** 2)],
    );
    for (let row = 0; row < this.height; row++) {
      const top = within.y + row * side;
      const bottom = Math.min(top + side, box.height);
      for (let start = within.x & ~31; start < end; start += 32) {
        let bits = 0;
        for (let y = top; y < bottom; y++) bits |= words[y * stride + (start >> 5)];
        bits &= maskWithin(start, within.x, end);
        while (bits) {
          const bit = lowestBit(bits) & -side;
          pixels[row * pitch + ((start + bit - within.x) >> shift)] = shades[bitCount(bits & (square << bit))];
          bits &= ~(square << bit);
        }
      }
    }
  }

  /** @param {Scene} scene @param {number} left @param {number} top @param {Palette} palette */
  #picture({ buffer, box, shift }, left, top, { byDensity }) {
    const [pixels, pitch] = [this.#pixels, this.#image.width];
    const [densities, columns] = [new Uint8Array(buffer), box.width / 2 ** shift];
    for (let row = 0; row < this.height; row++) {
      for (let column = 0; column < this.width; column++) {
        pixels[row * pitch + column] = byDensity[densities[(top + row) * columns + left + column]];
      }
    }
  }
}

/** The bits of the word at column `start` that lie from `first` to before `end`.
 * @param {number} start @param {number} first @param {number} end */
function maskWithin(start, first, end) {
  return (-1 << Math.max(first - start, 0)) & (-1 >>> Math.max(start + 32 - end, 0));
}
