/** @import { Scene } from "../engine/scene.js" */
/** @import { Box } from "../geometry.js" */
/** @import { DisplayOptions } from "./palette.js" */

import { reducedMotion } from "../../shared/theme.js";
import { clamp, grown, overlap, snapped } from "../geometry.js";
import { Camera } from "./camera.js";
import { contextOf, Palette } from "./palette.js";
import { Pen } from "./pen.js";
import { Raster } from "./raster.js";

/** Draws over the cells, and returns true while it is animating. @typedef {(pen: Pen, now: number) => unknown} Layer */

const GRID_FROM_SCALE = 5;
const SHARP_FROM_PIXELS = 2.5; // below this, squares of unequal size would show as stripes
const HALO_PIXELS = 6;
const TRAIL_MILLISECONDS = 1200;

/** A canvas that shows a scene through a camera. It follows its size and the theme, and draws only after a change. */
export class Stage {
  /** @type {Scene | null} */
  scene = null;
  /** The board's extent, or null for the plane. @type {Box | null} */
  edges = null;
  /** @type {DisplayOptions} */
  look = { grid: true };
  /** @type {Set<Layer>} */
  layers = new Set();
  camera = new Camera();

  #raster = new Raster();
  #halo = contextOf(document.createElement("canvas"), { alpha: false });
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
    this.themes = new MutationObserver(() => this.setColours(this.palette.colours));
    this.themes.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  }

  /** @param {(string | null)[]} colours The rule's */
  setColours(colours) {
    this.palette = new Palette(this.canvas, colours);
    this.invalidate();
  }

  /** @param {Camera} camera */
  moveTo(camera) {
    this.camera = this.edges ? camera.keptNear(this.edges) : camera.keptInReach();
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
    const { canvas, context, camera, palette } = this;
    const ratio = devicePixelRatio;
    const [width, height] = [Math.round(camera.width * ratio), Math.round(camera.height * ratio)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.setTransform(ratio, 0, 0, ratio, 0, 0);
    context.fillStyle = palette.background;
    context.fillRect(0, 0, camera.width + 1, camera.height + 1);

    const pen = new Pen(context, camera, palette, ratio);
    const glows = Boolean(this.look.glow) && !reducedMotion.matches;
    const trails = glows ? clamp(1.5 * (1 - (now - this.#evolvedAt) / TRAIL_MILLISECONDS), 0, 1) : 0;
    const look = { palette, age: Boolean(this.look.age), trails };
    const isVisible = this.scene && this.#raster.render(this.scene, camera.box, camera.scale, look);
    if (isVisible) this.#drawCells(pen);
    if (this.look.grid && camera.scale >= GRID_FROM_SCALE) this.#drawGrid(pen);
    if (isVisible && glows) this.#drawHalo(pen);
    if (this.edges) this.#drawEdges(pen, this.edges);

    let isAnimating = trails > 0;
    for (const layer of this.layers) {
      context.save();
      if (layer(pen, now) === true) isAnimating = true;
      context.restore();
    }
    if (isAnimating) this.invalidate();
  }

  /** @param {Pen} pen */
  #drawCells(pen) {
    const { canvas, box, width, height } = this.#raster;
    const target = pen.rectangle(box);
    const pixelsToSquare = (target[2] * pen.ratio) / width;
    this.context.imageSmoothingEnabled = pixelsToSquare < SHARP_FROM_PIXELS && !Number.isInteger(pixelsToSquare);
    this.context.drawImage(canvas, 0, 0, width, height, ...target);
  }

  /** The glow is the cells again, blurred while they are small, which costs little. @param {Pen} pen */
  #drawHalo(pen) {
    const { canvas, box, width, height } = this.#raster;
    const [context, halo, target] = [this.context, this.#halo, pen.rectangle(box)];
    const shrink = Math.min(target[2] / width / HALO_PIXELS, 2);
    const size = { width: Math.ceil(width * shrink), height: Math.ceil(height * shrink) };
    if (halo.canvas.width !== size.width || halo.canvas.height !== size.height) Object.assign(halo.canvas, size);
    Object.assign(halo, { fillStyle: this.palette.background, filter: "none" });
    halo.fillRect(0, 0, size.width, size.height);
    halo.filter = "blur(1.2px)";
    halo.drawImage(canvas, 0, 0, width, height, 0, 0, size.width, size.height);
    context.imageSmoothingEnabled = true;
    context.globalCompositeOperation = this.palette.isDark ? "lighten" : "darken";
    context.drawImage(halo.canvas, ...target);
    context.globalCompositeOperation = "source-over";
  }

  /** Every tenth line is stronger, to count by. @param {Pen} pen */
  #drawGrid(pen) {
    const { context, camera } = this;
    const box = overlap(this.edges ?? camera.box, camera.box);
    if (!box) return;
    const lines = snapped(box);
    const [left, top, width, height] = pen.rectangle(lines);
    const strength = clamp((camera.scale - GRID_FROM_SCALE + 2) / 6, 0, 1);
    const thickness = Math.max(Math.floor(pen.ratio / 1.5), 1) / pen.ratio;
    const { grid, strongGrid } = this.palette;
    context.globalAlpha = strength;
    for (let x = lines.x; x <= lines.x + lines.width; x++) {
      context.fillStyle = x % 10 ? grid : strongGrid;
      context.fillRect(pen.snap(camera.toScreen(x, 0)[0]), top, thickness, height);
    }
    for (let y = lines.y; y <= lines.y + lines.height; y++) {
      context.fillStyle = y % 10 ? grid : strongGrid;
      context.fillRect(left, pen.snap(camera.toScreen(0, y)[1]), width, thickness);
    }
    context.globalAlpha = 1;
  }

  /** Shades what lies beyond a finite board. @param {Pen} pen @param {Box} edges */
  #drawEdges(pen, edges) {
    const { context, camera } = this;
    const [x, y, across, down] = pen.rectangle(edges);
    const [left, right] = [x, x + across].map((position) => clamp(position, 0, camera.width));
    const [top, bottom] = [y, y + down].map((position) => clamp(position, 0, camera.height));
    context.fillStyle = this.palette.outside;
    context.fillRect(0, 0, camera.width, top);
    context.fillRect(0, bottom, camera.width, camera.height - bottom);
    context.fillRect(0, top, left, bottom - top);
    context.fillRect(right, top, camera.width - right, bottom - top);
    pen.strokeBox(grown(edges, 0.5 / camera.scale), this.palette.strongGrid, { width: 1 });
  }
}
