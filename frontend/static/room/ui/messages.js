/** Ways to tell the person something, or ask. The views are in overlays.js. */

/** @import { Signal } from "@preact/signals" */
import { signal } from "@preact/signals";

/** @typedef {{text: string, isError?: boolean, topic?: string, action?: {label: string, run: () => unknown}}} Toast */
/** @typedef {{title: string, text: string, choices: string[], answer: (choice: string | null) => void}} Question */

const MOST_TOASTS = 3;

/** @type {Signal<Toast[]>} */
export const toasts = signal([]);
/** @type {Signal<Question | null>} */
export const question = signal(null);
/** For screen readers alone. */
export const announcement = signal("");

/** A toast replaces an earlier one on the same topic. @param {string} text @param {Omit<Toast, "text">} options */
export function toast(text, options = {}) {
  const entry = { text, topic: text, ...options };
  toasts.value = [...toasts.peek().filter(({ topic }) => topic !== entry.topic), entry].slice(-MOST_TOASTS);
  setTimeout(() => dismiss(entry), entry.action ? 12_000 : 2500 + 50 * text.length);
  return entry;
}

/** @param {Toast} entry */
export function dismiss(entry) {
  toasts.value = toasts.value.filter((other) => other !== entry);
}

/** @param {string} text */
export function complain(text) {
  toast(text, { isError: true });
}

/** Do something that may fail, and show why if it does. @param {() => unknown} work */
export async function attempt(work) {
  try {
    await work();
  } catch (error) {
    // A mistake in the program is no news for the person, and must not be swallowed.
    if (!(error instanceof Error) || error instanceof TypeError || error instanceof ReferenceError) throw error;
    if (error.name !== "AbortError") complain(error.message);
  }
}

/** @param {string} title @param {string} text @param {string[]} choices The first is the suggested one
 * @returns {Promise<string | null>} Null if cancelled */
export function ask(title, text, choices) {
  question.value?.answer(null);
  return new Promise((resolve) => {
    const answer = (/** @type {string | null} */ choice) => {
      question.value = null;
      resolve(choice);
    };
    question.value = { title, text, choices, answer };
  });
}
