/** Where parts of the page plug in. */

/** @import { Signal } from "@preact/signals" */
/** @import { FunctionComponent } from "preact" */
import { signal } from "@preact/signals";
import { html } from "../../shared/ui.js";

/** @typedef {"topBar" | "banners" | "share" | "overlay"} SlotName */
/** @typedef {{title: string, View: FunctionComponent, wide?: boolean}} Pane */

/** @type {Signal<{slot: SlotName, View: FunctionComponent}[]>} */
const slotted = signal([]);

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

/** @param {Pane} wanted */
export function togglePanel(wanted) {
  panel.value = panel.value === wanted ? null : wanted;
}

/** @param {Pane} wanted */
export function openDialog(wanted) {
  dialog.value = wanted;
}
