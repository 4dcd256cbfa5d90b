/** @import { Box, Cell } from "../geometry.js" */
import { clamp } from "../geometry.js";

export const MAX_SCALE = 96;
export const MIN_SCALE = 2 ** -36;
/** The part of the plane that a room can show and edit. @type {Box} */
export const REACH = { x: -(2 ** 50), y: -(2 ** 50), width: 2 ** 51, height: 2 ** 51 };

/** What a window shows. A value: every change makes a new one. Points on the screen are in CSS pixels. */
export class Camera {
  /** @param {{x?: number, y?: number, scale?: number, width?: number, height?: number}} fields */
  constructor({ x = 0, y = 0, scale = 12, width = 1, height = 1 } = {}) {
    /** The place in the middle of the window, in cells. */
    this.x = x;
    this.y = y;
    /** Pixels to a cell. */
    this.scale = clamp(scale, MIN_SCALE, MAX_SCALE);
    this.width = width;
    this.height = height;
  }

  /** @param {ConstructorParameters<typeof Camera>[0]} changes */
  with(changes) {
    return new Camera({ ...this, ...changes });
  }

  /** The visible cells, with fractions. @returns {Box} */
  get box() {
    const [x, y] = this.toBoard(0, 0);
    return { x, y, width: this.width / this.scale, height: this.height / this.scale };
  }

  /** @param {number} left @param {number} top @returns {[number, number]} */
  toBoard(left, top) {
    return [this.x + (left - this.width / 2) / this.scale, this.y + (top - this.height / 2) / this.scale];
  }

  /** @param {number} x @param {number} y @returns {[number, number]} */
  toScreen(x, y) {
    return [(x - this.x) * this.scale + this.width / 2, (y - this.y) * this.scale + this.height / 2];
  }

  /** @param {number} left @param {number} top @returns {Cell} */
  cellAt(left, top) {
    const [x, y] = this.toBoard(left, top);
    return [Math.floor(x), Math.floor(y)];
  }

  /** As if the board were dragged by this many pixels. @param {number} right @param {number} down */
  panned(right, down) {
    return this.with({ x: this.x - right / this.scale, y: this.y - down / this.scale });
  }

  /** The place under this point stays where it is. @param {number} factor */
  zoomed(factor, left = this.width / 2, top = this.height / 2) {
    const closer = this.with({ scale: this.scale * factor });
    const [nowLeft, nowTop] = closer.toScreen(...this.toBoard(left, top));
    return closer.panned(left - nowLeft, top - nowTop);
  }

  /** @param {Box} box @param {{fill?: number, maxScale?: number}} options `fill` is the part of the window to use */
  fitted(box, { fill = 1, maxScale = MAX_SCALE } = {}) {
    const scale = Math.min(fill * Math.min(this.width / box.width, this.height / box.height), maxScale);
    return this.with({ x: box.x + box.width / 2, y: box.y + box.height / 2, scale });
  }

  /** With a window to spare, since more than is visible is asked for. */
  keptInReach() {
    const far = -REACH.x - Math.max(this.width, this.height) / this.scale - 256;
    return this.with({ x: clamp(this.x, -far, far), y: clamp(this.y, -far, far) });
  }

  /** So that a finite board cannot be lost from sight. @param {Box} box */
  keptNear(box) {
    const scale = Math.max(this.scale, this.fitted(box, { fill: 0.4, maxScale: 4 }).scale);
    return this.with({
      x: clamp(this.x, box.x, box.x + box.width),
      y: clamp(this.y, box.y, box.y + box.height),
      scale,
    });
  }
}
