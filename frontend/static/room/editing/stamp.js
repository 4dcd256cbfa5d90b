/** The floating stamp: taking one in hand, moving it, and putting it down. */

/** @import { Cell } from "../../life/geometry.js" */
/** @import { Shape, Stamp } from "./stamp-shape.js" */
import { contains, encloses, shifted, wrap } from "../../life/geometry.js";
import { toastError } from "../../shared/toasts.js";
import { camera, canvas, showBox, zoomFor } from "../board/view.js";
import { table } from "../replica/client.js";
import { echo } from "../replica/echo.js";
import { command } from "../session/connection.js";
import { uniqueId } from "../session/outbox.js";
import { board, edges } from "../session/state.js";
import { advanced, centredOn } from "./stamp-shape.js";
import { cursor, cursorCell, selection, stamp } from "./state.js";

const SPECK_PIXELS = 16;
const LARGEST_TO_ADVANCE = 4096 * 4096;

/** The middle of the window, or of a finite board if the shape would hang over its edge there. @param {Shape} shape */
function centred(shape) {
  const inView = centredOn(shape, [Math.floor(camera.value.x), Math.floor(camera.value.y)]);
  const box = edges.value;
  return !box || encloses(box, inView) ? inView : centredOn(shape, [box.width >> 1, box.height >> 1]);
}

/** @param {Shape} shape @param {Partial<Stamp>} [placing] */
export function float(shape, placing) {
  const held = { ...centred(shape), orientation: 0, advanced: 0, follows: true, ...placing };
  stamp.value = { mode: "or", ...held };
  selection.value = null;
  const isSpeck = Math.max(held.width, held.height) * camera.value.scale < SPECK_PIXELS;
  if (!held.lifted && (isSpeck || !encloses(camera.value.box, held))) {
    if (held.follows && cursor.value) zoomFor(held, cursor.value);
    else showBox(held);
  }
  followCursor();
  canvas.focus();
}

/** @param {(stamp: Stamp) => Stamp} change */
export function changeStamp(change) {
  if (stamp.value) stamp.value = change(stamp.value);
}

export function followCursor() {
  const cell = cursorCell();
  if (cell && stamp.value?.follows) changeStamp((held) => centredOn(held, cell));
}

/** A nudged stamp stays put, so that the mouse can go to a button. @param {number} dx @param {number} dy */
export function nudgeStamp(dx, dy) {
  changeStamp((held) => ({ ...held, x: held.x + dx, y: held.y + dy, follows: false }));
}

export function canAdvanceStamp() {
  return Boolean(stamp.value?.cells && stamp.value.width * stamp.value.height <= LARGEST_TO_ADVANCE);
}

export function advanceStamp() {
  const next = stamp.value && board.value && advanced(stamp.value, table.value, board.value.rule);
  if (next) stamp.value = next;
  else toastError("This pattern dies in its next generation.");
}

/** Where its cells will be on the board. @param {Stamp} held @returns {Cell[]} */
export function landingCells(held) {
  const cells = shifted(held.cells ?? [], held.x, held.y);
  const box = edges.value;
  if (!box || board.value?.topology !== "torus") return cells;
  return cells.map(([x, y]) => [wrap(x, box.width), wrap(y, box.height)]);
}

/** Whether the room would refuse it, as it never crops. @param {Stamp} held */
export function overhangs(held) {
  const box = edges.value;
  if (!box || board.value?.topology === "bounded") return Boolean(box && !encloses(box, held));
  return held.width > box.width || held.height > box.height;
}

export async function placeStamp() {
  const held = stamp.value;
  if (!held) return;
  if (overhangs(held)) return toastError("That hangs over the edge of the board. Move it, or make the board larger.");
  const { source, x, y, mode, orientation, lifted } = held;
  if (!held.repeats || !held.follows) stamp.value = null;
  const gesture = uniqueId();
  if (lifted) command({ type: "erase", box: lifted, gesture });
  const answer = command({ type: "stamp", ...source, x, y, mode, orientation, gesture });
  if (mode !== "xor") echo(landingCells(held), true, answer);
  if (!(await answer)) stamp.value ??= { ...held, lifted: undefined };
}

/**
 * A click puts down a stamp that follows the mouse. One that stays put is dragged, or brought by a tap elsewhere,
 * and a tap on it puts it down.
 * @param {Stamp} held @param {Cell} first @param {boolean} isTouch
 */
export function grabStamp(held, first, isTouch) {
  const follows = held.follows && !isTouch;
  const isOnIt = contains(held, first);
  const start = { ...(isOnIt ? held : centredOn(held, first)), follows };
  let hasMoved = false;
  stamp.value = start;
  return {
    /** @param {Cell} cell */
    moveTo([x, y]) {
      hasMoved ||= x !== first[0] || y !== first[1];
      changeStamp((now) => ({ ...now, x: start.x + x - first[0], y: start.y + y - first[1] }));
    },
    finish: () => void ((follows || (isOnIt && !hasMoved)) && placeStamp()),
    cancel: () => changeStamp(() => held),
  };
}
