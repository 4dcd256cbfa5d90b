/** The page's side of the replica: passes frames to the worker, confirms them, and holds what is on show. */

/** @import { Signal } from "@preact/signals" */
/** @import { Drawing } from "../../life/drawing.js" */
/** @import { Scene } from "../../life/engine/scene.js" */
/** @import { Box } from "../../life/geometry.js" */
/** @import { FrameName, Patch, StepFrame } from "../session/protocol.js" */
/** @import { Count } from "./census.js" */
/** @import { Report, Update } from "./worker.js" */
import { batch, computed, effect, signal } from "@preact/signals";
import { joined } from "../../life/drawing.js";
import { Planes } from "../../life/engine/planes.js";
import { LIFE, uncoloured } from "../../life/engine/rules.js";
import { contentsOf } from "../../life/engine/scene.js";
import { boxAround, clamp, corners, encloses, shifted } from "../../life/geometry.js";
import { reducedMotion } from "../../shared/theme.js";
import { preferences } from "../preferences.js";
import { on, send } from "../session/connection.js";
import { Emitter } from "../session/emitter.js";
import { board, closeReason, edges, isRunning, pace, partsOnBoard, space, status } from "../session/state.js";
import { Confirmations } from "./confirmations.js";
import { KeyFrameReader } from "./key-frames.js";

export const MOST_CELLS_LISTED = 90_000;
const CALM_MILLISECONDS = 1000 / 3; // with reduced motion, nothing flashes more than three times a second

/** Valid only until the next one comes, when its buffer goes back to the worker. @type {Signal<Scene | null>} */
export const scene = signal(null);
/** @type {Signal<FrameName>} */
export const shown = signal({ epoch: 0, frame: 0 });
export const generation = signal(0);
export const population = signal(0);
const definition = signal(LIFE);
/** The definition of the room's rule. It and `bitmap` leave colours out, since editing is the same with them. */
export const rule = computed(() => uncoloured(definition.value));
export const colouredRule = computed(() => (definition.value.base ? definition.value : null));
const planes = computed(() => contentsOf(scene.value)?.cells);
export const colouredCells = computed(() => (colouredRule.value ? planes.value : undefined));
/** The cells on show, or undefined while a picture is. */
export const bitmap = computed(() => {
  const coloured = colouredCells.value;
  return coloured ? new Planes(coloured.box, coloured.words) : planes.value;
});
/** The last count of a coloured board's states. @type {Signal<Count | null>} */
export const census = signal(null);

const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
const reader = new KeyFrameReader();
const confirmations = new Confirmations(send);
const events = new Emitter();

/** The live cells' box as the server last gave it. @type {Box | null} */
let toldBounds = null;
/** @type {ArrayBuffer | null} */
let spare = null;
let tickedAt = 0;
let shownAt = 0;
let isAwaitingFrame = false;
/** Whether an animation frame has come since the last tick. */
let isDue = false;
let hasWork = false;
let isTicking = false;
/** False if a key frame has come since the last tick was sent. */
let isTickCurrent = false;

/** Hear of each edit at the moment that it shows. @param {(patch: Patch) => void} listener */
export function onPatch(listener) {
  return events.on("patch", listener);
}

/** Hear when the board gets other edges, which may move its cells. @param {(bounds: Box | null) => void} listener */
export function onResize(listener) {
  return events.on("resize", listener);
}

/** The cells of a box, from its corner. Null if we hold only part of it, or listing them might hold up the page.
 * @param {Box} box @returns {Drawing | null} */
export function cellsWithin(box) {
  const [cells, exact, parts] = [bitmap.value, scene.value?.exact, partsOnBoard(box)];
  if (!cells || !exact || !parts.every((part) => encloses(exact, part))) return null;
  if (Math.min(box.width * box.height, population.value) > MOST_CELLS_LISTED) return null;
  return joined(
    parts.map((part) => {
      const found = cells.drawing(part);
      return { ...found, cells: shifted(found.cells, part.dx - box.x, part.dy - box.y) };
    }),
  );
}

