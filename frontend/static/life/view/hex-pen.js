/** @import { Box, Cell } from "../geometry.js" */
/** @import { Raster } from "./raster.js" */
import { encloses, grown, overlap, snapped } from "../geometry.js";
import { CORNERS, ROW_HEIGHT } from "./hexagons.js";
import { contextOf } from "./palette.js";
import { Pen } from "./pen.js";

// Smaller cells than this are drawn as slanted squares, unless the window is so small that they are few to trace.
const HEXAGONS_FROM_SCALE = 7;
const FEW_CELLS = 20_000;
const SMALLEST_HEXAGON = 2.5;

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

  /** @override @param {Raster} raster */
  drawCells(raster) {
    if (!this.#showsCorners || raster.width !== raster.box.width) return super.drawCells(raster);
    for (const [colour, cells] of raster.byColour(this.palette.empty)) this.fillCells(cells, colour);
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

  /** One tile, two rows high, is repeated over the window, and what spills past a board's edge is shaded over later.
   * @override @param {Box} _box @param {number} strength */
  drawGrid(_box, strength) {
    if (!this.#showsCorners) return;
    const { context, camera, ratio } = this;
    const [across, down] = [camera.scale, 2 * ROW_HEIGHT * camera.scale];
    const [width, height] = [Math.round(across * ratio), Math.round(down * ratio)];
    const tile = contextOf(Object.assign(document.createElement("canvas"), { width, height }));
    tile.beginPath();
    for (const [x, y] of [
      [0, 0],
      [1, 0],
      [0.5, 1],
      [0, 2],
      [1, 2],
    ]) {
      for (const [index, [dx, dy]] of [...CORNERS, CORNERS[0]].entries()) {
        tile[index ? "lineTo" : "moveTo"]((x + dx) * width, ((y + dy / ROW_HEIGHT) * height) / 2);
      }
    }
    Object.assign(tile, { strokeStyle: this.palette.strongGrid, lineWidth: Math.max(ratio / 1.5, 1) });
    tile.stroke();
    const pattern = context.createPattern(tile.canvas, "repeat");
    const [left, top] = camera.toScreen(Math.floor(camera.x) + 0.5, Math.floor(camera.y) + 0.5);
    pattern?.setTransform({ a: across / width, d: down / height, e: left, f: top });
    Object.assign(context, { fillStyle: pattern, globalAlpha: strength, imageSmoothingEnabled: true });
    context.fillRect(0, 0, camera.width, camera.height);
    context.globalAlpha = 1;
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
