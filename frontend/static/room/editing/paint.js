/** Sends cells to the board, or while drafting, marks them. */

/** @import { Drawing } from "../../life/drawing.js" */
/** @import { Cell } from "../../life/geometry.js" */
/** @import { Tool } from "../tools/types.js" */
import { byState, filtered, inState, joined, stateIn } from "../../life/drawing.js";
import { contains } from "../../life/geometry.js";
import { limitsOf } from "../../life/view/camera.js";
import { echo, stateAt } from "../replica/echo.js";
import { command } from "../session/connection.js";
import { uniqueId } from "../session/outbox.js";
import { space } from "../session/state.js";
import { drafted } from "./state.js";

const CELLS_IN_A_COMMAND = 8192;

/** @type {{gesture: string, before: Drawing}[]} */
let draftSteps = [];

export function startDraft() {
  [drafted.value, draftSteps] = [joined([]), []];
}

/** @returns {boolean} Whether the draft had a gesture to undo */
export function undoInDraft() {
  const step = drafted.value && draftSteps.pop();
  if (step) drafted.value = step.before;
  return Boolean(step);
}

/** @param {Cell[]} cells */
export function onBoard(cells) {
  const box = limitsOf(space.value);
  return box ? cells.filter((cell) => contains(box, cell)) : cells;
}

/** A cell's state where the tools draw: in the draft, or else on the board. @param {Cell} cell */
export function stateUnderTool(cell) {
  return drafted.value ? (stateIn(drafted.value, cell) ?? 0) : stateAt(cell);
}

/** The states that a tool's edit gives its cells. @param {{cells: Cell[], alive: boolean}} edit @param {Tool} tool @param {number} state The chosen one */
export function inked({ cells, alive }, { ink }, state) {
  if (!ink) return inState(cells, alive ? state : 0);
  return { cells, states: cells.map((cell) => ink.applied(stateUnderTool(cell), alive)) };
}

/**
 * With `mark`, the state is only what we expect. The room marks the cells as they are by then, which may be later.
 * @param {Cell[]} cells @param {number} state @param {string} gesture @param {boolean} [mark] @returns {Promise<unknown>}
 */
export async function paint(cells, state, gesture, mark) {
  const touched = new Map(onBoard(cells).map((cell) => [String(cell), cell]));
  const stroke = inState([...touched.values()], state);
  if (!drafted.value) return send(stroke, gesture, mark);
  if (draftSteps.at(-1)?.gesture !== gesture) draftSteps.push({ gesture, before: drafted.value });
  const untouched = filtered(drafted.value, (cell) => !touched.has(String(cell)));
  drafted.value = state ? joined([untouched, stroke]) : untouched;
}

/** @param {Drawing} drawing @param {string} gesture @param {boolean} [mark] */
function send(drawing, gesture, mark) {
  const answers = [];
  for (const [state, cells] of byState(drawing)) {
    for (let start = 0; start < cells.length; start += CELLS_IN_A_COMMAND) {
      const part = cells.slice(start, start + CELLS_IN_A_COMMAND);
      answers.push(command({ type: "paint", cells: part, ...(mark === undefined ? { state } : { mark }), gesture }));
      echo(inState(part, state), answers[answers.length - 1]);
    }
  }
  return Promise.all(answers);
}

export async function placeDraft() {
  const marked = drafted.value;
  if (!marked) return;
  startDraft();
  const answers = await send(marked, uniqueId());
  if (answers.includes(null)) drafted.value = drafted.value ? joined([marked, drafted.value]) : marked;
}
