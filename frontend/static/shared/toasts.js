/** Brief messages at the foot of any page, and the way that a failure becomes one. */

/** @import { Signal } from "@preact/signals" */
import { signal } from "@preact/signals";
import { html } from "./ui.js";

/** @typedef {{text: string, isError?: boolean, topic?: string, action?: {label: string, run: () => unknown}}} Toast */

const MOST_TOASTS = 3;

/** @type {Signal<Toast[]>} */
export const toasts = signal([]);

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
export function toastError(text) {
  toast(text, { isError: true });
}

/** Do something that may fail, and show why if it does. @param {() => unknown} work @param {(reason: string) => unknown} show */
export async function attempt(work, show = toastError) {
  try {
    await work();
  } catch (error) {
    // A mistake in the program is no news for the person, and must not be swallowed.
    if (!(error instanceof Error) || error instanceof TypeError || error instanceof ReferenceError) throw error;
    if (error.name !== "AbortError") show(error.message);
  }
}

/** The contents of a page's element of the class `toasts`. */
export function Toasts() {
  return toasts.value.map(
    (entry) => html`
    <div key=${entry} class="toast ${entry.isError ? "error" : ""}">
      <span>${entry.text}</span>
      ${entry.action && html`<button type="button" class="button quiet" onClick=${() => [dismiss(entry), entry.action?.run()]}>${entry.action.label}</button>`}
    </div>`,
  );
}
