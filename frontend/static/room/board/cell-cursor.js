/** Drawing from the keyboard: the arrows move a cell cursor, and Enter stands for the mouse button. */

import { clamp, contains, grown } from "../../life/geometry.js";
import { nameOfState } from "../colours/scores.js";
import { Gesture } from "../editing/gesture.js";
import { stateUnderTool } from "../editing/paint.js";
import { cursor, cursorCell, isKeyboardCursor, tool } from "../editing/state.js";
import { colouredCells, rule } from "../replica/client.js";
import { edges } from "../session/state.js";
import { announcement } from "../ui/messages.js";
import { camera, canvas, navigate } from "./view.js";

const MARGIN_PIXELS = 90; // keeps the cursor out from under the controls

/** A line, rectangle or selection that waits for its second Enter. @type {Gesture | null} */
let open = null;

function currentCell() {
  const { width, height, box } = camera.value;
  const cell = cursorCell();
  return cell && contains(grown(box, 1), cell) ? cell : camera.value.cellAt(width / 2, height / 2);
}

/** @param {number} x @param {number} y */
function putCursor(x, y) {
  cursor.value = [x + 0.5, y + 0.5];
  isKeyboardCursor.value = true;
  const [state, colour] = [stateUnderTool([x, y]), colouredCells.value?.stateAt(x, y)];
  const whose = state && colour ? `, ${nameOfState(colour)}’s` : "";
  announcement.value = `${x}, ${y}: ${rule.value.names[state]}${whose}`;
}

/** @param {number} dx @param {number} dy */
export function moveCursor(dx, dy) {
  const { scale, width, height } = camera.value;
  const stride = Math.ceil(1 / scale);
  let [x, y] = currentCell();
  [x, y] = [x + dx * stride, y + dy * stride];
  if (edges.value) [x, y] = [clamp(x, 0, edges.value.width - 1), clamp(y, 0, edges.value.height - 1)];
  const [left, top] = camera.value.toScreen(x + 0.5, y + 0.5);
  const right = clamp(left, MARGIN_PIXELS, width - MARGIN_PIXELS) - left;
  const down = clamp(top, MARGIN_PIXELS, height - MARGIN_PIXELS) - top;
  if (right || down) navigate(camera.value.panned(right, down));
  open?.moveTo([x, y], false);
  putCursor(x, y);
}

export function pressAtCursor() {
  const cell = currentCell();
  if (open) {
    open.finish();
    open = null;
  } else if (!tool.value.drag) tool.value.tap?.(cell);
  else if (tool.value.freehand) new Gesture(tool.value, cell, { held: true }).finish();
  else open = new Gesture(tool.value, cell, { held: true });
  putCursor(...cell);
}

export function hasOpenGesture() {
  return open !== null;
}

/** @returns {boolean} Whether there was one to give up */
export function cancelOpenGesture() {
  const wasOpen = hasOpenGesture();
  open?.cancel();
  open = null;
  return wasOpen;
}

tool.subscribe(cancelOpenGesture);
addEventListener("pointerdown", cancelOpenGesture, { capture: true });
// The cursor is the board's focus ring.
canvas.addEventListener("keyup", ({ key }) => key === "Tab" && moveCursor(0, 0));
