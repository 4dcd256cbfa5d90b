/** Questions for the person, and news for screen readers. The views are in overlays.js. */

/** @import { Signal } from "@preact/signals" */
import { signal } from "@preact/signals";

/** @typedef {{title: string, text: string, choices: string[], suggestsCancel: boolean, answer: (choice: string | null) => void}} Question */

/** @type {Signal<Question | null>} */
export const question = signal(null);
/** For screen readers alone. */
export const announcement = signal("");

/** @param {string} title @param {string} text @param {string[]} choices The first is the suggested one
 * @param {{suggestsCancel?: boolean}} options With it, Space and Enter cancel
 * @returns {Promise<string | null>} Null if cancelled */
export function ask(title, text, choices, { suggestsCancel = false } = {}) {
  question.value?.answer(null);
  return new Promise((resolve) => {
    const answer = (/** @type {string | null} */ choice) => {
      question.value = null;
      resolve(choice);
    };
    question.value = { title, text, choices, suggestsCancel, answer };
  });
}
