/** Keeps the pattern in view, until the person takes hold of the camera. */

/** @import { Box } from "../../life/geometry.js" */
import { computed, effect, signal, untracked } from "@preact/signals";
import { encloses, grown, overlap } from "../../life/geometry.js";
import { camera, stage } from "../board/view.js";
import { generation, patternBounds, scene } from "../replica/client.js";
import { edges, isRunning } from "../session/state.js";

const LEGIBLE_SCALE = 4;
const DRAWING_BACK = 0.7; // each time that a spaceship leaves the view, so that it soon does so seldom
const LEAST_FOLLOWED_SCALE = 2; // or a gun's gliders would draw the camera back for ever
const MOST_SPARE = 3; // times too far out, before it moves in
const CHECK_MILLISECONDS = 400;

/** An address with a position starts there, and stays. */
export const isFollowing = signal(!location.hash.includes("at="));

const size = computed(() => `${camera.value.width} ${camera.value.height}`);
let framedGeneration = Infinity;
let isDue = false;

/** @param {Box} box */
function framing(box) {
  const whole = edges.value && stage.camera.fitted(edges.value, { fill: 0.96 });
  const close = stage.camera.fitted(grown(box, 2), { fill: 0.8, maxScale: 18 });
  return whole && whole.scale >= Math.min(LEGIBLE_SCALE, close.scale / 2) ? whole : close;
}

/** While generations run it only ever draws back, so that a pattern that pulses leaves it still. */
function follow() {
  isDue = false;
  const bounds = patternBounds();
  const hasRunOn = isRunning.value && generation.value >= framedGeneration;
  framedGeneration = generation.value;
  if (!isFollowing.value || !bounds) return;
  const [now, best] = [stage.camera, framing(bounds)];
  if (encloses(now.box, bounds) && (hasRunOn || best.scale < MOST_SPARE * now.scale)) return;
  if (!hasRunOn) stage.moveTo(best);
  else if (edges.value || best.scale >= LEAST_FOLLOWED_SCALE || !overlap(now.box, bounds))
    stage.moveTo(
      best.with({ scale: Math.min(best.scale, now.scale, Math.max(LEGIBLE_SCALE, DRAWING_BACK * now.scale)) }),
    );
}

const hasBoard = computed(() => scene.value !== null);

effect(() => {
  if (!isFollowing.value || !hasBoard.value || !size.value) return;
  untracked(() => stage.moveTo(framing(patternBounds() ?? edges.value ?? { x: 0, y: 0, width: 0, height: 0 })));
});

effect(() => {
  if (!scene.value || isDue) return;
  isDue = true;
  setTimeout(follow, CHECK_MILLISECONDS);
});
