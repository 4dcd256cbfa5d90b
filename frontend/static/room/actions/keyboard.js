/** Turns keys into actions. */

/** @import { Action } from "./registry.js" */
import { matchKeyBindingPress, parseKeybinding } from "tinykeys";
import { attempt, toast } from "../../shared/toasts.js";
import { headcount } from "../presence/people.js";
import { ask } from "../ui/messages.js";
import { isForBoard } from "./focus.js";
import { actions, isAllowed, keyLabel } from "./registry.js";

/** An action that repeats is asked about once for a run of its key. @type {Action | undefined} */
let agreed;

/** Layouts differ in which signs and digits need Shift or AltGr, so those are matched by themselves. On a layout with
 * no Latin letters, a letter goes by its place.
 * @param {KeyboardEvent} event @param {string} key */
function matches(event, key) {
  const byPlace = /^[^ -~]$/.test(event.key) ? key.replace(/\b[A-Z]$/, "Key$&") : key;
  if (!/^[\W\d]$/.test(key)) return matchKeyBindingPress(event, parseKeybinding(byPlace)[0]);
  return event.key === key && !event.metaKey && (!event.ctrlKey || event.altKey);
}

/** A letter may be part of a sentence that was meant for elsewhere. @param {Action} action */
async function isMeant(action) {
  const text = `You pressed ${keyLabel(action)}. That changes the board for everyone here.`;
  if (!(await ask(`${action.label}?`, text, [action.label], { suggestsCancel: true }))) return false;
  if (action.repeats) agreed = action;
  return true;
}

addEventListener("keydown", (event) => {
  if (!event.key || event.key === "Shift" || event.defaultPrevented || event.isComposing || !isForBoard(event)) return;
  const candidates = [...actions.values()].filter(({ keys }) => keys?.some((key) => matches(event, key)));
  const action = candidates.find(({ when }) => when?.()) ?? candidates.find(({ when }) => !when);
  if (action !== agreed) agreed = undefined;
  if (!action) return;
  event.preventDefault();
  if (event.repeat && !action.repeats) return;
  if (!isAllowed(action))
    return void toast(`“${action.label}” is not open to you in this room.`, { topic: "forbidden" });
  const asks = action.replacesCells && headcount.value > 1 && action !== agreed;
  attempt(async () => (!asks || (await isMeant(action))) && action.run(event, asks));
});
