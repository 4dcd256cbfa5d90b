/** A camera that looks after itself. */

/** @import { Box } from "../geometry.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Stage } from "./stage.js" */
import { encloses, grown, overlap } from "../geometry.js";

const LEGIBLE_SCALE = 4;
const LEAST_FOLLOWED_SCALE = 2; // or a gun's gliders would draw the camera back for ever
const DRAWING_BACK = 0.7; // each time that a spaceship leaves the view, so that it soon does so seldom

/** @param {Stage} stage */
const finiteEdges = ({ space, edges }) => (space.width && space.height ? edges : null);

/** The best view of these cells: all of a finite board, unless that would show them too small.
 * @param {Stage} stage @param {Box} bounds */
export function viewOf(stage, bounds) {
  const edges = finiteEdges(stage);
  const whole = edges && stage.camera.fitted(edges, { fill: 0.96 });
  const close = stage.camera.fitted(grown(bounds, 2), { fill: 0.8, maxScale: 18 });
  return whole && whole.scale >= Math.min(LEGIBLE_SCALE, close.scale / 2) ? whole : close;
}

/** It only ever draws back, so that a pattern that pulses leaves it still. @param {Stage} stage @param {Box | null} bounds */
export function keepInView(stage, bounds) {
  const { box, scale } = stage.camera;
  if (!bounds || encloses(box, bounds)) return;
  const best = viewOf(stage, bounds);
  if (best.scale < LEAST_FOLLOWED_SCALE && !finiteEdges(stage) && overlap(box, bounds)) return;
  stage.moveTo(best.with({ scale: Math.min(best.scale, scale, Math.max(LEGIBLE_SCALE, DRAWING_BACK * scale)) }));
}

/** The camera from far enough back to show these cells, but no more than `widest` across. Its middle stays, since what
 * flies off would otherwise drag it from what is left. @param {Camera} camera @param {Box} bounds @param {number} widest */
export function drawnBack(camera, bounds, widest) {
  const { x, y, width, height } = grown(bounds, 3);
  const [across, down] = [Math.max(camera.x - x, x + width - camera.x), Math.max(camera.y - y, y + height - camera.y)];
  const { scale } = camera.fitted({ x, y, width: 2 * across, height: 2 * down });
  return camera.with({ scale: Math.min(camera.scale, Math.max(scale, camera.width / widest)) });
}
