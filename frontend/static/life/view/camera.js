/** @import { Space } from "../engine/space.js" */
/** @import { Box, Cell } from "../geometry.js" */
import { spanning } from "../engine/space.js";
import { clamp } from "../geometry.js";
import { cellOf, ROW_HEIGHT } from "./hexagons.js";

export const MAX_SCALE = 96;
export const MIN_SCALE = 2 ** -36;
/** The part of the plane that a room can show and edit. @type {Box} */
export const REACH = { x: -(2 ** 50), y: -(2 ** 50), width: 2 ** 51, height: 2 ** 51 };

/** A board's box, with an endless side as long as can be reached. Null for the plane. @param {Space} space */
export function limitsOf(space) {
  return space.topology === "infinite" ? null : spanning(space, REACH);
}

/** What a window shows. A value: every change makes a new one. Points on the screen are in CSS pixels. */
export class Camera {
  /** @param {{x?: number, y?: number, scale?: number, width?: number, height?: number, hexagonal?: boolean}} fields */
  constructor({ x = 0, y = 0, scale = 12, width = 1, height = 1, hexagonal = false } = {}) {
    /** The place in the middle of the window, in cells. */
    this.x = x;
    this.y = y;
    /** Pixels to a cell. */
    this.scale = clamp(scale, MIN_SCALE, MAX_SCALE);
    this.width = width;
    this.height = height;
    this.hexagonal = hexagonal;
  }

  /** How far left of the one above it each row lies, in widths of a cell. */
  get #slant() {
    return this.hexagonal ? 0.5 : 0;
  }

  get #rowHeight() {
    return this.hexagonal ? ROW_HEIGHT : 1;
  }

  /** @param {ConstructorParameters<typeof Camera>[0]} changes */
  with(changes) {
    return new Camera({ ...this, ...changes });
  }

  /** The box round the visible cells, with fractions. @returns {Box} */
  get box() {
    const [x, y] = this.toBoard(0, 0);
    const height = this.height / this.scale / this.#rowHeight;
    return { x, y, width: this.width / this.scale + height * this.#slant, height };
  }

  /** @param {number} left @param {number} top @returns {[number, number]} */
  toBoard(left, top) {
    const down = (top - this.height / 2) / this.scale / this.#rowHeight;
    return [this.x + (left - this.width / 2) / this.scale + down * this.#slant, this.y + down];
  }

  /** @param {number} x @param {number} y @returns {[number, number]} */
  toScreen(x, y) {
    const [across, down] = [x - this.x - (y - this.y) * this.#slant, (y - this.y) * this.#rowHeight];
    return [across * this.scale + this.width / 2, down * this.scale + this.height / 2];
  }

  /** @param {number} left @param {number} top @returns {Cell} */
  cellAt(left, top) {
    return cellOf(this.toBoard(left, top), this.hexagonal);
  }

  /** As if the board were dragged by this many pixels. @param {number} right @param {number} down */
  panned(right, down) {
    const [x, y] = this.toBoard(this.width / 2 - right, this.height / 2 - down);
    return this.with({ x, y });
  }

  /** The place under this point stays where it is. @param {number} factor */
  zoomed(factor, left = this.width / 2, top = this.height / 2) {
    const closer = this.with({ scale: this.scale * factor });
    const [nowLeft, nowTop] = closer.toScreen(...this.toBoard(left, top));
    return closer.panned(left - nowLeft, top - nowTop);
  }

  /** @param {Box} box @param {{fill?: number, maxScale?: number}} options `fill` is the part of the window to use */
  fitted(box, { fill = 1, maxScale = MAX_SCALE } = {}) {
    const [width, height] = [box.width + box.height * this.#slant, box.height * this.#rowHeight];
    const scale = Math.min(fill * Math.min(this.width / width, this.height / height), maxScale);
    return this.with({ x: box.x + box.width / 2, y: box.y + box.height / 2, scale });
  }

  /** The least scale at which a box fills the window. @param {Box} box */
  scaleToCover(box) {
    const { width, height } = this.with({ scale: 1 }).box;
    return Math.max(width / box.width, height / box.height);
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
