/** @import { Drawing } from "../drawing.js" */
/** @import { Box, Cell } from "../geometry.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Palette } from "./palette.js" */
import { byState } from "../drawing.js";
import { grown, overlap } from "../geometry.js";

/** Draws on the board in cells' coordinates. `context` is there for anything else, and counts in CSS pixels. */
export class Pen {
  /** @param {CanvasRenderingContext2D} context @param {Camera} camera @param {Palette} palette @param {number} ratio */
  constructor(context, camera, palette, ratio) {
    this.context = context;
    this.camera = camera;
    this.palette = palette;
    /** Device pixels to a CSS pixel. */
    this.ratio = ratio;
  }

  /** The nearest edge of a device pixel, so that shapes stay sharp. @param {number} position */
  snap(position) {
    return Math.round(position * this.ratio) / this.ratio;
  }

  /** Where a box is on the screen; never too small to see. @param {Box} box @returns {[number, number, number, number]} */
  rectangle({ x, y, width, height }) {
    const [left, top] = this.camera.toScreen(x, y).map((position) => this.snap(position));
    const [right, bottom] = this.camera.toScreen(x + width, y + height).map((position) => this.snap(position));
    return [left, top, Math.max(right - left, 1), Math.max(bottom - top, 1)];
  }

  /** @param {Iterable<Cell>} cells @param {string} colour @param {{alpha?: number, dx?: number, dy?: number}} options */
  fillCells(cells, colour, { alpha = 1, dx = 0, dy = 0 } = {}) {
    const { context, camera } = this;
    const { scale } = camera;
    const [originLeft, originTop] = camera.toScreen(dx, dy);
    Object.assign(context, { fillStyle: colour, globalAlpha: alpha });
    for (const [x, y] of cells) {
      const left = originLeft + x * scale;
      const top = originTop + y * scale;
      if (left < -scale || top < -scale || left > camera.width || top > camera.height) continue;
      const width = Math.max(this.snap(left + scale) - this.snap(left), 1);
      context.fillRect(this.snap(left), this.snap(top), width, Math.max(this.snap(top + scale) - this.snap(top), 1));
    }
    context.globalAlpha = 1;
  }

  /** @param {Drawing} drawing @param {(state: number) => string} [colourOf] @param {Parameters<Pen["fillCells"]>[2]} [options] */
  fillDrawing(drawing, colourOf = (state) => this.palette.ofState(state), options = {}) {
    for (const [state, cells] of byState(drawing)) this.fillCells(cells, colourOf(state), options);
  }

  /** @param {Box} box @param {string} colour */
  fillBox(box, colour, alpha = 1) {
    const part = this.#nearWindow(box);
    if (!part) return;
    Object.assign(this.context, { fillStyle: colour, globalAlpha: alpha });
    this.context.fillRect(...this.rectangle(part));
    this.context.globalAlpha = 1;
  }

  /** @param {Box} box @param {string} colour @param {{dashed?: boolean, width?: number}} options */
  strokeBox(box, colour, { dashed = false, width = 2 } = {}) {
    const part = this.#nearWindow(box);
    if (!part) return;
    Object.assign(this.context, { strokeStyle: colour, lineWidth: width });
    this.context.setLineDash(dashed ? [6, 4] : []);
    this.context.strokeRect(...this.rectangle(part));
    this.context.setLineDash([]);
  }

  /** A canvas counts in single precision, and would dash a line of a billion pixels in full. @param {Box} box */
  #nearWindow(box) {
    return overlap(box, grown(this.camera.box, 8 / this.camera.scale));
  }
}
