/** A page's dialogs whose contents are components. */

/** @import { ComponentChild } from "preact" */
import { render } from "preact";
import { find } from "./dom.js";

/**
 * The contents exist only while the dialog is open, so closing it cancels their work.
 * @param {string} id @param {(body: DOMStringMap) => ComponentChild} contents is given the data of the dialog's body
 */
export function fillWhileOpen(id, contents) {
  const dialog = find(`#${id}`, HTMLDialogElement);
  const body = find(".dialog-body", HTMLElement, dialog);
  // This captures, so that there is a control to focus by the time that the dialog opens.
  find(`[data-opens="${id}"]`, HTMLElement).addEventListener("click", () => render(contents(body.dataset), body), {
    capture: true,
  });
  dialog.addEventListener("close", () => dialog.open || render(null, body));
}
