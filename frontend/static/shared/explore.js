/** Starting a soup search, from any page. */
import { api, ensurePerson } from "./api.js";

/** Enough for some rare finds, within about a minute. */
export const USUAL_SOUPS = 100_000;

/** @param {{state: string}} search */
export const isUnfinished = ({ state }) => state === "queued" || state === "running";

/** Start one, and go to its page. @param {object} fields as `POST searches/` takes them */
export async function startSearch(fields) {
  await ensurePerson();
  location.assign(`/s/${(await api("POST", "searches/", { body: fields })).id}`);
}

/** Someone who presses again while their search of the rule runs goes back to that one. @param {string} rule */
export async function explore(rule) {
  const running = (await api("GET", "searches/", { query: { rule, mine: true } })).results.find(isUnfinished);
  if (running) location.assign(`/s/${running.id}`);
  else await startSearch({ rule, soups: USUAL_SOUPS });
}
