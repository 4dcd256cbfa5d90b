/** @import { Rule } from "../engine/rules.js" */
/** @import { Scene } from "../engine/scene.js" */
/** @import { Space } from "../engine/space.js" */
/** @import { DisplayOptions } from "./palette.js" */

import { reducedMotion } from "../../shared/theme.js";
import { isHexagonal } from "../engine/rules.js";
import { PLANE } from "../engine/space.js";
import { clamp, overlap } from "../geometry.js";
import { Camera, limitsOf } from "./camera.js";
import { Glow } from "./glow.js";
import { HexPen } from "./hex-pen.js";
import { contextOf, Palette, sized } from "./palette.js";
import { Pen } from "./pen.js";
import { Raster } from "./raster.js";

/** Draws over the cells, and returns true while it is animating. @typedef {(pen: Pen, now: number) => unknown} Layer */

const GRID_FROM_SCALE = 5;
const GRID_OVER_GLOW = 0.6; // of its strength
const TRAIL_MILLISECONDS = 1200;

/** A canvas that shows a scene through a camera. It follows its size and the theme, and draws only after a change. */
export class Stage {
  /** @type {Scene | null} */
  scene = null;
  /** @type {Space} */
  space = PLANE;
  /** @type {DisplayOptions} */
  look = { grid: true };
  /** @type {Set<Layer>} */
  layers = new Set();
  camera = new Camera();

  #raster = new Raster();
  #glow = new Glow();
  /** Whether colours show even where a pixel stands for many cells. */
  #keepsColours = false;
  #request = 0;
  #evolvedAt = -Infinity;

  /** @param {HTMLCanvasElement} canvas Sized by CSS @param {{onCamera?: (camera: Camera) => void, onResize?: () => void}} events */
  constructor(canvas, events = {}) {
    this.canvas = canvas;
    this.events = events;
    this.context = contextOf(canvas, { alpha: false });
    this.palette = new Palette(canvas, []);
    const { width, height } = canvas.getBoundingClientRect();
    this.camera = this.camera.with({ width: width || 1, height: height || 1 });
    this.sizes = new ResizeObserver(([{ contentRect }]) => this.#resize(contentRect));
    this.sizes.observe(canvas);
    this.themes = new MutationObserver(() => this.#setColours(this.palette.colours));
    this.themes.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  }

  get edges() {
    return limitsOf(this.space);
  }

  /** The rule gives the cells their colours and their shape. @param {Rule} rule */
  setRule(rule) {
    this.#setColours(rule.colours);
    this.#keepsColours = Boolean(rule.base);
    const hexagonal = isHexagonal(rule);
    if (hexagonal === this.camera.hexagonal) return;
    this.camera = this.camera.with({ hexagonal });
    this.moveTo(this.camera);
  }

  /** @param {(string | null)[]} colours */
  #setColours(colours) {
    this.palette = new Palette(this.canvas, colours);
    this.invalidate();
  }

  /** @param {Camera} camera */
  moveTo(camera) {
    const [{ edges }, own] = [this, camera.with({ hexagonal: this.camera.hexagonal })];
    this.camera = (edges ? own.keptNear(edges) : own).keptInReach();
    this.events.onCamera?.(this.camera);
    this.invalidate();
  }

  /** @param {Scene} scene @param {boolean} evolved Whether generations have passed, which keeps trails alight */
  show(scene, evolved) {
    this.scene = scene;
    if (evolved) this.#evolvedAt = performance.now();
    this.invalidate();
  }

  invalidate() {
    this.#request ||= requestAnimationFrame((now) => {
      this.#request = 0;
      this.draw(now);
    });
  }

  destroy() {
    cancelAnimationFrame(this.#request);
    this.sizes.disconnect();
    this.themes.disconnect();
  }

  /** @param {DOMRectReadOnly} size */
  #resize({ width, height }) {
    if (!width || !height) return;
    this.moveTo(this.camera.with({ width, height }));
    this.events.onResize?.();
    this.draw(performance.now());
  }

  /** @param {number} now */
  draw(now) {
    const { context, camera, palette, edges } = this;
    const ratio = devicePixelRatio;
    sized(context, Math.round(camera.width * ratio), Math.round(camera.height * ratio));
    context.setTransform(ratio, 0, 0, ratio, 0, 0);
    context.fillStyle = palette.background;
    context.fillRect(0, 0, camera.width + 1, camera.height + 1);

    const pen = new (camera.hexagonal ? HexPen : Pen)(context, camera, palette, ratio);
    const glows = Boolean(this.look.glow) && !reducedMotion.matches;
    const trails = glows ? clamp(1.5 * (1 - (now - this.#evolvedAt) / TRAIL_MILLISECONDS), 0, 1) : 0;
    const look = { palette, age: Boolean(this.look.age), trails, keepsColours: this.#keepsColours };
    const isVisible = this.scene && this.#raster.render(this.scene, camera.box, camera.scale, look);
    if (isVisible) pen.drawCells(glows ? this.#glow.around(this.#raster, camera.scale, palette) : this.#raster);
    const ruled = this.look.grid && camera.scale >= GRID_FROM_SCALE && overlap(edges ?? camera.box, camera.box);
    if (ruled) pen.drawGrid(ruled, clamp((camera.scale - GRID_FROM_SCALE + 2) / 6, 0, glows ? GRID_OVER_GLOW : 1));
    if (edges) pen.drawEdges(edges);

    let isAnimating = trails > 0;
    for (const layer of this.layers) {
      context.save();
      if (layer(pen, now) === true) isAnimating = true;
      context.restore();
    }
    if (isAnimating) this.invalidate();
  }
}
