/** Turns the visible part of a scene into an image with at most one pixel for each pixel of the window. */

/** @import { Bitmap } from "../engine/bitmap.js" */
/** @import { Planes } from "../engine/planes.js" */
/** @import { Scene } from "../engine/scene.js" */
/** @import { Box } from "../geometry.js" */
/** @import { Palette } from "./palette.js" */
import { AGE_BITS, OLDEST } from "../engine/ages.js";
import { lowestBit } from "../engine/bitmap.js";
import { spread, stateOfBit } from "../engine/planes.js";
import { contentsOf } from "../engine/scene.js";
import { clamp, overlap, snapped } from "../geometry.js";
import { contextOf } from "./palette.js";
import { shadeSquares } from "./squares.js";

/** @typedef {{palette: Palette, age: boolean, trails: number, keepsColours: boolean}} Look */
/** Squares of `grain` pixels, `width` by `height` of them, at the top left of a canvas. They cover the cells of `box`.
 * @typedef {{canvas: HTMLCanvasElement, box: Box, width: number, height: number, grain: number}} CellImage */

const WORD_SHIFT = 5;
const SIZE_STEP = 64; // so that zooming seldom needs a new image

export class Raster {
  canvas = document.createElement("canvas");
  /** The cells that the image covers. @type {Box} */
  box = { x: 0, y: 0, width: 0, height: 0 };
  /** The part of the canvas in use. */
  width = 0;
  height = 0;
  grain = 1;

  #context = contextOf(this.canvas, { alpha: false });
  #image = new ImageData(1, 1);
  #pixels = new Int32Array(this.#image.data.buffer);
  /** All that the image was made from. A cursor or a small move of the camera needs no new one. @type {unknown[]} */
  #sources = [];

