/** Tells an infinite room what we are looking at. The camera never waits: it shows what we hold until more comes. */

/** @import { Box } from "../../life/geometry.js" */
/** @import { Camera } from "../../life/view/camera.js" */
import { effect } from "@preact/signals";
import { encloses, grown, snapped } from "../../life/geometry.js";
import { send } from "../session/connection.js";
import { isInfinite, status } from "../session/state.js";
import { camera } from "./view.js";

const MOST_SQUARES = 4096;
const CELLS_FROM_SCALE = 0.7;
const PAUSE_MILLISECONDS = 120;

/** @type {(Box & {shift: number}) | null} */
let told = null;
let timer = 0;

/** More than is visible, so that a short pan finds cells waiting. @param {Camera} camera */
function viewFor({ box, scale }) {
  const longest = Math.max(box.width, box.height);
  const finest = scale >= CELLS_FROM_SCALE ? 0 : Math.ceil(-Math.log2(scale));
  const shift = Math.max(finest, Math.ceil(Math.log2((longest * 1.05) / MOST_SQUARES)));
  const side = 2 ** shift;
  const spare = shift ? longest / 10 : Math.max(longest / 5, 48);
  return { ...snapped(grown(box, Math.min(spare, ((MOST_SQUARES - 2) * side - longest) / 2)), side), shift };
}

function tell() {
  timer = 0;
  const view = viewFor(camera.peek());
  const stillServes = told?.shift === view.shift && encloses(told, snapped(camera.peek().box));
  if (told && stillServes && told.width < 2 * view.width) return;
  if (isInfinite.peek() && send({ type: "view", ...view })) told = view;
}

effect(() => {
  if (!isInfinite.value || status.value !== "live") told = null;
  else if (camera.value && !timer) timer = setTimeout(tell, told ? PAUSE_MILLISECONDS : 30);
});
