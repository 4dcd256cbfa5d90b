/** Searching the gallery by a pattern: in its dialog, in the search box, or by pasting one anywhere on the page. */
import { api } from "../shared/api.js";
import { looksLikeCells } from "./cells-or-words.js";
import { find, onSubmit } from "./dom.js";
import { keepOneSource, sourceOf } from "./fields.js";
import { keepSought } from "./sought.js";

const dialog = find("#find", HTMLDialogElement);
const form = find("#find-form", HTMLFormElement);
const { text, file } = keepOneSource(form);

onSubmit(form, async (fields, signal) => {
  const source = sourceOf(fields);
  /** @type {{results: {slug: string}[]}} */
  const { results } = await api("POST", "patterns/search/", { body: source, signal });
  await keepSought(source);
  location.assign(`/gallery/matches?${new URLSearchParams(results.map(({ slug }) => ["slug", slug]))}`);
});

/** Takes the event over if what was entered is a pattern. @param {Event} event @param {string} entered */
function findIfCells(event, entered) {
  if (dialog.open || !looksLikeCells(entered)) return;
  event.preventDefault();
  [text.value, file.value] = [entered, ""];
  dialog.showModal();
  form.requestSubmit();
}

document.addEventListener("paste", (event) => findIfCells(event, event.clipboardData?.getData("text") ?? ""));

const filters = document.getElementById("filters");
filters?.addEventListener("submit", (event) => findIfCells(event, find("[name=q]", HTMLInputElement, filters).value));
