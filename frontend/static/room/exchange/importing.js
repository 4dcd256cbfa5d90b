/** Brings a pattern into the room, changing the room to suit it if the person agrees. */

import { dismiss, toast } from "../../shared/toasts.js";
/** @import { Configuration } from "../session/protocol.js" */
/** @import { Reading } from "./reading.js" */
import { showBox } from "../board/view.js";
import { float, placeStamp } from "../editing/stamp.js";
import { stamp } from "../editing/state.js";
import { population } from "../replica/client.js";
import { command } from "../session/connection.js";
import { board, can, edges } from "../session/state.js";
import { ask } from "../ui/messages.js";
import { dialog } from "../ui/slots.js";
import { LARGEST_SIDE, readPattern } from "./reading.js";

const ROOM_TO_SPARE = 64;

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
  if (!(await makeRoomFor(reading))) return;
  for (const notice of reading.notices ?? []) toast(notice);
  // On an empty board there is nothing to aim at, so it lands in the middle, ready to run.
  const lands = population.value === 0;
  const { grid } = reading;
  const isHome = lands && grid && isShown({ width: grid.width, height: grid.height });
  float(reading, { follows: !lands, ...(isHome && { x: grid.x, y: grid.y }) });
  if (!lands || !stamp.value) return;
  showBox(stamp.value);
  await placeStamp();
}

/** @param {Reading} reading @returns {Promise<boolean>} Whether to go on */
export async function makeRoomFor(reading) {
  const size = await chooseSize(reading);
  const rule = size && (await chooseRule(reading));
  if (!size || !rule) return false;
  const changes = { ...size, ...rule };
  if (!Object.keys(changes).length) return true;
  if (!(await command({ type: "configure", ...changes }))) return false;
  await boardShows(changes);
  return true;
}

/** @param {Reading} reading @returns {Promise<Configuration | null>} */
async function chooseSize({ width, height, grid }) {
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

  /** @param {number} needed @param {number} present */
  const side = (needed, present) => Math.min(Math.max(needed + 2 * ROOM_TO_SPARE, present), LARGEST_SIDE);
  const larger = { width: side(width, box.width), height: side(height, box.height) };
  const grow = `Grow to ${sizeOf(larger)}`;
  const choices = [...(Math.max(width, height) <= LARGEST_SIDE ? [grow] : []), "Make it infinite"];
  const choice = await ask("The pattern is too large", needs, choices);
  return choice ? (choice === grow ? larger : { topology: "infinite" }) : null;
}

/** @param {Reading} reading @returns {Promise<Configuration | null>} */
async function chooseRule({ rule }) {
  const present = board.value?.rule;
  if (rule === present || !can("settings")) return {};
  const why = `This pattern is made for the rule ${rule}, and this room runs ${present}.`;
  const choice = await ask("Switch the rule?", why, [`Switch to ${rule}`, `Keep ${present}`]);
  return choice ? (choice.startsWith("Switch") ? { rule } : {}) : null;
}

/** @param {{width: number, height: number}} size */
function sizeOf({ width, height }) {
  return `${width.toLocaleString("en")} × ${height.toLocaleString("en")}`;
}

/** @param {Configuration} changes */
function isShown(changes) {
  return Object.entries(changes).every(([field, value]) => Reflect.get(board.value ?? {}, field) === value);
}

/** The answer to a command can overtake the key frame that it causes. @param {Configuration} changes */
async function boardShows(changes) {
  for (let waited = 0; !isShown(changes) && waited < 5000; waited += 20) {
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}
