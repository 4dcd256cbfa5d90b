/** Sends cells to the board, or while drafting, marks them. */

/** @import { Cell } from "../../life/geometry.js" */
import { contains } from "../../life/geometry.js";
import { echo, isAlive } from "../replica/echo.js";
import { command } from "../session/connection.js";
import { uniqueId } from "../session/outbox.js";
import { edges } from "../session/state.js";
import { draft } from "./state.js";

const CELLS_IN_A_COMMAND = 8192;

/** @type {{gesture: string, before: Cell[]}[]} */
let draftSteps = [];

export function startDraft() {
  [draft.value, draftSteps] = [[], []];
}

/** @returns {boolean} Whether the draft had a gesture to undo */
export function undoInDraft() {
  const step = draft.value && draftSteps.pop();
  if (step) draft.value = step.before;
  return Boolean(step);
}

/** @param {Cell[]} cells */
export function onBoard(cells) {
  const box = edges.value;
  return box ? cells.filter((cell) => contains(box, cell)) : cells;
}

/** Whether a stroke that starts here erases. @param {Cell} cell */
export function isMarked([x, y]) {
  return draft.value ? draft.value.some((cell) => cell[0] === x && cell[1] === y) : isAlive(x, y);
}

/** @param {Cell[]} cells @param {boolean} alive @param {string} gesture @returns {Promise<unknown>} */
export async function paint(cells, alive, gesture) {
  const touched = new Map(onBoard(cells).map((cell) => [String(cell), cell]));
  if (!draft.value) return send([...touched.values()], alive, gesture);
  if (draftSteps.at(-1)?.gesture !== gesture) draftSteps.push({ gesture, before: draft.value });
  const untouched = draft.value.filter((cell) => !touched.has(String(cell)));
  draft.value = alive ? [...untouched, ...touched.values()] : untouched;
}

/** @param {Cell[]} cells @param {boolean} alive @param {string} gesture */
function send(cells, alive, gesture) {
  const answers = [];
  for (let start = 0; start < cells.length; start += CELLS_IN_A_COMMAND) {
    const part = cells.slice(start, start + CELLS_IN_A_COMMAND);
    answers.push(command({ type: "paint", cells: part, alive, gesture }));
    echo(part, alive, answers[answers.length - 1]);
  }
  return Promise.all(answers);
}

export async function placeDraft() {
  const cells = draft.value ?? [];
  startDraft();
  const answers = await send(cells, true, uniqueId());
  if (answers.includes(null)) draft.value = [...cells, ...(draft.value ?? [])];
}
