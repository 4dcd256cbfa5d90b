/** The board's colours, from the theme's CSS variables and the rule. */

import { OLDEST } from "../engine/ages.js";

/** @typedef {Uint8ClampedArray} Rgba */
/** @typedef {{age?: boolean, glow?: boolean, grid?: boolean}} DisplayOptions */

const FAINTEST_DENSITY = 0.5; // a lone glider in a far view must still show
const BRIGHTEST_TRAIL = 0.45;
const GRAY = Uint8ClampedArray.of(128, 128, 128, 255);

const sampler = contextOf(document.createElement("canvas"), { willReadFrequently: true });

export class Palette {
  /** @param {Element} element @param {(string | null)[]} colours The rule's, by state. Null is the theme's own */
  constructor(element, colours) {
    this.colours = colours;
    const style = getComputedStyle(element);
    /** Any of the theme's colours, such as "--accent". @param {string} name */
    this.colour = (name) => style.getPropertyValue(name).trim();
    this.background = colours[0] ?? this.colour("--board-bg");
    this.cell = colours[1] ?? this.colour("--cell");
    this.grid = this.colour("--grid");
    this.accent = this.colour("--accent");

    const [empty, young, old] = [this.background, this.cell, colours[1] ?? this.colour("--cell-old")].map(rgba);
    this.isDark = empty[1] < young[1];
    this.outside = cssMix(empty, rgba(this.grid), 0.6);
    this.strongGrid = cssMix(rgba(this.grid), GRAY, 0.13);
    this.empty = pixel(empty, empty, 0);
    this.alive = pixel(young, young, 0);
    /** The pixel of each state that has a colour of its own, and else 0. */
    this.byState = Int32Array.from({ length: 256 }, (_, state) => {
      const own = colours[state];
      return own ? pixel(empty, rgba(own), 1) : 0;
    });
    this.byAge = Int32Array.from({ length: OLDEST + 1 }, (_, age) => pixel(young, old, age / OLDEST));
    this.byDensity = Int32Array.from({ length: 256 }, (_, density) =>
      pixel(empty, young, density && FAINTEST_DENSITY + (1 - FAINTEST_DENSITY) * Math.cbrt(density / 255)),
    );
    /** Pixels by the time since a cell died. @param {number} strength From 0 to 1 */
    this.trails = (strength) =>
      Int32Array.from({ length: OLDEST + 1 }, (_, since) =>
        pixel(empty, young, strength * BRIGHTEST_TRAIL * (1 - since / OLDEST) ** 3),
      );
  }

  /** @param {number} state */
  ofState(state) {
    return state ? (this.colours[state] ?? this.cell) : this.background;
  }
}

/** @param {Rgba} from @param {Rgba} to @param {number} part */
function mix(from, to, part) {
  return from.map((channel, index) => channel + (to[index] - channel) * part);
}

/** @param {Rgba} from @param {Rgba} to @param {number} part */
function cssMix(from, to, part) {
  return `rgb(${mix(from, to, part).subarray(0, 3).join(" ")})`;
}

/** An opaque mix of two colours, as a word of ImageData. @param {Rgba} from @param {Rgba} to @param {number} part */
function pixel(from, to, part) {
  const [red, green, blue] = mix(from, to, part);
  return red | (green << 8) | (blue << 16) | (255 << 24);
}

/** @param {string} colour In any notation that CSS knows */
function rgba(colour) {
  sampler.clearRect(0, 0, 1, 1);
  sampler.fillStyle = colour;
  sampler.fillRect(0, 0, 1, 1);
  return sampler.getImageData(0, 0, 1, 1).data;
}

/** @param {HTMLCanvasElement} canvas @param {CanvasRenderingContext2DSettings} [settings] */
export function contextOf(canvas, settings) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", settings));
}

/** Setting a canvas's size throws away its pixels, so it is set only if it differs.
 * @param {CanvasRenderingContext2D} context @param {number} width @param {number} height */
export function sized(context, width, height) {
  const { canvas } = context;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  return context;
}
