/** What the browser keeps for us. Storage may be blocked or damaged, and then things last only as long as the page. */

import { signal } from "@preact/signals";

/** A signal that is stored as it changes.
 * @template T @param {"localStorage" | "sessionStorage"} place @param {string} name @param {T} initial */
export function stored(place, name, initial) {
  const [key, kept] = [`lifeserver.${name}`, signal(initial)];
  try {
    kept.value = JSON.parse(window[place].getItem(key) ?? "null") ?? initial;
  } catch {
    // The initial value holds.
  }
  kept.subscribe((value) => {
    try {
      window[place].setItem(key, JSON.stringify(value));
    } catch {
      // It still holds for this page.
    }
  });
  return kept;
}

/** It starts afresh on a later visit. @template T @param {string} name @param {T} initial */
export function keptOverReload(name, initial) {
  const kept = stored("sessionStorage", name, initial);
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  if (visit?.type !== "reload") kept.value = initial;
  return kept;
}
