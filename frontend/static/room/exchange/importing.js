/** Brings a pattern into the room, with the changes that the room needs for it, if the person agrees. They wait
 * until it is placed. */

/** @import { Stamp } from "../editing/stamp-shape.js" */
/** @import { Configuration } from "../session/protocol.js" */
/** @import { Reading } from "./reading.js" */
import { LIFE, needsEdges } from "../../life/engine/rules.js";
import { baseOf, living } from "../../life/history.js";
import { isSameName, missingTable, tableName, textOf, withTable } from "../../shared/rule-files.js";
import { dismiss, toast } from "../../shared/toasts.js";
import { showBox } from "../board/view.js";
import { configure } from "../editing/configuring.js";
import { float, placeStamp } from "../editing/stamp.js";
import { shapeOf } from "../editing/stamp-shape.js";
import { stamp } from "../editing/state.js";
import { population, rule } from "../replica/client.js";
import { board, can, edges, edgesOf, space } from "../session/state.js";
import { tableDialog } from "../ui/dialogs/table.js";
import { ask } from "../ui/messages.js";
import { dialog, openDialog } from "../ui/slots.js";
import { ownTable } from "./own-table.js";
import { boardSizeFor, configurationFor, LARGEST_SIDE, readPattern } from "./reading.js";

/** @type {Record<string, string>} */
const GRIDS = {
  torus: "that wraps",
  bounded: "with dead edges",
  klein: "that is a Klein bottle",
  "cross-surface": "that is a cross-surface",
  sphere: "that is a sphere",
};

/** The last pattern that could not be read for want of its table. @type {{name: string, text: string} | null} */
let unread = null;

/**
 * @param {string | Blob} file A pattern, or a .rule file
 * @param {(name: string, refusal: unknown) => void} askForTable One that the server lacks. Its text is for `importTable`
 * @returns {Promise<void>}
 */
export async function importPattern(file, askForTable = (name) => openDialog(tableDialog(name, importTable))) {
  if (!can("draw")) throw new Error("You can watch this room, but not draw in it.");
  const start = typeof file === "string" ? file : await file.slice(0, 300).text();
  const text = tableName(start) ? await textOf(file) : "";
  if (text && !/^\s*x\s*=\s*\d/m.test(text)) return importTable(text);
  try {
    await bringIn(file);
  } catch (error) {
    const name = missingTable(error);
    if (!name) throw error;
    const pattern = await textOf(file);
    if (ownTable.value && isSameName(name, board.value?.rule)) return bringIn(withTable(pattern, ownTable.value));
    unread = { name, text: pattern };
    askForTable(name, error);
  }
}

/** It is for the pattern that waits for it, or else for the room. @param {string} table */
export async function importTable(table) {
  const name = tableName(table) ?? "";
  if (unread && isSameName(name, unread.name)) {
    await bringIn(withTable(unread.text, table));
    unread = null;
    return;
  }
  if (!can("settings")) throw new Error(`That is the rule table ${name}. Only the room's owner can change the rule.`);
  const choice = await ask("Switch the rule?", `That is the rule table ${name}, with no pattern.`, [
    `Switch to ${name}`,
  ]);
  if (choice && (await configure({ rule: table }))) dialog.value = null;
}

/** @param {string | Blob} file */
async function bringIn(file) {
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
  const { width, height } = { ...board.value, ...changes.configuration, ...changes.space };
  const isHome = lands && grid && !changes.source && grid.width === width && grid.height === height;
  float({ ...reading.shape, ...changes }, { ...changes, follows: !lands, ...(isHome && { x: grid.x, y: grid.y }) });
  if (!lands || !stamp.value) return;
  showBox(stamp.value);
  await placeStamp();
}

/** @param {Reading} reading @returns {Promise<Partial<Stamp> | null>} Null if cancelled */
export async function chooseChanges(reading) {
  const size = await chooseSize(reading);
  const switched = size && (await chooseRule(reading, size));
  if (!size || !switched) return null;
  const cells = !switched.rule && losesMarks(reading) ? withoutMarks(reading) : {};
  const configuration = { ...size, ...switched };
  if (!Object.keys(configuration).length) return cells;
  const definition = switched.rule ? reading.definition : undefined;
  if (!reading.grid || !size.topology || switched.topology) return { ...cells, configuration, definition };
  const onGrid = configurationFor(switched.rule ?? (ownTable.value || board.value?.rule) ?? "", reading.grid);
  const { topology, width, height, twists, shifts } = reading.grid;
  const { rule: _rule, ...gridAlone } = onGrid;
  if (!onGrid.topology)
    return { ...cells, configuration: onGrid, definition, space: { topology, width, height, twists, shifts } };
  return { ...cells, configuration: switched.rule ? onGrid : gridAlone, definition };
}

/** Whether it is a History pattern, of which this room's rule can hold just the live cells. @param {Reading} reading */
function losesMarks(reading) {
  return baseOf(reading.rule) !== null && rule.value.states === 2;
}

/** @param {Reading} reading @returns {Partial<Stamp>} */
function withoutMarks({ shape: { cells, states }, rule: spelling }) {
  if (!cells) return {};
  const plain = shapeOf(living({ cells, states }), baseOf(spelling) ?? "", LIFE);
  if (!plain) throw new Error("That pattern has marks, but no live cells.");
  const { x: _x, y: _y, ...shape } = plain;
  return shape;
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
    if (grid.suffix === space.value.suffix) return {};
    const made = `This pattern was made for a board of ${sizeOf(own)} ${GRIDS[own.topology]}${grid.shifts?.some(Boolean) ? ", with a shift" : ""}.`;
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
async function chooseRule({ shape, rule: wanted, table, definition }, size) {
  const present = board.value?.rule;
  const isSameTable = table ? definition.nodes === rule.value.nodes || table === ownTable.value : !ownTable.value;
  if ((wanted === present && isSameTable) || wanted === baseOf(present ?? "")) return {};
  const { states } = rule.value;
  const suits =
    (baseOf(wanted) && states === 2) ||
    (shape.cells ? shape.states.every((state) => state < states) : definition.states <= states);
  const why = `This pattern is made for the rule ${wanted}, and this room runs ${wanted === present ? "another table of that name" : present}${suits ? "" : ", which lacks some of its states"}.`;
  if (!can("settings")) {
    if (suits) return {};
    throw new Error(`${why} Only the room's owner can change that.`);
  }
  const isPlane = !edgesOf({ ...board.value, ...size });
  const torus = isPlane && needsEdges(definition) ? boardSizeFor(shape) : null;
  const marks = baseOf(wanted) && states === 2 ? ` Keeping ${present} leaves out its marks.` : "";
  const text = torus ? `${why} That rule needs edges, so the board becomes a torus of ${sizeOf(torus)}.` : why + marks;
  const choice = await ask("Switch the rule?", text, [`Switch to ${wanted}`, ...(suits ? [`Keep ${present}`] : [])]);
  if (!choice?.startsWith("Switch")) return choice ? {} : null;
  return { rule: table || wanted, ...(torus && { ...torus, topology: "torus" }) };
}

/** @param {{width: number, height: number}} size */
function sizeOf({ width, height }) {
  return [width, height].map((side) => (side ? side.toLocaleString("en") : "∞")).join(" × ");
}
