/** Where parts of the page plug in. */

/** @import { Signal } from "@preact/signals" */
/** @import { FunctionComponent } from "preact" */
import { signal } from "@preact/signals";
import { html } from "../../shared/ui.js";

/** @typedef {"topBar" | "banners" | "share" | "overlay"} SlotName */
/** @typedef {{title: string, View: FunctionComponent, wide?: boolean}} Sheet */

/** @type {Signal<{slot: SlotName, View: FunctionComponent}[]>} */
const fillings = signal([]);

/** The one side panel that is open. @type {Signal<Sheet | null>} */
export const panel = signal(null);
/** The one modal dialog that is open. @type {Signal<Sheet | null>} */
export const dialog = signal(null);

/** @param {SlotName} slot @param {FunctionComponent} View */
export function fill(slot, View) {
  fillings.value = [...fillings.value, { slot, View }];
}

/** @param {{name: SlotName}} props */
export function Slot({ name }) {
  return fillings.value.filter(({ slot }) => slot === name).map(({ View }) => html`<${View} />`);
}

/** @param {Sheet} wanted */
export function togglePanel(wanted) {
  panel.value = panel.value === wanted ? null : wanted;
}

/** @param {Sheet} wanted */
export function openDialog(wanted) {
  dialog.value = wanted;
}
