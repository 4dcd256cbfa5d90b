/** Mouse, pen and touch on the board. */

/** @import { Point } from "../../life/view/gestures.js" */
import { effect } from "@preact/signals";
import { watchGestures } from "../../life/view/gestures.js";
import { toast } from "../../shared/toasts.js";
import { Gesture } from "../editing/gesture.js";
import { followCursor, grabStamp } from "../editing/stamp.js";
import { cursor, isKeyboardCursor, stamp, tool } from "../editing/state.js";
import { board, can, isInfinite } from "../session/state.js";
import { camera, canvas, navigate, stage } from "./view.js";

const SMALLEST_SCALE_TO_DRAW = 1 / 4; // further out on the plane, one stroke could cross millions of cells

/** @type {{cancel(): void} | null} */
let underWay = null;
/** Where a mouse is over the board. @type {Point | null} */
let mouse = null;

/** @returns {boolean} Whether there was a drag to give up */
export function cancelDrag() {
  const wasUnderWay = underWay !== null;
  underWay?.cancel();
  underWay = null;
  return wasUnderWay;
}

/** @param {Point} point */
const cellAt = (point) => camera.value.cellAt(...point);

/** @param {Point | null} point */
function hover(point) {
  mouse = point;
  if (!point && isKeyboardCursor.value) return; // a dialog has opened under a mouse that lies still
  cursor.value = point && camera.value.toBoard(...point);
  isKeyboardCursor.value = false;
  followCursor();
}

/** @param {Point} point @param {boolean} isTouch */
function begin(point, isTouch) {
  if (stamp.value) return grabStamp(stamp.value, cellAt(point), isTouch);
  if (!tool.value.drag || !board.value) return null;
  if (tool.value.power === "draw" && isInfinite.value && camera.value.scale < SMALLEST_SCALE_TO_DRAW) return null;
  return new Gesture(tool.value, cellAt(point), { held: isTouch });
}

watchGestures(stage, {
  hover,
  navigate: () => navigate(camera.value),
  tap(point) {
    if (tool.value.drag) toast("Zoom in to draw.");
    else tool.value.tap?.(cellAt(point));
  },
  press(point, { pointerType }) {
    cancelDrag();
    mouse = null;
    if (pointerType === "touch") cursor.value = camera.value.toBoard(...point);
    else hover(point);
    const gesture = begin(point, pointerType === "touch");
    underWay = gesture;
    if (!gesture) return null;
    return {
      move(next, { shiftKey }) {
        if (underWay !== gesture) return;
        cursor.value = camera.value.toBoard(...next);
        mouse &&= next;
        gesture.moveTo(cellAt(next), shiftKey);
      },
      finish() {
        if (underWay === gesture) gesture.finish();
        underWay = null;
      },
      cancel: cancelDrag,
    };
  },
});

// The board can move under a mouse that lies still.
camera.subscribe(() => {
  if (mouse && cursor.value && !isKeyboardCursor.value && !underWay) hover(mouse);
});

effect(() => {
  canvas.dataset.tool = stamp.value ? "stamp" : tool.value.id;
});

effect(() => {
  if (!can("draw")) stamp.value = null;
});
