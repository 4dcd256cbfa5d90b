/** The small things that the server-rendered pages have in common. */

import { request } from "../shared/api.js";
import { copyText } from "../shared/clipboard.js";
import { attempt } from "../shared/toasts.js";

/**
 * An element that the page is known to have.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [root]
 */
export function find(selector, type, root = document) {
  const element = root.querySelector(selector);
  if (!(element instanceof type)) throw new TypeError(`No ${type.name} matches ${selector}`);
  return element;
}

/** Replace parts of the page by what the server makes of them now. @param {string[]} selectors */
export async function refresh(...selectors) {
  const text = await (await request("GET", location.href)).text();
  const page = new DOMParser().parseFromString(text, "text/html");
  for (const selector of selectors) find(selector, HTMLElement).replaceWith(find(selector, HTMLElement, page));
}

/** @param {unknown} error */
export const reasonOf = (error) => (error instanceof Error ? error.message : String(error));

/** Run an action unless the element's last one is still under way. @param {HTMLElement} element @param {() => Promise<unknown>} action */
function unlessBusy(element, action) {
  if (element.ariaBusy) return;
  element.ariaBusy = "true";
  action().finally(() => {
    element.ariaBusy = null;
  });
}

/**
 * A failure is shown as a toast.
 * @param {string | Element} target a button or a link, or its selector
 * @param {(button: HTMLElement) => Promise<unknown>} action
 */
export function onPress(target, action) {
  const button = typeof target === "string" ? find(target, HTMLElement) : /** @type {HTMLElement} */ (target);
  button.addEventListener("click", (event) => {
    event.preventDefault();
    unlessBusy(button, () => attempt(() => action(button)));
  });
}

/**
 * A failure is shown in the form's alert, and what was typed stays. Resetting the form aborts the action's signal.
 * @param {HTMLFormElement | null} form
 * @param {(fields: FormData, signal: AbortSignal) => Promise<unknown>} action
 */
export function onSubmit(form, action) {
  if (!form) return;
  const alert = find(".error[role=alert]", HTMLElement, form);
  const show = (/** @type {string} */ reason) => Object.assign(alert, { hidden: false, textContent: reason });
  let wanted = new AbortController();
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    alert.hidden = true;
    unlessBusy(form, () => attempt(() => action(new FormData(form, event.submitter), wanted.signal), show));
  });
  form.addEventListener("reset", () => {
    alert.hidden = true;
    wanted.abort();
    wanted = new AbortController();
  });
}

/** @param {string} text */
export async function copy(text) {
  if (!(await copyText(text))) throw new Error("The browser did not allow copying.");
}
