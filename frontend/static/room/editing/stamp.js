/** The floating stamp: taking one in hand, moving it, and putting it down. */

/** @import { Drawing } from "../../life/drawing.js" */
/** @import { Cell } from "../../life/geometry.js" */
/** @import { Ack, Configuration, StampMode, StampSource } from "../session/protocol.js" */
/** @import { Shape, Stamp } from "./stamp-shape.js" */
import { batch } from "@preact/signals";
import { inState, joined } from "../../life/drawing.js";
import { canRun, prepared } from "../../life/engine/kernels/index.js";
import { isPlainTorus } from "../../life/engine/space.js";
import { boxAround, contains, encloses, partsOf, shifted, wrap } from "../../life/geometry.js";
import { tableIn, withTable } from "../../shared/rule-files.js";
import { toastError } from "../../shared/toasts.js";
import { camera, canvas, showBox, zoomFor } from "../board/view.js";
import { ownTable } from "../exchange/own-table.js";
import { cellsWithin, generation } from "../replica/client.js";
import { echo } from "../replica/echo.js";
import { command, outbox } from "../session/connection.js";
import { uniqueId } from "../session/outbox.js";
import { board, edgesOf, wrapping } from "../session/state.js";
import { advanced, asUnturned, centredOn, drawingOf, shapeOf } from "./stamp-shape.js";
import {
  cursor,
  cursorCell,
  plannedBoard,
  plannedEdges,
  plannedRule,
  plannedSpace,
  selection,
  stamp,
} from "./state.js";

const SPECK_PIXELS = 16;
const LARGEST_TO_ADVANCE = 4096 * 4096;
/** @type {StampMode[]} */
const MODES = ["or", "copy", "xor"];

const landsOnTorus = () => isPlainTorus(plannedSpace.value);

/** @param {Shape} shape @param {Partial<Stamp>} [placing] */
export function float(shape, placing = {}) {
  letGo();
  // In the middle of the window, or of a finite board if that is new or it would hang over the edge there.
  const box = edgesOf({ ...plannedBoard.value, ...placing.configuration });
  const inView = centredOn(shape, [Math.floor(camera.value.x), Math.floor(camera.value.y)]);
  const suitsView = box && encloses(box, inView) && !placing.configuration?.width;
  const centred = !box || suitsView ? inView : centredOn(shape, [box.width >> 1, box.height >> 1]);
  const held = { ...asUnturned(centred), advanced: 0, follows: true, ...placing };
  batch(() => {
    stamp.value = { mode: "or", ...held };
    selection.value = held.lifted ?? null;
  });
  const isSpeck = Math.max(held.width, held.height) * camera.value.scale < SPECK_PIXELS;
  if (!held.lifted && (isSpeck || !encloses(camera.value.box, held))) {
    if (held.follows && cursor.value) zoomFor(held, cursor.value);
    else showBox(held);
  }
  followCursor();
  canvas.focus();
}

/** Before the person turns to something else: a floating selection is put down, and any other stamp is dropped. */
export function letGo() {
  if (stamp.value?.lifted) placeStamp();
  stamp.value = null;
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
  const held = stamp.value;
  return Boolean(held?.cells && held.width * held.height <= LARGEST_TO_ADVANCE && canRun(plannedRule.value));
}

export async function advanceStamp() {
  const rule = await prepared(plannedRule.value);
  if (!stamp.value || !plannedBoard.value) return;
  const next = advanced(stamp.value, plannedBoard.value.rule, rule, generation.value);
  if (next) stamp.value = next;
  else toastError("This pattern dies in its next generation.");
}

export function canChangeMode() {
  return Boolean(stamp.value?.source ?? stamp.value?.cells?.length);
}

/** The server moves cells in one mode only, so for another a floating selection becomes a stamp of its cells. */
export function nextMode() {
  changeStamp((held) => {
    const own = !held.source && shapeOf(drawingOf(held), plannedBoard.value?.rule ?? "", plannedRule.value);
    return {
      ...held,
      ...(own && asUnturned(own)),
      mode: MODES[(MODES.indexOf(held.mode) + 1) % MODES.length],
    };
  });
}

/** @param {Cell[]} cells @returns {Cell[]} */
function wrapped(cells) {
  const box = plannedEdges.value;
  return box && landsOnTorus() ? cells.map(([x, y]) => [wrap(x, box.width), wrap(y, box.height)]) : cells;
}

/** Where its cells will be on the board. @param {Stamp} held @returns {Drawing} */
export function landing(held) {
  const { cells, states } = drawingOf(held);
  return { cells: wrapped(cells), states };
}

/** Its box, in parts if that wraps. @param {Stamp} held */
export function outlineOf(held) {
  return landsOnTorus() && !overhangs(held) ? partsOf(held, plannedEdges.value, true) : [{ ...held, dx: 0, dy: 0 }];
}