  /**
   * @param {Scene} scene @param {Box} visible @param {number} scale Pixels to a cell
   * @param {Look} look
   * @returns {boolean} Whether any of the scene is visible
   */
  render(scene, visible, scale, look) {
    const part = overlap(scene.exact, visible);
    if (!part) return false;
    const shift = scene.shift || clamp(Math.ceil(-Math.log2(scale)), 0, WORD_SHIFT);
    const side = 2 ** shift;
    const within = snapped({ ...part, x: part.x - scene.box.x, y: part.y - scene.box.y }, side);
    const sources = [scene, shift, ...Object.values(within), ...Object.values(look)];
    if (sources.every((source, index) => source === this.#sources[index])) return true;
    this.#sources = sources;
    this.box = { ...within, x: within.x + scene.box.x, y: within.y + scene.box.y };
    this.#resize(within.width / side, within.height / side, look.palette.empty);

    const { cells, ages = [] } = contentsOf(scene) ?? {};
    if (!cells) this.#picture(scene, within.x / side, within.y / side, look.palette);
    else if (shift) this.#squares(cells, within, shift, look.palette);
    else if (ages.length) this.#colouredCells(cells, ages, within, look);
    else if (cells.digits.length) this.#colouredCells(cells, [], within, { ...look, age: false });
    else this.#cells(cells, within, look.palette.alive);
    if (cells && shift && look.keepsColours) this.#colouredSquares(cells, within, shift, look.palette);
    const lead = shift ? 0 : within.x & 3; // cells come in fours, and the first four may start left of the box
    this.#context.putImageData(this.#image, -lead, 0, lead, 0, this.width + 1, this.height + 1);
    return true;
  }

  /** A spare row and column of background are kept, since smooth scaling samples just past the edge.
   * @param {number} width @param {number} height @param {number} background */
  #resize(width, height, background) {
    [this.width, this.height] = [width, height];
    const needed = snapped({ x: 0, y: 0, width: width + 8, height: height + 1 }, SIZE_STEP);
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
          pixels[row * pitch + start - (within.x & ~3) + lowestBit(bits)] = colour;
        }
      }
    }
  }

  /**
   * Cells go four at a time: a word holds their states, a byte each, and another their ages.
   * @param {Planes} cells @param {Bitmap[]} ages @param {Box} within @param {Look} look
   */
  #colouredCells({ data, words, stride, digits }, ages, within, look) {
    const [pixels, pitch, end, { length }] = [this.#pixels, this.#image.width, within.x + within.width, words];
    const colours = coloursOf(look, 1 + 2 ** digits.length);
    const [ones, twos, fours, eights] = ages.map((digit) => digit.words);
    const [hasAges, trailing] = [ages.length > 0, look.trails > 0 ? -1 : 0];
    for (let row = 0; row < within.height; row++) {
      for (let start = within.x & ~31; start < end; start += 32) {
        const index = (within.y + row) * stride + (start >> 5);
        const first = row * pitch + start - (within.x & ~3);
        const filled = words[index];
        const one = hasAges ? ones[index] : -1;
        const two = hasAges ? twos[index] : -1;
        const four = hasAges ? fours[index] : -1;
        const eight = hasAges ? eights[index] : -1;
        let bits = (filled | (trailing & ~(two & four & eight))) & maskWithin(start, within.x, end);
        while (bits) {
          const bit = lowestBit(bits) & ~3;
          let states = spread(filled >> bit);
          for (let digit = index + length, place = 0; digit < data.length; digit += length) {
            states = (states + (spread(data[digit] >> bit) << place++)) | 0;
          }
          const since = hasAges
            ? spread(one >> bit) | (spread(two >> bit) << 1) | (spread(four >> bit) << 2) | (spread(eight >> bit) << 3)
            : -1;
          const at = first + bit;
          pixels[at] = colours[colourIndex(states, since)];
          pixels[at + 1] = colours[colourIndex(states >> 8, since >> 8)];
          pixels[at + 2] = colours[colourIndex(states >> 16, since >> 16)];
          pixels[at + 3] = colours[colourIndex(states >> 24, since >> 24)];
          bits &= ~(15 << bit);
        }
      }
      pixels[row * pitch + (within.x & 3) + within.width] = look.palette.empty;
    }
  }

  /** @param {Bitmap} cells @param {Box} within @param {number} shift @param {Palette} palette */
  #squares(cells, within, shift, palette) {
    const side = 1 << shift;
    const shades = Int32Array.from(
      { length: side + 1 },
      (_, used) => palette.byDensity[Math.ceil(255 * (used / side) ** 2)],
    );
    shadeSquares(cells, within, shift, shades, this.#pixels, this.#image.width);
  }

  /** Over what has been drawn, each square takes the colour of its first cell in a state above 1.
   * @param {Planes} cells @param {Box} within @param {number} shift @param {Palette} palette */
  #colouredSquares({ data, words, stride, box }, within, shift, { byState }) {
    const [pixels, pitch, end, side] = [this.#pixels, this.#image.width, within.x + within.width, 1 << shift];
    const [square, { length }] = [-1 >>> (32 - side), words];
    for (let row = 0; row < this.height; row++) {
      const top = within.y + row * side;
      const bottom = Math.min(top + side, box.height);
      for (let start = within.x & ~31; start < end; start += 32) {
        for (let y = top, open = maskWithin(start, within.x, end); y < bottom && open; y++) {
          const index = y * stride + (start >> 5);
          let bits = 0;
          for (let digit = index + length; digit < data.length; digit += length) bits |= data[digit];
          for (bits &= open; bits; bits &= open) {
            const bit = lowestBit(bits);
            pixels[row * pitch + ((start + bit - within.x) >> shift)] = byState[stateOfBit(data, length, index, bit)];
            open &= ~(square << (bit & -side));
          }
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

/** From the lowest byte of each. @param {number} state @param {number} since */
function colourIndex(state, since) {
  return ((state & 255) << AGE_BITS) | (since & OLDEST);
}

/** The pixel for each state, and within that for each time since the cell changed. @param {Look} look @param {number} states */
function coloursOf({ palette, age, trails }, states) {
  const colours = new Int32Array(states << AGE_BITS).fill(palette.alive);
  colours.set(palette.trails(trails));
  for (let state = 1; state < states; state++) {
    const [own, start] = [palette.byState[state], state << AGE_BITS];
    if (own) colours.fill(own, start, start + OLDEST + 1);
    else if (age) colours.set(palette.byAge, start);
  }
  return colours;
}

/** The bits of the word at column `start` that lie from `first` to before `end`.
 * @param {number} start @param {number} first @param {number} end */
function maskWithin(start, first, end) {
  return (-1 << Math.max(first - start, 0)) & (-1 >>> Math.max(start + 32 - end, 0));
}