/** The box of all live cells. On the plane it may be a moment old. */
export function patternBounds() {
  const seen = bitmap.value?.bounds() ?? null;
  if (edges.value || !population.value || bitmap.value?.population() === population.value) return seen;
  return boxAround([seen, toldBounds].flatMap((box) => (box ? corners(box) : [])));
}

on("open", () => confirmations.reset());
pace.subscribe(({ confirm }) => confirmations.allow(confirm));

on("binary", (message) => {
  const { key, parts } = reader.read(message) ?? {};
  if (!key || !parts) return;
  worker.postMessage({ ...key, parts }, [...new Set(parts.map((part) => part.buffer))]);
  confirmations.received(key);
  [isTickCurrent, toldBounds] = [false, key.bounds];
  const isResized = board.value && (board.value.width !== key.state.width || board.value.height !== key.state.height);
  batch(() => {
    const isAbridged = key.shift > 0 && key.state.rule === board.value?.rule;
    if (!isAbridged && JSON.stringify(key.definition) !== JSON.stringify(definition.value))
      definition.value = key.definition;
    if (JSON.stringify(key.state) !== JSON.stringify(board.value)) board.value = key.state;
    if (key.space.suffix !== space.value.suffix) space.value = key.space;
    status.value = "live";
  });
  if (isResized) events.emit("resize", key.bounds);
  schedule();
});

on("step", (/** @type {StepFrame} */ frame) => {
  worker.postMessage(frame);
  confirmations.received(frame);
  if (frame.state) board.value = frame.state;
  if (frame.bounds !== undefined) toldBounds = frame.bounds;
  schedule();
});

const wantsAges = computed(() => preferences.age.value || preferences.glow.value);
effect(() => {
  if (wantsAges.value && scene.peek()) schedule();
});

/** Work is pulled by animation frames, so a hidden tab replays and confirms little or nothing, and the server holds back. */
function schedule() {
  hasWork = true;
  awaitFrame();
}

function awaitFrame() {
  if (isAwaitingFrame) return;
  isAwaitingFrame = true;
  requestAnimationFrame((now) => {
    [isAwaitingFrame, isDue] = [false, true];
    tickIfDue(now);
  });
}

/** @param {number} now */
function tickIfDue(now) {
  if (!isDue || !hasWork || isTicking) return;
  const seconds = clamp((now - tickedAt) / 1000, 0, 0.1);
  [tickedAt, isDue, hasWork, isTicking, isTickCurrent] = [now, false, false, true, true];
  awaitFrame(); // before the canvas asks for it, so that the worker has its next tick while the page draws
  const request = {
    type: "tick",
    seconds,
    gap: pace.value.seconds,
    running: isRunning.value,
    ages: wantsAges.value,
    wantsScene: !reducedMotion.matches || !isRunning.value || now - shownAt >= CALM_MILLISECONDS,
    spare,
  };
  worker.postMessage(request, spare ? [spare] : []);
  spare = null;
}

worker.addEventListener("message", (/** @type {MessageEvent<Report>} */ { data: report }) => {
  isTicking = false;
  if (hasWork || report.isBehind) schedule();
  if (report.update) show(report.update, report.replayed);
  if (report.count) census.value = report.count;
  for (const patch of report.patches) events.emit("patch", patch);
  if (isTickCurrent) confirmations.replayed(report.replayed.frame, report.needsKey);
  tickIfDue(performance.now()); // if it took longer than a frame, the worker has no time to idle
});

worker.addEventListener("error", () => {
  closeReason.value = {
    code: "broken",
    detail: "The board could not be loaded, or this browser is too old to run it.",
  };
});

/** @param {Update} update @param {FrameName} frame The last that it includes */
function show(update, frame) {
  spare = scene.value?.buffer ?? null;
  shownAt = performance.now();
  batch(() => {
    scene.value = update.scene;
    shown.value = frame;
    generation.value = update.generation;
    population.value = update.population;
  });
}
