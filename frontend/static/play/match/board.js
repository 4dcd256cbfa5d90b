/** Draws the position with what will become of each cell, and keeps it clear of the controls. */

/** @import { Drawing } from "../../life/drawing.js" */
/** @import { Cell } from "../../life/geometry.js" */
/** @import { Pen } from "../../life/view/pen.js" */
import { computed, signal } from "@preact/signals";
import { filtered, stateIn } from "../../life/drawing.js";
import { contains } from "../../life/geometry.js";
import { addLayer, camera, stage } from "../../room/board/view.js";
import { cursorCell, isKeyboardCursor } from "../../room/editing/state.js";
import { BOX, outcome, removedBy, STATES } from "./moves.js";
import { place, reviewed } from "./review.js";
import { isMyTurn, position, tried } from "./state.js";

// As shares of a cell's side
const [WHOLE, SEED, HOLE] = [0.86, 0.32, 0.46];

/** The board on show, the move on it, and its outcome. A match that is over has no next generation. */
export const view = computed(() => {
  if (!position.value) return null;
  const { match, rule } = position.value;
  const { cells, move } = reviewed.value ?? { cells: position.value.cells, move: tried.value };
  const turn = (reviewed.value ? place.value : null) ?? match.generation;
  const { moved, next } = outcome(cells, move, STATES[turn % 2], rule);
  return { cells, move, turn, moved, next: match.state === "over" && !reviewed.value ? moved : next };
});

/** The first seat has squares and the second discs, so that colour is not all that tells them apart.
 * @param {Pen} pen @param {Drawing} drawing @param {number} size @param {{colour?: string, alpha?: number}} look */
function drawPieces({ context, camera, palette }, { cells, states }, size, { colour, alpha = 1 } = {}) {
  const side = size * camera.scale;
  context.globalAlpha = alpha;
  for (const [index, [x, y]] of cells.entries()) {
    const [left, top] = camera.toScreen(x + 0.5, y + 0.5);
    context.fillStyle = colour ?? palette.ofState(states[index]);
    context.beginPath();
    if (states[index] === STATES[0]) context.rect(left - side / 2, top - side / 2, side, side);
    else context.arc(left, top, side * 0.53, 0, 2 * Math.PI);
    context.fill();
  }
  context.globalAlpha = 1;
}

/** @param {Pen} pen @param {Cell} cell @param {string} colour */
function drawCross({ context, camera }, [x, y], colour) {
  Object.assign(context, { strokeStyle: colour, lineWidth: Math.max(1.5, camera.scale / 14) });
  context.beginPath();
  for (const side of [0.14, 0.86]) {
    context.moveTo(...camera.toScreen(x + side, y + 0.14));
    context.lineTo(...camera.toScreen(x + 1 - side, y + 0.86));
  }
  context.stroke();
}

/** @param {Cell} cell */
const boxOf = ([x, y]) => ({ x, y, width: 1, height: 1 });

addLayer((pen) => {
  const { background, colour } = pen.palette;
  pen.fillBox(BOX, background);
  pen.drawGrid(BOX, 1);
  pen.strokeBox(BOX, colour("--border-strong"), { width: 1 });
  if (!view.value) return;
  const { cells, move, moved, next } = view.value;
  const absentFrom = (/** @type {Drawing} */ other) => (/** @type {Cell} */ cell) => !stateIn(other, cell);
  drawPieces(pen, filtered(cells, absentFrom(moved)), WHOLE, { alpha: 0.25 });
  drawPieces(pen, moved, WHOLE);
  drawPieces(pen, filtered(moved, absentFrom(next)), HOLE, { colour: background });
  drawPieces(pen, filtered(next, absentFrom(moved)), SEED);

  const last = reviewed.value ? null : position.value?.match.last_move;
  for (const cell of last ? [...removedBy(last), ...(last.birth ? [last.birth] : [])] : [])
    pen.strokeBox(boxOf(cell), colour("--muted"), { dashed: true, width: 1 });
  for (const cell of removedBy(move)) drawCross(pen, cell, colour("--text"));
  if (move.birth) pen.strokeBox(boxOf(move.birth), colour("--text"), { width: 2.5 });

  const cursor = isKeyboardCursor.value || isMyTurn.value ? cursorCell() : null;
  if (cursor && contains(BOX, cursor))
    pen.strokeBox(boxOf(cursor), colour(isKeyboardCursor.value ? "--accent" : "--border-strong"), { width: 2 });
});

/** The part of the window that the controls leave for the board. */
const space = signal(/** @type {DOMRect | null} */ (null));

/** @param {HTMLElement} element @returns {() => void} What stops it */
export function keepBoardIn(element) {
  const observer = new ResizeObserver(() => {
    space.value = element.getBoundingClientRect();
  });
  for (const watched of [element, stage.canvas]) observer.observe(watched);
  return () => observer.disconnect();
}

/** The camera that shows all of the board in that part. @param {DOMRect} area */
function fittedTo({ x, y, width, height }) {
  const { width: across, height: down } = stage.camera;
  const centred = stage.camera.with({ width, height }).fitted(BOX).with({ width: across, height: down });
  return centred.panned(x + (width - across) / 2, y + (height - down) / 2);
}

export function fitBoard() {
  if (space.value) stage.moveTo(fittedTo(space.value));
}

space.subscribe(fitBoard);
computed(() => position.value !== null).subscribe(fitBoard); // the room has just fitted its camera to the first cells

// Someone may zoom in, to hit a cell with a finger. Otherwise the board stays put.
let isFitting = false;
camera.subscribe(({ scale }) => {
  if (isFitting || !space.value || scale > fittedTo(space.value).scale) return;
  isFitting = true;
  queueMicrotask(() => {
    fitBoard();
    isFitting = false;
  });
});
