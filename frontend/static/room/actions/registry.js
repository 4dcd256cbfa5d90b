/** Everything that a person can do is an action. Buttons, keys, the menu and the list of keys all come from here. */

/** @import { Signal } from "@preact/signals" */
/** @import { Power } from "../session/protocol.js" */
/** @import { Tool } from "../tools/types.js" */
import { signal } from "@preact/signals";
import { matchKeyBindingPress, parseKeybinding } from "tinykeys";
import { attempt, toast } from "../../shared/toasts.js";
import { chosenTool, stamp, tool } from "../editing/state.js";
import { can } from "../session/state.js";

/**
 * @typedef {object} Action
 * @property {string} id
 * @property {string} label
 * @property {string} [icon]
 * @property {string[]} [keys] As tinykeys spells them. The first is shown
 * @property {string} [hint] Shown in place of the first key
 * @property {Power} [power]
 * @property {() => unknown} [when] Among actions with the same key, one that has a true `when` goes first
 * @property {() => boolean} [pressed]
 * @property {boolean} [repeats] While its key is held
 * @property {(event?: KeyboardEvent) => unknown} run
 */

/** @type {Map<string, Action & {group: string}>} */
export const actions = new Map();
/** The tool bar's tools. @type {Signal<Tool[]>} */
export const tools = signal([]);

/** @param {string} group Its heading in the list of keys @param {Action[]} list */
export function addActions(group, list) {
  for (const action of list) actions.set(action.id, { ...action, group });
}

/** @param {Tool} added */
export function addTool(added) {
  const { id, label, icon, key, power } = added;
  const run = () => {
    chosenTool.value = added;
    stamp.value = null;
  };
  addActions("Tools", [
    { id, label, icon, keys: [key], power, run, pressed: () => tool.value === added && !stamp.value },
  ]);
  tools.value = [...tools.value, added];
}

/** @param {Action} action */
export function isAllowed({ power }) {
  return !power || can(power);
}

/** @param {Action} action */
export function keyLabel({ hint, keys = [] }) {
  return hint ?? keys[0]?.replace("$mod", /Mac|iP/.test(navigator.platform) ? "⌘" : "Ctrl").replace("Escape", "Esc");
}

/** Whether keys belong to a field or a dialog. @param {EventTarget | null} target */
export function isTyping(target) {
  const fields = "textarea, select, [contenteditable], input:not([type=range], [type=checkbox], [type=radio])";
  return (target instanceof Element && target.matches(fields)) || document.querySelector("dialog[open]") !== null;
}

/** A focused control keeps the keys that work it. @param {KeyboardEvent} event */
function worksControl({ target, key }) {
  if (!(target instanceof Element)) return false;
  if (key === "Enter") return target.matches("button, a, summary, input");
  if (key === " ") return target.matches("[type=checkbox], [type=radio], summary, aside button");
  return key.startsWith("Arrow") && target.matches("input, aside *");
}

/** Layouts differ in which signs need Shift or AltGr, so a sign is matched by itself. On a layout with no Latin
 * letters, a letter goes by its place.
 * @param {KeyboardEvent} event @param {string} key */
function matches(event, key) {
  const byPlace = /^[^ -~]$/.test(event.key) ? key.replace(/\b[A-Z]$/, "Key$&") : key;
  if (!/^\W$/.test(key)) return matchKeyBindingPress(event, parseKeybinding(byPlace)[0]);
  return event.key === key && !event.metaKey && (!event.ctrlKey || event.altKey);
}

addEventListener("keydown", (event) => {
  if (!event.key || event.defaultPrevented || event.isComposing || worksControl(event)) return;
  if (isTyping(event.target) && (event.key !== "Escape" || document.querySelector("dialog[open]"))) return;
  if (event.key === "Escape" && document.querySelector(":popover-open")) return; // the browser closes it
  const candidates = [...actions.values()].filter(({ keys }) => keys?.some((key) => matches(event, key)));
  const action = candidates.find(({ when }) => when?.()) ?? candidates.find(({ when }) => !when);
  if (!action) return;
  event.preventDefault();
  if (event.repeat && !action.repeats) return;
  if (isAllowed(action)) attempt(() => action.run(event));
  else toast(`“${action.label}” is not open to you in this room.`, { topic: "forbidden" });
});
