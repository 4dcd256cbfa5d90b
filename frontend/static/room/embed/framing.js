/** Keeps the pattern in view, until the person takes hold of the camera. */

import { computed, effect, signal, untracked } from "@preact/signals";
import { encloses } from "../../life/geometry.js";
import { keepInView, viewOf } from "../../life/view/following.js";
import { camera, stage } from "../board/view.js";
import { generation, patternBounds, scene } from "../replica/client.js";
import { edges, isRunning } from "../session/state.js";

const MOST_SPARE = 3; // times too far out, before it moves in
const CHECK_MILLISECONDS = 400;
const ORIGIN = { x: 0, y: 0, width: 0, height: 0 };

/** An address with a position starts there, and stays. */
export const isFollowing = signal(!location.hash.includes("at="));

const size = computed(() => `${camera.value.width} ${camera.value.height}`);
const hasBoard = computed(() => scene.value !== null);
let checkedGeneration = Infinity;
let isDue = false;

/** A board that is paused, or has been started over, may hold something else altogether. */
function check() {
  const bounds = patternBounds();
  const hasRunOn = isRunning.value && generation.value >= checkedGeneration;
  [isDue, checkedGeneration] = [false, generation.value];
  if (!isFollowing.value || !bounds) return;
  const [now, best] = [stage.camera, viewOf(stage, bounds)];
  if (hasRunOn) keepInView(stage, bounds);
  else if (!encloses(now.box, bounds) || best.scale > MOST_SPARE * now.scale) stage.moveTo(best);
}

effect(() => {
  if (!isFollowing.value || !hasBoard.value || !size.value) return;
  untracked(() => stage.moveTo(viewOf(stage, patternBounds() ?? edges.value ?? ORIGIN)));
});

effect(() => {
  if (!scene.value || isDue) return;
  isDue = true;
  setTimeout(check, CHECK_MILLISECONDS);
});
