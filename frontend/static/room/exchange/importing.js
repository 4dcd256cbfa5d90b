/** Brings a pattern into the room, with the changes that the room needs for it, if the person agrees. They wait
 * until it is placed. */

/** @import { Stamp } from "../editing/stamp-shape.js" */
/** @import { Configuration } from "../session/protocol.js" */
/** @import { Reading } from "./reading.js" */
import { needsEdges } from "../../life/engine/rules.js";
import { dismiss, toast } from "../../shared/toasts.js";
import { showBox } from "../board/view.js";
import { float, placeStamp } from "../editing/stamp.js";
import { stamp } from "../editing/state.js";
import { population, rule } from "../replica/client.js";
import { board, can, edges } from "../session/state.js";
import { ask } from "../ui/messages.js";
import { dialog } from "../ui/slots.js";
import { boardSizeFor, LARGEST_SIDE, readPattern } from "./reading.js";

/** @param {string | Blob} file */
export async function importPattern(file) {
  if (!can("draw")) throw new Error("You can watch this room, but not draw in it.");
  const patience = setTimeout(() => {
    waiting = toast("Reading the pattern…");
  }, 500);
  /** @type {ReturnType<typeof toast> | undefined} */
  let waiting;
  const reading = await readPattern(file).finally(() => {
    clearTimeout(patience);
    if (waiting) dismiss(waiting);
  });
  dialog.value = null;
  const changes = await chooseChanges(reading);
  if (!changes) return;
  for (const notice of reading.notices ?? []) toast(notice);
  // On an empty board there is nothing to aim at, so it lands in the middle, ready to run.
  const lands = population.value === 0;
  const { grid } = reading;
  const { width, height } = { ...board.value, ...changes.configuration };
  const isHome = lands && grid && grid.width === width && grid.height === height;
  float(reading.shape, { ...changes, follows: !lands, ...(isHome && { x: grid.x, y: grid.y }) });
  if (!lands || !stamp.value) return;
  showBox(stamp.value);
  await placeStamp();
}

/** @param {Reading} reading @returns {Promise<Pick<Stamp, "configuration" | "definition"> | null>} Null if cancelled */
export async function chooseChanges(reading) {
  const size = await chooseSize(reading);
  const switched = size && (await chooseRule(reading, size));
  if (!size || !switched) return null;
  const configuration = { ...size, ...switched };
  if (!Object.keys(configuration).length) return {};
  return { configuration, definition: switched.rule ? reading.definition : undefined };
}

/** @param {Reading} reading @returns {Promise<Configuration | null>} */
async function chooseSize({ shape: { width, height }, grid }) {
  const box = edges.value;
  const fits = !box || (width <= box.width && height <= box.height);
  const needs = `This pattern is ${sizeOf({ width, height })} cells, and this board is ${box && sizeOf(box)}.`;
  if (!can("settings")) {
    if (fits) return {};
    throw new Error(`${needs} Only the room's owner can change that.`);
  }
  if (grid) {
    const own = { width: grid.width, height: grid.height, topology: grid.topology };
    if (isShown(own)) return {};
    const made = `This pattern was made for a board of ${sizeOf(own)} ${own.topology === "torus" ? "that wraps" : "with dead edges"}.`;
    const choice = await ask("Use the pattern's board?", made, [
      "Switch the board",
      ...(fits ? ["Keep this board"] : []),
    ]);
    return choice ? (choice === "Switch the board" ? own : {}) : null;
  }
  if (fits) return {};

  const larger = boardSizeFor({ width, height }, box);
  const grow = `Grow to ${sizeOf(larger)}`;
  const choices = [...(Math.max(width, height) <= LARGEST_SIDE ? [grow] : []), "Make it infinite"];
  const choice = await ask("The pattern is too large", needs, choices);
  return choice ? (choice === grow ? larger : { topology: "infinite" }) : null;
}

/** @param {Reading} reading @param {Configuration} size What has been chosen so far @returns {Promise<Configuration | null>} */
async function chooseRule({ shape, rule: wanted, definition }, size) {
  const present = board.value?.rule;
  if (wanted === present) return {};
  const { states } = rule.value;
  const suits = shape.cells ? shape.states.every((state) => state < states) : definition.states <= states;
  const why = `This pattern is made for the rule ${wanted}, and this room runs ${present}${suits ? "" : ", which lacks some of its states"}.`;
  if (!can("settings")) {
    if (suits) return {};
    throw new Error(`${why} Only the room's owner can change that.`);
  }
  const isPlane = (size.topology ?? board.value?.topology) === "infinite";
  const torus = isPlane && needsEdges(definition) ? boardSizeFor(shape) : null;
  const text = torus ? `${why} That rule needs edges, so the board becomes a torus of ${sizeOf(torus)}.` : why;
  const choice = await ask("Switch the rule?", text, [`Switch to ${wanted}`, ...(suits ? [`Keep ${present}`] : [])]);
  if (!choice?.startsWith("Switch")) return choice ? {} : null;
  return { rule: wanted, ...(torus && { ...torus, topology: "torus" }) };
}

/** @param {{width: number, height: number}} size */
function sizeOf({ width, height }) {
  return `${width.toLocaleString("en")} × ${height.toLocaleString("en")}`;
}

/** @param {Configuration} changes */
function isShown(changes) {
  return Object.entries(changes).every(([field, value]) => Reflect.get(board.value ?? {}, field) === value);
}
