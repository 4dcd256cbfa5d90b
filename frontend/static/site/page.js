/** What page.html needs on every page: toasts, the theme picker, and buttons wired by their attributes. */

import { h, render } from "preact";
import { setTheme, THEMES, theme } from "../shared/theme.js";
import { Toasts, toast } from "../shared/toasts.js";
import { copy, find, onPress } from "./dom.js";

render(h(Toasts, null), find(".toasts", HTMLElement));

const picker = find("#theme", HTMLSelectElement);
picker.append(...Object.entries(THEMES).map(([name, label]) => new Option(label, name)));
picker.addEventListener("change", () => setTheme(picker.value));
theme.subscribe((name) => {
  picker.value = name;
});

for (const button of document.querySelectorAll("[data-opens]")) {
  const dialog = find(`#${button.getAttribute("data-opens")}`, HTMLDialogElement);
  button.addEventListener("click", () => {
    dialog.showModal();
    find(".dialog-body :is(input, textarea, button)", HTMLElement, dialog).focus();
  });
}

for (const button of document.querySelectorAll("button[aria-controls][aria-expanded]")) {
  const panel = find(`#${button.getAttribute("aria-controls")}`, HTMLElement);
  button.addEventListener("click", () => {
    panel.hidden = !panel.hidden;
    button.ariaExpanded = String(!panel.hidden);
  });
}

for (const button of document.querySelectorAll("[data-copy]")) {
  const id = button.getAttribute("data-copy") ?? "";
  onPress(`[data-copy="${id}"]`, async () => {
    const field = /** @type {HTMLInputElement} */ (document.getElementById(id));
    field.select();
    await copy(field.value);
    toast("Copied.");
  });
}
