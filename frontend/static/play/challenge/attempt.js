/** What the server has said of this room's attempt, and trying the drawing. */

/** @import { Signal } from "@preact/signals" */
/** @import { Box } from "../../life/geometry.js" */
/** @import { Marks } from "./marks.js" */
import { computed, signal } from "@preact/signals";
import { putDownSelection } from "../../room/editing/selection.js";
import { generation, population } from "../../room/replica/client.js";
import { command, on } from "../../room/session/connection.js";
import { isRunning, play, slug, you } from "../../room/session/state.js";
import { api } from "../../shared/api.js";
import { toasts } from "../../shared/toasts.js";

/**
 * @typedef {object} Facts
 * @property {Marks & {slug: string, url: string, name: string, brief: string, hint: string, task: string, max_cells: number | null, author: {id: number, name: string} | null}} challenge
 * @property {{name: string, solved: boolean}} attempt
 * @property {Box} view
 * @property {{name: string, room: string, since: string} | null} shown
 * @property {string | null} next
 */
/** @typedef {{solved: boolean, detail: string, decided: boolean}} Verdict */

const RETRY_MILLISECONDS = 3000;

/** @type {Signal<Facts | null>} */
export const facts = signal(null);
/** Of the drawing that the board began with. @type {Signal<Verdict | null>} */
export const verdict = signal(null);
export const isChecking = signal(false);

/** How many cells have been added, at generation 0. */
export const drawn = computed(() => population.value - Number(Reflect.get(play.value ?? {}, "given") ?? 0));
export const hasRun = computed(() => generation.value > 0 || isRunning.value);
export const isPupil = computed(() => you.value?.role === "owner");
export const isTeacher = computed(() => Boolean(you.value) && facts.value?.challenge.author?.id === you.value?.id);

let latest = 0;

export async function refresh() {
  const mine = ++latest;
  const answer = await api("GET", `rooms/${slug}/challenge/`).catch(() => null);
  if (mine !== latest) return;
  if (answer) facts.value = answer;
  else setTimeout(() => mine === latest && refresh(), RETRY_MILLISECONDS);
}

on("open", refresh);
on("challenge", (news) => {
  verdict.value = news.verdict ?? verdict.value;
  refresh();
});

// A verdict stays while they go back to the drawing, to be read, and goes when they change it.
function forgetVerdict() {
  verdict.value = null;
}
on("step", ({ patches }) => patches && forgetVerdict());
on(
  "activity",
  ({ events }) => events.some((/** @type {{action: string}} */ { action }) => action === "clear") && forgetVerdict(),
);

/** Runs the board while the server judges it. The check follows the ack, so it sees every stroke before it. */
export async function tryDrawing() {
  if (isChecking.value) return;
  [isChecking.value, verdict.value] = [true, null];
  toasts.value = []; // on a phone the verdict would push them up over the board
  try {
    putDownSelection();
    if (await command({ type: "play" })) verdict.value = await api("POST", `rooms/${slug}/challenge/check/`);
  } finally {
    isChecking.value = false;
  }
}

export function backToDrawing() {
  return command({ type: "rewind", generation: 0 });
}
