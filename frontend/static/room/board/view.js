/** The canvas, and our camera on it. */

/** @import { Box } from "../../life/geometry.js" */
/** @import { Camera } from "../../life/view/camera.js" */
/** @import { Layer } from "../../life/view/stage.js" */
import { effect, signal } from "@preact/signals";
import { grown } from "../../life/geometry.js";
import { Stage } from "../../life/view/stage.js";
import { preferences } from "../preferences.js";
import { generation, patternBounds, sheet } from "../replica/mirror.js";
import { Emitter } from "../session/emitter.js";
import { edges } from "../session/state.js";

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
export function showBox(box) {
  navigate(camera.value.fitted(grown(box, 1), { fill: CLEAR_OF_CONTROLS, maxScale: COMFORTABLE_SCALE }));
}

export function fitPattern() {
  const { width, height } = edges.value ?? { width: 0, height: 0 };
  showBox(patternBounds() ?? { x: width / 2, y: height / 2, width: 0, height: 0 });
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

let drawnGeneration = Infinity;
effect(() => {
  if (sheet.value) stage.show(sheet.value, generation.value > drawnGeneration);
  drawnGeneration = generation.value;
});

effect(() => {
  stage.edges = edges.value;
  stage.look = { glow: preferences.glow.value, grid: preferences.grid.value, age: preferences.age.value };
  stage.moveTo(stage.camera);
});
