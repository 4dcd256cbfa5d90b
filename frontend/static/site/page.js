/** What page.html needs on every page: toasts, the theme picker, Back and reload, and buttons wired by attributes. */

import { h, render } from "preact";
import { request } from "../shared/api.js";
import { explore } from "../shared/explore.js";
import { setTheme, THEMES, theme } from "../shared/theme.js";
import { Toasts, toast } from "../shared/toasts.js";
import { copy, find, onPress } from "./dom.js";

render(h(Toasts, null), find(".toasts", HTMLElement));

// A browser may bring a whole page back from memory, as it was before whatever has been done since.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted && !document.querySelector("[data-draft]")) location.reload();
});
// This makes the answer to a form an ordinary page, so that reloading it does not send the form again.
history.replaceState(history.state, "");

for (const dialog of document.querySelectorAll("dialog")) {
  dialog.addEventListener("close", () => {
    for (const form of dialog.querySelectorAll("form")) form.reset();
  });
}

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
  onPress(button, async () => {
    const field = /** @type {HTMLInputElement} */ (document.getElementById(id));
    field.select();
    await copy(field.value);
    toast("Copied.");
  });
}

for (const button of document.querySelectorAll("[data-explore]")) {
  onPress(button, () => explore(button.getAttribute("data-explore") ?? ""));
}

// A browser says nothing of why a download failed, so the file is fetched first. The link then finds it in the cache.
for (const link of document.querySelectorAll("a[download]")) {
  onPress(link, async () => {
    await (await request("GET", link.getAttribute("href") ?? "")).blob();
    /** @type {HTMLElement} */ (link.cloneNode()).click();
  });
}
