/** Each person's share of the live cells, counted from this page's own copy of the board. */

/** @import { Signal } from "@preact/signals" */
import { computed, effect, signal } from "@preact/signals";
import { FIRST_COLOUR, NOBODY } from "../../life/engine/rules.js";
import { api } from "../../shared/api.js";
import { headcount, isMe, nameOf, people } from "../presence/people.js";
import { census } from "../replica/client.js";
import { slug } from "../session/state.js";
import { owners } from "./owners.js";

/** `id` is null for the cells that are nobody's. @typedef {{id: number | null, state: number, population: number, share: number}} Score */

const MILLISECONDS_A_VIEWER = 50;
const ONE_CELL = { x: 0, y: 0, width: 1, height: 1 };

/** Of those who drew here before we came. Null if they no longer exist. @type {Signal<Map<number, string | null>>} */
const fetchedNames = signal(new Map());

/** @param {Int32Array | undefined} populations @param {number} state */
export function shareOf(populations, state) {
  return populations?.[state] ? populations[state] / populations.reduce((sum, count) => sum + count) : 0;
}

/** @param {number | null} id @param {number} state @returns {Score} */
function scoreOf(id, state) {
  const populations = census.value?.populations;
  return { id, state, population: populations?.[state] ?? 0, share: shareOf(populations, state) };
}

/** The most cells first. */
export const scores = computed(() =>
  owners.value
    .map((id, place) => scoreOf(id, FIRST_COLOUR + place))
    .sort((first, second) => second.population - first.population),
);
export const nobodys = computed(() => scoreOf(null, NOBODY));

/** The first few, with our own in place of the last if we are further down. @param {number} count */
export function leaders(count) {
  const [first, own] = [scores.value.slice(0, count), scores.value.find(({ id }) => isMe(id))];
  return !own || first.includes(own) ? first : [...first.slice(0, -1), own];
}

/** @param {number} state */
export function nameOfState(state) {
  const id = owners.value[state - FIRST_COLOUR];
  return id === undefined ? "Nobody" : nameOf(id, fetchedNames.value.get(id) ?? undefined);
}

const lacksNames = computed(() => owners.value.some((id) => !people.value.has(id) && !fetchedNames.value.has(id)));

/** A new one follows each try, since more people may have drawn meanwhile. */
const nextTry = signal({ milliseconds: 0 });

async function fetchNames() {
  try {
    /** @type {{scores: {id: number, name: string | null}[]}} */
    const board = await api("GET", `rooms/${slug}/board/`, { query: { ...ONE_CELL, states: "all" } });
    fetchedNames.value = new Map(board.scores.map(({ id, name }) => [id, name]));
    nextTry.value = { milliseconds: 1000 };
  } catch {
    nextTry.value = { milliseconds: 10_000 }; // meanwhile those people are "Someone", which needs no message
  }
}

effect(() => {
  if (!lacksNames.value) return;
  const turn = Math.random() * headcount.peek() * MILLISECONDS_A_VIEWER; // so that a crowd does not ask all at once
  const timer = setTimeout(fetchNames, nextTry.value.milliseconds + turn);
  return () => clearTimeout(timer);
});
