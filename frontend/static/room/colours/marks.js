/** Draws each live cell's mark on it, where cells are large enough. */

import { computed } from "@preact/signals";
import { NOBODY } from "../../life/engine/rules.js";
import { snapped } from "../../life/geometry.js";
import { hasNeighbourCounts, NEIGHBOURS_FROM_SCALE } from "../board/neighbours.js";
import { addLayer, camera } from "../board/view.js";
import { preferences } from "../preferences.js";
import { colouredCells, colouredRule } from "../replica/client.js";
import { markImage } from "./badge.js";
import { spotlight } from "./owners.js";

const MARKS_FROM_SCALE = 8;

const pixels = computed(() => Math.round(camera.value.scale * devicePixelRatio));
/** Marks by state, which are drawn when they are first needed at a size. */
const images = computed(() => ({ pixels: pixels.value, rule: colouredRule.value, byState: new Map() }));

addLayer(({ context, camera, ratio }) => {
  const cells = colouredCells.value;
  if (!cells || !preferences.marks.value || spotlight.value || camera.scale < MARKS_FROM_SCALE) return;
  if (preferences.neighbours.value && hasNeighbourCounts() && camera.scale >= NEIGHBOURS_FROM_SCALE) return;
  const { pixels, byState } = images.value;
  context.resetTransform(); // whole pixels of the device are sharp, and quick to copy
  for (const [x, y] of cells.cells(snapped(camera.box))) {
    const state = cells.stateAt(x, y);
    if (state === NOBODY) continue;
    if (!byState.has(state)) byState.set(state, markImage(state, pixels));
    const [left, top] = camera.toScreen(x + 0.5, y + 0.5);
    context.drawImage(byState.get(state), Math.round(left * ratio - pixels / 2), Math.round(top * ratio - pixels / 2));
  }
});
