/** The canvas, and our camera on it. */

/** @import { Box } from "../../life/geometry.js" */
/** @import { Camera } from "../../life/view/camera.js" */
/** @import { Layer } from "../../life/view/stage.js" */
import { effect, signal } from "@preact/signals";
import { grown, overlap } from "../../life/geometry.js";
import { REACH } from "../../life/view/camera.js";
import { Stage } from "../../life/view/stage.js";
import { toast } from "../../shared/toasts.js";
import { boardColours } from "../colours/owners.js";
import { plannedRule, plannedSpace } from "../editing/state.js";
import { preferences } from "../preferences.js";
import { colouredRule, generation, onResize, patternBounds, scene } from "../replica/client.js";
import { Emitter } from "../session/emitter.js";
import { space } from "../session/state.js";

const COMFORTABLE_SCALE = matchMedia("(pointer: coarse)").matches ? 18 : 14;
const CLEAR_OF_CONTROLS = 0.76; // of the window

export const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("board"));
export const stage = new Stage(canvas, {
  onCamera: (moved) => {
    camera.value = moved;
  },
});

/** Read it here; change it with `navigate`, or with `stage.moveTo` when it is not the person's own doing. */
export const camera = signal(stage.camera);

const events = new Emitter();

/** Hear when the person moves the camera themselves. @param {() => void} listener */
export function onNavigate(listener) {
  return events.on("navigate", listener);
}

/** @param {Camera} destination */
export function navigate(destination) {
  events.emit("navigate");
  stage.moveTo(destination);
}

/** @param {Box} box */
const framing = (box) => camera.value.fitted(grown(box, 1), { fill: CLEAR_OF_CONTROLS, maxScale: COMFORTABLE_SCALE });

/** @param {Box} box */
export function showBox(box) {
  navigate(framing(box));
}

/** Zoom to suit a box of that size, keeping a place where it is on the screen. @param {Box} box @param {[number, number]} place */
export function zoomFor(box, place) {
  navigate(camera.value.zoomed(framing(box).scale / camera.value.scale, ...camera.value.toScreen(...place)));
}

onResize((bounds) => {
  if (bounds && !overlap(camera.value.box, bounds)) stage.moveTo(framing(bounds));
});

export function fitPattern() {
  const { width, height } = space.value;
  const bounds = patternBounds() ?? { x: (width ?? 0) / 2, y: (height ?? 0) / 2, width: 0, height: 0 };
  showBox(bounds);
  if (!overlap(REACH, grown(bounds, 1)))
    toast("The pattern is more than 2^50 cells away, where the view cannot follow.");
}

/**
 * Draw over the cells. The board is redrawn whenever a signal that the layer read last time changes.
 * @param {Layer} layer
 */
export function addLayer(layer) {
  let forget = () => {};
  stage.layers.add((pen, now) => {
    forget();
    /** @type {unknown} */
    let isAnimating;
    let hasDrawn = false;
    forget = effect(() => {
      if (hasDrawn) stage.invalidate();
      else isAnimating = layer(pen, now);
      hasDrawn = true;
    });
    return isAnimating;
  });
  stage.invalidate();
}

effect(() => {
  const [planned, coloured, colours] = [plannedRule.value, colouredRule.value, boardColours.value];
  const staysColoured = coloured && colours && planned.states === 2;
  stage.setRule(staysColoured ? { ...coloured, colours, neighbourhood: planned.neighbourhood } : planned);
});

let drawnGeneration = Infinity;
effect(() => {
  if (scene.value) stage.show(scene.value, generation.value > drawnGeneration);
  drawnGeneration = generation.value;
});

effect(() => {
  stage.space = plannedSpace.value;
  stage.look = { glow: preferences.glow.value, grid: preferences.grid.value, age: preferences.age.value };
  stage.moveTo(stage.camera);
});
