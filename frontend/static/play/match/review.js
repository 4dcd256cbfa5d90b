/** Stepping through a match that is over. The page replays its moves, so the room stays as it ended. */

/** @import { Signal } from "@preact/signals" */
/** @import { Drawing } from "../../life/drawing.js" */
/** @import { Rule } from "../../life/engine/rules.js" */
/** @import { Cell } from "../../life/geometry.js" */
/** @import { Move } from "./types.js" */
import { computed, signal } from "@preact/signals";
import { inState, joined } from "../../life/drawing.js";
import { clamp } from "../../life/geometry.js";
import { slug } from "../../room/session/state.js";
import { api } from "../../shared/api.js";
import { outcome, STATES } from "./moves.js";
import { match, position } from "./state.js";

/** @typedef {{cells: Drawing, move: Move}} Turn */

/** Each turn's board, and what was played on it. @type {Signal<Turn[]>} */
const turns = signal([]);
/** @type {Promise<void> | null} */
let loading = null;

/** How many turns into the match we are looking, or null at its end. @type {Signal<number | null>} */
export const place = signal(null);
export const reviewed = computed(() => (place.value === null ? null : (turns.value[place.value] ?? null)));

/** @param {Rule} rule */
async function load(rule) {
  /** @type {{opening: Cell[][], moves: Move[]}} */
  const { opening, moves } = await api("GET", `rooms/${slug}/match/moves/`);
  let next = joined(opening.map((cells, seat) => inState(cells, STATES[seat])));
  turns.value = moves.map((move, index) => {
    const cells = next;
    ({ next } = outcome(cells, move, STATES[index % 2], rule));
    return { cells, move };
  });
}

/** @param {number} wanted */
export async function goTo(wanted) {
  if (!position.value) return;
  const end = position.value.match.generation;
  place.value = wanted < end && end > 0 ? clamp(wanted, 0, end) : null;
  loading ??= load(position.value.rule).catch((error) => {
    [loading, place.value] = [null, null];
    throw error;
  });
  await loading;
}

/** @param {number} turns */
export function goBy(turns) {
  return goTo((place.value ?? match.value?.generation ?? 0) + turns);
}
