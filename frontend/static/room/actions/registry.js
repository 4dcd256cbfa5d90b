/** Everything that a person can do is an action. Buttons, keys, the menu and the list of keys all come from here. */

/** @import { Signal } from "@preact/signals" */
/** @import { Power } from "../session/protocol.js" */
/** @import { Tool } from "../tools/types.js" */
import { signal } from "@preact/signals";
import { letGo } from "../editing/stamp.js";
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
 * @property {boolean} [replacesCells] Everyone's, so that its key asks first while others are here
 * @property {(event?: KeyboardEvent, isAgreed?: boolean) => unknown} run `isAgreed` if its key has just been asked about
 */

/** @type {Map<string, Action & {group: string}>} */
export const actions = new Map();
const changes = signal(0);
/** The tool bar's tools. @type {Signal<Tool[]>} */
export const tools = signal([]);

/** @param {string} group Its heading in the list of keys @param {Action[]} list */
export function addActions(group, list) {
  for (const action of list) actions.set(action.id, { ...action, group });
  changes.value++;
}

/** A view that asks is drawn again when a kind of play changes the actions. @param {string} id */
export function actionWith(id) {
  void changes.value;
  return actions.get(id);
}

/** Takes away their buttons and their keys. @param {string[]} ids */
export function removeActions(ids) {
  for (const id of ids) actions.delete(id);
  changes.value++;
  tools.value = tools.value.filter(({ id }) => !ids.includes(id));
}

/** @param {Tool} added */
export function addTool(added) {
  const { id, label, icon, key, power } = added;
  const run = () => {
    chosenTool.value = added;
    letGo();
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
