/** How many cells we have left to draw. The server says so with each edit, and between those we count the refill. */

/** @import { Signal } from "@preact/signals" */
/** @import { Answer, Budget } from "../session/protocol.js" */
import { computed, effect, signal } from "@preact/signals";
import { api } from "../../shared/api.js";
import { html } from "../../shared/ui.js";
import { on } from "../session/connection.js";
import { can, play, slug, status } from "../session/state.js";
import { grouped } from "../ui/controls.js";

const TICK_MILLISECONDS = 250;

/** As text, so that it changes only when the terms do. */
const terms = computed(() => (play.value?.kind === "budget" ? JSON.stringify(play.value) : "null"));
/** @type {Signal<Budget | null>} */
export const budget = computed(() => JSON.parse(terms.value));

/** @type {Signal<{left: number, at: number} | null>} */
const told = signal(null);
const now = signal(Date.now());

const left = computed(() => {
  if (!budget.value || !told.value) return null;
  const { cells, seconds } = budget.value;
  const refilled = (Math.max(now.value - told.value.at, 0) / 1000 / seconds) * cells;
  return Math.min(cells, Math.floor(told.value.left + refilled));
});

/** @param {Pick<Answer, "budget_left">} answer */
function hear({ budget_left }) {
  if (typeof budget_left === "number") told.value = { left: budget_left, at: Date.now() };
}

on("ack", hear);
on("refused", hear);

effect(() => {
  if (!budget.value || status.value !== "live") return;
  const asked = Date.now();
  // If this fails, the answer to the next edit tells.
  api("GET", `rooms/${slug}/budget/`).then(
    (answer) => (told.peek()?.at ?? 0) < asked && hear(answer),
    () => {},
  );
  const timer = setInterval(() => {
    now.value = Date.now();
  }, TICK_MILLISECONDS);
  return () => clearInterval(timer);
});

export function BudgetMeter() {
  if (!budget.value || left.value === null || !can("draw")) return null;
  const { cells } = budget.value;
  return html`
    <label class="panel budget">
      <progress max=${cells} value=${left.value} aria-label="Your budget" />
      <span><b>${grouped(left.value)}</b> of ${grouped(cells)} cells left</span>
    </label>`;
}
