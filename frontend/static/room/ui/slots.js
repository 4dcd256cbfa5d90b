/** Where parts of the page plug in. */

/** @import { Signal } from "@preact/signals" */
/** @import { FunctionComponent } from "preact" */
import { signal } from "@preact/signals";
import { html } from "../../shared/ui.js";

/** @typedef {"topBar" | "banners" | "share" | "overlay" | "dock"} SlotName */
/** @typedef {"tools" | "transport" | "figures" | "view"} PartName */
/** @typedef {{title: string, View: FunctionComponent, wide?: boolean}} Pane */

/** @type {Signal<{slot: SlotName, View: FunctionComponent}[]>} */
const slotted = signal([]);

/** @type {Signal<{[name in PartName]?: FunctionComponent}>} */
const replaced = signal({});

/** The one side panel that is open. @type {Signal<Pane | null>} */
export const panel = signal(null);
/** The one modal dialog that is open. @type {Signal<Pane | null>} */
export const dialog = signal(null);

/** @param {SlotName} slot @param {FunctionComponent} View */
export function addToSlot(slot, View) {
  slotted.value = [...slotted.value, { slot, View }];
}

/** @param {{name: SlotName}} props */
export function Slot({ name }) {
  return slotted.value.filter(({ slot }) => slot === name).map(({ View }) => html`<${View} />`);
}

/** Show something else, or nothing, in place of one of the usual bars. @param {PartName} name @param {FunctionComponent} View */
export function replacePart(name, View = () => null) {
  replaced.value = { ...replaced.value, [name]: View };
}

/** @param {{name: PartName, Usual: FunctionComponent}} props */
export function Part({ name, Usual }) {
  return html`<${replaced.value[name] ?? Usual} />`;
}

/** @param {Pane} wanted */
export function togglePanel(wanted) {
  panel.value = panel.value === wanted ? null : wanted;
}

/** @param {Pane} wanted */
export function openDialog(wanted) {
  dialog.value = wanted;
}
