/**
 * Whose the keys are. Someone who is typing goes on typing until they turn to something else themselves: by a click on
 * the board or on another control, by Tab, or by Esc. Whatever else takes the focus from their field, a letter is
 * never taken for a command.
 */

import { toast } from "../../shared/toasts.js";

const FIELDS = "textarea, input:not([type=range], [type=checkbox], [type=radio], [type=file])";
const CONTROLS = "a, button, input, select, summary, textarea, label";

/** Where the person is typing, whether or not it has the focus. @type {HTMLInputElement | null} */
let field = null;
/** Whether they have typed since they last sent the field's form or pressed anything. */
let isMidText = false;
/** A control that has the focus only because it was clicked. @type {Element | null} */
let clicked = null;

/** @param {EventTarget | null} target @param {string} selector */
const closest = (target, selector) => (target instanceof Element ? target.closest(selector) : null);

/** @param {EventTarget | null} target */
function fieldFor(target) {
  // A field that has gone, such as a dialog's, has done its work, unless it went in the middle of a sentence.
  if (field && !field.isConnected && !isMidText) field = null;
  // A panel with a log and a field is a conversation, all of which is for typing.
  const inConversation = closest(target, "aside:has([role=log])")?.querySelector(FIELDS);
  return field ?? /** @type {HTMLInputElement | null} */ (inConversation ?? null);
}

/** Whether keys and the clipboard belong to a field or a dialog. @param {EventTarget | null} target */
export function isTyping(target) {
  return Boolean(closest(target, `${FIELDS}, select`) ?? document.querySelector("dialog[open]") ?? fieldFor(target));
}

/** A control that was reached by keyboard keeps the keys that work it. @param {KeyboardEvent} event */
function worksControl({ target, key }) {
  if (!(target instanceof Element)) return false;
  if (key.startsWith("Arrow")) return target.matches("input, aside *");
  if (target === clicked) return false;
  if (key === "Enter") return target.matches("button, a, summary, input");
  return key === " " && target.matches("[type=checkbox], [type=radio], summary, aside button, .toast button");
}

/** Whether a key may be a command. One that belongs in a field is sent there. @param {KeyboardEvent} event */
export function isForBoard(event) {
  const { key, target } = event;
  if (document.querySelector("dialog[open]")) return false;
  if (key === "Escape") return !document.querySelector(":popover-open"); // the browser closes it
  if (worksControl(event)) return false;
  if (!isTyping(target)) return true;
  const isText = (key.length === 1 && !event.ctrlKey && !event.metaKey) || key === "Backspace";
  if (!isText || closest(target, `${FIELDS}, select`)) return false;
  const wanted = fieldFor(target);
  wanted?.focus();
  if (document.activeElement !== wanted) {
    event.preventDefault();
    toast("You cannot type here just now. Press Esc, or click the board, to use its keys.", { topic: "typing" });
  }
  return false;
}

/** Whether a press is no turn away from the field: on its Send button, or on the bare panel around it. @param {EventTarget | null} target */
function isBesideField(target) {
  const control = closest(target, CONTROLS);
  if (control) return control instanceof HTMLButtonElement && control.type === "submit" && control.form === field?.form;
  return Boolean(field && closest(target, "aside, form")?.contains(field));
}

/** @template {keyof WindowEventMap} K @param {K} type @param {(event: WindowEventMap[K]) => void} listener */
const watch = (type, listener) => addEventListener(type, listener, { capture: true });

/** @param {Event} event */
function noteField({ type, target }) {
  if (closest(target, FIELDS)) [field, isMidText] = [/** @type {HTMLInputElement} */ (target), type === "input"];
}

watch("focusin", noteField);
watch("input", noteField);

watch("submit", () => {
  isMidText = false;
});

watch("keydown", ({ key }) => {
  if (key === "Tab" || key === "Escape") [field, clicked] = [null, null];
});

watch("pointerdown", ({ target }) => {
  const control = closest(target, CONTROLS);
  clicked = control instanceof HTMLLabelElement ? control.control : control;
  isMidText = false;
  if (target !== field && !isBesideField(target)) field = null;
});

// Keeping the focus from leaving also keeps a phone's keyboard up.
watch("mousedown", (event) => {
  if (closest(event.target, "button") && isBesideField(event.target)) event.preventDefault();
});

// Someone who has selected text wants to copy it, and on a phone a tap beside the field puts the keyboard away.
watch("pointerup", ({ target, pointerType }) => {
  if (pointerType === "mouse" && isBesideField(target) && !String(getSelection())) field?.focus();
});
