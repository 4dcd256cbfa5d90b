import { html } from "../../shared/ui.js";
import { Uses } from "../../shared/uses.js";
import { openDialog } from "../ui/slots.js";

/** @param {string} file */
export function showUses(file) {
  openDialog({
    title: "Patterns that use this",
    wide: true,
    View: () => html`<${Uses} source=${file} target="_blank" />`,
  });
}
