/** @import { Box, Cell } from "../geometry.js" */
/** @import { CellImage } from "./raster.js" */
import { encloses, grown, overlap, snapped } from "../geometry.js";
import { CORNERS, ROW_HEIGHT } from "./hexagons.js";
import { contextOf, sized } from "./palette.js";
import { Pen } from "./pen.js";

// Smaller cells than this are drawn as slanted squares, unless the window is so small that they are few to trace.
const HEXAGONS_FROM_SCALE = 7;
const FEW_CELLS = 20_000;
const SMALLEST_HEXAGON = 2.5;

/** How far a hexagon's tip reaches past its shoulders, in widths of a cell. */
const TIP = ROW_HEIGHT / 3;

/** To work in: one as large as the window, and one for a row. */
const [layer, strip] = [0, 1].map(() => contextOf(document.createElement("canvas")));

/** A pen for a board of hexagons. */
export class HexPen extends Pen {
  get #showsCorners() {
    const { scale, width, height } = this.camera;
    return scale >= HEXAGONS_FROM_SCALE || (scale >= SMALLEST_HEXAGON && width * height <= FEW_CELLS * scale ** 2);
  }

  /** @override @param {Iterable<Cell>} cells @param {string} colour @param {{alpha?: number, dx?: number, dy?: number}} options */
  fillCells(cells, colour, { alpha = 1, dx = 0, dy = 0 } = {}) {
    Object.assign(this.context, { fillStyle: colour, globalAlpha: alpha });
    for (const [x, y] of cells) this.#fillCell(x + dx, y + dy);
    this.context.globalAlpha = 1;
  }

  /** @param {number} x @param {number} y */
  #fillCell(x, y) {
    const { context, camera } = this;
    const { scale } = camera;
    const [left, top] = camera.toScreen(x + 0.5, y + 0.5);
    if (left < -scale || top < -scale || left > camera.width + scale || top > camera.height + scale) return;
    const size = Math.max(scale, 1);
    if (!this.#showsCorners) return context.fillRect(left - size / 2, top - size / 2, size, size);
    context.beginPath();
    for (const corner of CORNERS) context.lineTo(left + corner[0] * scale, top + corner[1] * scale);
    context.fill();
  }

  /**
   * A path for each hexagon would be slow. So each row is stretched into bricks, from its shoulders to the next row's,
   * and its upper tips are cut from more bricks and laid over that.
   * @override @param {CellImage} image
   */
  drawCells(image) {
    const { canvas, box, width, grain } = image;
    if (!this.#showsCorners || width !== box.width) return super.drawCells(image);
    const { context, camera, ratio } = this;
    const side = camera.scale * ratio;
    const tip = Math.ceil(TIP * side);
    this.#traceStrip(tip, (left) => {
      strip.moveTo(left + side / 2, 0);
      strip.lineTo(left + side, tip);
      strip.lineTo(left + 1.5 * side, 0);
    }).fill();

    sized(layer, context.canvas.width, context.canvas.height).clearRect(0, 0, layer.canvas.width, layer.canvas.height);
    context.save();
    context.resetTransform();
    context.imageSmoothingEnabled = layer.imageSmoothingEnabled = false;
    for (const { y, left, stripLeft, top, height } of this.#rows(box)) {
      const [from, across] = [(y - box.y) * grain, width * grain];
      context.drawImage(canvas, 0, from, across, grain, left, top, width * side, height);
      layer.globalCompositeOperation = "source-over";
      layer.drawImage(canvas, 0, from, across, 1, left, top - tip, width * side, tip);
      layer.globalCompositeOperation = "destination-out";
      layer.drawImage(strip.canvas, stripLeft, top - tip);
    }
    context.drawImage(layer.canvas, 0, 0);
    context.restore();
  }

  /** Where each row of a box lies, in device pixels: from its shoulders to the next row's. @param {Box} box */
  *#rows(box) {
    const { camera, ratio } = this;
    const side = camera.scale * ratio;
    /** @param {number} y */
    const shoulders = (y) => Math.round(camera.toScreen(box.x, y + 0.5)[1] * ratio - TIP * side);
    for (let y = box.y; y < box.y + box.height; y++) {
      const [left, top] = [camera.toScreen(box.x, y + 0.5)[0] * ratio, shoulders(y)];
      yield { y, left, stripLeft: Math.round((left % side) - 2 * side), top, height: shoulders(y + 1) - top };
    }
  }

  /** Start a path on the strip that repeats for each cell across the window.
   * @param {number} height @param {(left: number) => void} traceCell */
  #traceStrip(height, traceCell) {
    const side = this.camera.scale * this.ratio;
    const width = Math.ceil(this.context.canvas.width + 3 * side);
    sized(strip, width, height).clearRect(0, 0, width, height);
    strip.beginPath();
    for (let left = 0; left < width; left += side) traceCell(left);
    return strip;
  }

  /** @override @param {HTMLCanvasElement} image @param {number} width @param {number} height @param {Box} box */
  drawImage(image, width, height, box) {
    const { context, camera } = this;
    const { scale } = camera;
    context.save();
    context.transform(scale, 0, -scale / 2, scale * ROW_HEIGHT, ...camera.toScreen(box.x, box.y));
    context.drawImage(image, 0, 0, width, height, 0, 0, box.width, box.height);
    context.restore();
  }

  /** One row's lines are repeated down the window, and what spills past a board's sides is shaded over later.
   * @override @param {Box} box @param {number} strength */
  drawGrid(box, strength) {
    if (!this.#showsCorners) return;
    const { context, camera, ratio } = this;
    const side = camera.scale * ratio;
    const tip = Math.ceil(TIP * side);
    this.#traceStrip(Math.ceil(ROW_HEIGHT * side) + 2, (left) => {
      strip.moveTo(left, 1 + ROW_HEIGHT * side);
      strip.lineTo(left, 1 + tip);
      strip.lineTo(left + side / 2, 1);
      strip.lineTo(left + side, 1 + tip);
    });
    Object.assign(strip, { strokeStyle: this.palette.strongGrid, lineWidth: Math.max(ratio / 1.5, 1) }).stroke();
    context.save();
    context.resetTransform();
    context.globalAlpha = strength;
    for (const { stripLeft, top } of this.#rows(snapped(grown(box, 1)))) {
      context.drawImage(strip.canvas, stripLeft, top - tip - 1);
    }
    context.restore();
  }

  /** @override @param {Box} box */
  drawEdges(box) {
    const { context, camera, palette } = this;
    if (encloses(box, grown(camera.box, 2))) return;
    const part = this.nearWindow(box);
    context.beginPath();
    if (part) this.trace(part);
    context.rect(0, 0, camera.width, camera.height);
    context.fillStyle = palette.outside;
    context.fill("evenodd");
    this.strokeBox(box, palette.strongGrid, { width: 1 });
  }

  /** @override @param {Box} box */
  nearWindow(box) {
    return overlap(box, snapped(grown(this.camera.box, 1 + 8 / this.camera.scale)));
  }

  /** A box is a slanted block of hexagons. @override @param {Box} box */
  trace({ x, y, width, height }) {
    const { context, camera } = this;
    const [right, bottom] = [x + width, y + height];
    /** Two of a cell's corners. @param {number} column @param {number} row @param {number} first */
    const pass = (column, row, first) => {
      const [left, top] = camera.toScreen(column + 0.5, row + 0.5);
      for (const [dx, dy] of [CORNERS[first], CORNERS[(first + 1) % 6]]) {
        context.lineTo(left + dx * camera.scale, top + dy * camera.scale);
      }
    };
    if (this.#showsCorners) {
      for (let column = x; column < right; column++) pass(column, y, 5);
      for (let row = y; row < bottom; row++) pass(right - 1, row, 1);
      for (let column = right - 1; column >= x; column--) pass(column, bottom - 1, 2);
      for (let row = bottom - 1; row >= y; row--) pass(x, row, 4);
    } else {
      for (const [column, row] of [
        [x, y],
        [right, y],
        [right, bottom],
        [x, bottom],
      ]) {
        context.lineTo(...camera.toScreen(column, row));
      }
    }
    context.closePath();
  }
}
