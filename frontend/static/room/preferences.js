/** What is personal: kept in this browser, and never sent to the room. The theme is in shared/theme.js. */

import { effect, signal } from "@preact/signals";

const KEY = "lifeserver.board.1";

/** @type {Record<string, unknown>} */
let stored = {};
try {
  stored = JSON.parse(localStorage.getItem(KEY) ?? "{}") ?? {};
} catch {
  // Storage is blocked or damaged, so the defaults hold.
}

/** @template T @param {string} name @param {T} initial */
function remembered(name, initial) {
  return signal(typeof stored[name] === typeof initial ? /** @type {T} */ (stored[name]) : initial);
}

export const preferences = {
  glow: remembered("glow", false),
  grid: remembered("grid", true),
  age: remembered("age", false),
  neighbours: remembered("neighbours", false),
  marks: remembered("marks", true),
  graph: remembered("graph", false),
  density: remembered("density", 0.35),
};

effect(() => {
  const text = JSON.stringify(preferences);
  try {
    localStorage.setItem(KEY, text);
  } catch {
    // They still hold for this visit.
  }
});
