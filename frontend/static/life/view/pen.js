/** @import { Drawing } from "../drawing.js" */
/** @import { Box, Cell } from "../geometry.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Palette } from "./palette.js" */
/** @import { CellImage } from "./raster.js" */
import { byState } from "../drawing.js";
import { clamp, grown, overlap, snapped } from "../geometry.js";

const SHARP_FROM_PIXELS = 2.5; // below this, squares of unequal size would show as stripes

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
    const part = this.nearWindow(box);
    if (!part) return;
    Object.assign(this.context, { fillStyle: colour, globalAlpha: alpha });
    this.context.beginPath();
    this.trace(part);
    this.context.fill();
    this.context.globalAlpha = 1;
  }

  /** @param {Box} box @param {string} colour @param {{dashed?: boolean, width?: number}} options */
  strokeBox(box, colour, { dashed = false, width = 2 } = {}) {
    const part = this.nearWindow(box);
    if (!part) return;
    Object.assign(this.context, { strokeStyle: colour, lineWidth: width });
    this.context.setLineDash(dashed ? [6, 4] : []);
    this.context.beginPath();
    this.trace(part);
    this.context.stroke();
    this.context.setLineDash([]);
  }

  /** @param {CellImage} image */
  drawCells({ canvas, box, width, height, grain }) {
    const pixelsToSquare = (this.rectangle(box)[2] * this.ratio) / width;
    this.context.imageSmoothingEnabled = pixelsToSquare < SHARP_FROM_PIXELS && !Number.isInteger(pixelsToSquare);
    this.drawImage(canvas, width * grain, height * grain, box);
  }

  /** Stretch the top left of an image over a box.
   * @param {HTMLCanvasElement} image @param {number} width @param {number} height @param {Box} box */
  drawImage(image, width, height, box) {
    this.context.drawImage(image, 0, 0, width, height, ...this.rectangle(box));
  }

  /** Every tenth line is stronger, to count by. @param {Box} box @param {number} strength */
  drawGrid(box, strength) {
    const { context, camera, ratio } = this;
    const lines = snapped(box);
    const [left, top, width, height] = this.rectangle(lines);
    const thickness = Math.max(Math.floor(ratio / 1.5), 1) / ratio;
    const { grid, strongGrid } = this.palette;
    context.globalAlpha = strength;
    for (let x = lines.x; x <= lines.x + lines.width; x++) {
      context.fillStyle = x % 10 ? grid : strongGrid;
      context.fillRect(this.snap(camera.toScreen(x, 0)[0]), top, thickness, height);
    }
    for (let y = lines.y; y <= lines.y + lines.height; y++) {
      context.fillStyle = y % 10 ? grid : strongGrid;
      context.fillRect(left, this.snap(camera.toScreen(0, y)[1]), width, thickness);
    }
    context.globalAlpha = 1;
  }

  /** Shade what lies beyond a board. @param {Box} box */
  drawEdges(box) {
    const { context, camera } = this;
    const [x, y, across, down] = this.rectangle(this.nearWindow(box) ?? box);
    const [left, right] = [x, x + across].map((position) => clamp(position, 0, camera.width));
    const [top, bottom] = [y, y + down].map((position) => clamp(position, 0, camera.height));
    context.fillStyle = this.palette.outside;
    context.fillRect(0, 0, camera.width, top);
    context.fillRect(0, bottom, camera.width, camera.height - bottom);
    context.fillRect(0, top, left, bottom - top);
    context.fillRect(right, top, camera.width - right, bottom - top);
    this.strokeBox(grown(box, 0.5 / camera.scale), this.palette.strongGrid, { width: 1 });
  }

  /** Add a box's outline to the context's path. @param {Box} box */
  trace(box) {
    this.context.rect(...this.rectangle(box));
  }

  /** A canvas counts in single precision, and would dash a line of a billion pixels in full. @param {Box} box */
  nearWindow(box) {
    return overlap(box, grown(this.camera.box, 8 / this.camera.scale));
  }
}
