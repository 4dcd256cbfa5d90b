/** @import { Setup } from "./engine/sandbox.js" */
/** @import { Report, Request } from "./playback.js" */
/** @import { DisplayOptions } from "./view/palette.js" */
import { signal } from "@preact/signals";
import { reducedMotion } from "../shared/theme.js";
import { LIFE } from "./engine/rules.js";
import { contentsOf } from "./engine/scene.js";
import { grown } from "./geometry.js";
import { keepInView } from "./view/following.js";
import { watchGestures } from "./view/gestures.js";
import { Stage } from "./view/stage.js";

/**
 * @typedef {object} Controls
 * @property {number} [speed] Generations a second
 * @property {boolean | "toggle"} [interactive] True: drag to pan, pinch or Ctrl+wheel to zoom. "toggle": a click flips a cell
 * @property {DisplayOptions} [look]
 * @property {boolean} [cover] Fill the canvas with a finite board, even if that crops it
 * @property {boolean} [follow] Keep a pattern that grows or travels in view, until the person moves the camera
 * @property {MessagePort} [port] To a `playback` that is already served, where no Web Worker can be loaded
 */

const CALM_FRAME_MILLISECONDS = 1000 / 3; // with reduced motion, nothing flashes more than three times a second

/** Plays one pattern on a canvas, by itself, in a Web Worker. It starts paused, and rests while out of sight. */
export class Player {
  running = signal(false);
  frame = signal({ generation: 0, population: 0, clipped: false });

  #worker;
  #listeners = new AbortController();
  #sight = new IntersectionObserver((entries) => {
    this.#isSeen = entries[entries.length - 1].isIntersecting;
    this.#schedule();
  });
  #isSeen = true;
  #isFitted = false;
  #hasBeenMoved = false;
  #unanswered = 0;
  #request = 0;
  #paidUntil = 0;
  /** @type {ArrayBuffer | null} */
  #spare = null;

  /** @param {HTMLCanvasElement} canvas Sized by CSS @param {Setup & Controls} options */
  constructor(canvas, { speed = 15, interactive = false, look, cover = false, follow = false, port, ...setup }) {
    this.speed = speed;
    this.setup = setup;
    this.cover = cover;
    this.follow = follow;
    this.stage = new Stage(canvas, { onResize: () => this.#hasBeenMoved || this.fit() });
    Object.assign(this.stage.look, look);
    this.#worker = port ?? new Worker(new URL("./player-worker.js", import.meta.url), { type: "module" });
    this.#worker.onmessage = (/** @type {MessageEvent<Report>} */ { data }) => this.#receive(data);
    this.#sight.observe(canvas);
    if (interactive) this.#listen(interactive === "toggle");
    this.reset();
  }

  /** Whether the person has taken hold of the camera. */
  get hasBeenMoved() {
    return this.#hasBeenMoved;
  }

  play() {
    this.running.value = true;
    this.#paidUntil = performance.now();
    this.#schedule();
  }

  pause() {
    this.running.value = false;
  }

  /** Play unasked, except for someone who wants less motion. */
  autoplay() {
    if (reducedMotion.matches) this.pause();
    else this.play();
  }

  step() {
    this.pause();
    this.#ask({ generations: 1 });
  }

  /** Back to generation 0, of another pattern if one is given. A soup is mixed anew. @param {Setup} [setup] */
  reset(setup) {
    if (setup) [this.setup, this.#isFitted] = [setup, false];
    this.stage.setRule(this.setup.rule ?? LIFE);
    this.#ask({ setup: this.setup });
  }

  /** @param {number} x @param {number} y */
  toggle(x, y) {
    this.#ask({ toggle: [x, y] });
  }

  /** @param {number} factor */
  zoom(factor) {
    this.#hasBeenMoved = true;
    this.stage.moveTo(this.stage.camera.zoomed(factor));
  }

  /** Show all of a finite board, or else all live cells. */
  fit() {
    const { camera, space, scene } = this.stage;
    const edges = space.width && space.height ? this.stage.edges : null;
    const bounds = contentsOf(scene)?.cells.bounds();
    this.#hasBeenMoved = false;
    if (edges && this.cover) {
      const scale = camera.scaleToCover(edges);
      this.stage.moveTo(camera.fitted(edges).with({ scale }));
    } else if (edges) this.stage.moveTo(camera.fitted(edges));
    else if (bounds) this.stage.moveTo(camera.fitted(grown(bounds, 3), { fill: 0.85, maxScale: 24 }));
  }

  destroy() {
    this.pause();
    if (this.#worker instanceof Worker) this.#worker.terminate();
    this.#listeners.abort();
    this.#sight.disconnect();
    this.stage.destroy();
  }

  /** @param {boolean} toggles */
  #listen(toggles) {
    const { stage } = this;
    const { signal } = this.#listeners;
    if (toggles) {
      stage.canvas.addEventListener(
        "click",
        (event) => this.toggle(...stage.camera.cellAt(event.offsetX, event.offsetY)),
        { signal },
      );
      return;
    }
    stage.canvas.style.touchAction = "none";
    const navigate = () => {
      this.#hasBeenMoved = true;
    };
    // A bare wheel is left to scroll the page until the person has taken hold of the board.
    watchGestures(stage, { navigate, takesWheel: (event) => event.ctrlKey || this.#hasBeenMoved }, signal);
  }

  #schedule() {
    if (!this.running.peek() || !this.#isSeen) return;
    this.#request ||= requestAnimationFrame((now) => {
      this.#request = 0;
      const elapsed = now - this.#paidUntil;
      const generations = Math.floor((Math.min(elapsed, 1000) * this.speed) / 1000);
      const isDue = generations > 0 && (!reducedMotion.matches || elapsed >= CALM_FRAME_MILLISECONDS);
      if (this.running.peek() && isDue && !this.#unanswered) {
        this.#paidUntil = elapsed > 1000 ? now : this.#paidUntil + (generations * 1000) / this.speed;
        this.#ask({ generations, hurried: true });
      }
      this.#schedule();
    });
  }

  /** @param {Partial<Request>} request */
  #ask(request) {
    const { age, glow } = this.stage.look;
    const spare = this.#spare;
    this.#spare = null;
    this.#unanswered++;
    this.#worker.postMessage({ ...request, ages: Boolean(age || glow), spare }, spare ? [spare] : []);
  }

  /** @param {Report} report */
  #receive({ scene, space, ...frame }) {
    this.#unanswered--;
    this.#spare = this.stage.scene?.buffer ?? null;
    this.stage.space = space;
    this.stage.show(scene, frame.generation > this.frame.value.generation);
    if (!this.#isFitted) this.fit();
    else if (this.follow && !this.#hasBeenMoved) keepInView(this.stage, contentsOf(scene)?.cells.bounds() ?? null);
    this.#isFitted = true;
    this.frame.value = frame;
  }
}