/** Whether the room would refuse it, as it never crops. @param {Stamp} held */
export function overhangs(held) {
  const [box, used] = [plannedEdges.value, !held.source && held.cells ? boxAround(drawingOf(held).cells) : held];
  if (!box || !used) return false;
  return landsOnTorus() ? used.width > box.width || used.height > box.height : !encloses(box, used);
}

/** A floating selection stays selected where it lands. @param {{keeps?: boolean}} options `keeps` leaves a copy in hand */
export async function placeStamp({ keeps = false } = {}) {
  const held = stamp.value;
  if (!held) return;
  if (!held.source && !held.orientation && !held.sixths && held.x === held.lifted?.x && held.y === held.lifted.y) {
    stamp.value = null; // it is where it was, and would leave an undo that does nothing
    return;
  }
  if (overhangs(held)) return toastError("That hangs over the edge of the board. Move it, or make the board larger.");
  const answer = send(held);
  showAtOnce(held, answer);
  const [[x, y]] = wrapped([[held.x, held.y]]);
  batch(() => {
    if (!keeps || held.configuration) stamp.value = null;
    if (held.lifted) selection.value = { x, y, width: held.width, height: held.height };
  });
  const ack = await answer;
  if (stamp.value || (ack && !(keeps && held.configuration))) return;
  batch(() => {
    stamp.value = ack ? { ...held, configuration: undefined, definition: undefined, space: undefined } : held;
    selection.value = held.lifted ?? null;
  });
}

/** All that a stamp does is one gesture, and happens whole or not at all. @param {Stamp} held @returns {Promise<Ack | null>} */
async function send({ source, x, y, mode, orientation, sixths, lifted, configuration }) {
  const gesture = uniqueId();
  const turn = sixths ? { orientation, sixths } : { orientation };
  const from = lifted && { box: lifted, ...wrapping(lifted), gesture };
  if (!source) return from ? command({ type: "move", ...from, dx: x - from.box.x, dy: y - from.box.y, ...turn }) : null;
  const erased = from && command({ type: "erase", ...from });
  const configured = configuration && (await command({ type: "configure", ...configuration, gesture }));
  if (configuration && !configured) return null;
  const ack = await command({ type: "stamp", ...carrying(source, configuration), x, y, mode, ...turn, gesture });
  if (!ack && (configured || (await erased))) await outbox.post({ type: "undo" });
  return ack;
}

/** RLE that the page wrote has only the name of its rule, which is not enough for a table.
 * @param {StampSource} source @param {Configuration} [configuration] */
function carrying(source, configuration) {
  if (!("rle" in source) || tableIn(source.rle)) return source;
  const isForRoom = source.rle.split("\n", 1)[0].endsWith(` ${board.value?.rule}`);
  return { rle: withTable(source.rle, tableIn(configuration?.rule ?? "") || (isForRoom && ownTable.value) || "") };
}

/** @param {Stamp} held @param {Promise<Ack | null>} answer */
function showAtOnce(held, answer) {
  const { lifted, mode, configuration } = held;
  const leaving = lifted ? wrapped(shifted(cellsWithin(lifted)?.cells ?? [], lifted.x, lifted.y)) : [];
  const arriving = mode === "xor" ? joined([]) : landing(held);
  echo(inState(leaving, 0), answer);
  echo({ ...arriving, configuration }, answer);
}

/**
 * A click puts down a stamp that follows the mouse. One that stays put is dragged, and a tap on it puts it down.
 * A tap elsewhere brings it there, or if it is a selection, puts that down and lets go of it.
 * @param {Stamp} held @param {Cell} first @param {boolean} isTouch
 */
export function grabStamp(held, first, isTouch) {
  const follows = held.follows && !isTouch;
  const isOnIt = [held, ...outlineOf(held)].some((part) => contains(part, first));
  if (held.lifted && !isOnIt) return { moveTo() {}, finish: putDownAndDeselect, cancel() {} };
  const start = { ...(isOnIt ? held : centredOn(held, first)), follows };
  let hasMoved = false;
  stamp.value = start;
  return {
    /** @param {Cell} cell */
    moveTo([x, y]) {
      hasMoved ||= x !== first[0] || y !== first[1];
      changeStamp((now) => ({ ...now, x: start.x + x - first[0], y: start.y + y - first[1] }));
    },
    finish: () => void ((follows || (isOnIt && !hasMoved)) && placeStamp({ keeps: follows && held.repeats })),
    cancel: () => changeStamp(() => held),
  };
}

function putDownAndDeselect() {
  placeStamp();
  if (!stamp.value) selection.value = null;
}
