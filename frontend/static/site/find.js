/** Searching the gallery by a pattern: in its dialog, in the search box, or by pasting one anywhere on the page. */
import { api } from "../shared/api.js";
import { looksLikeCells } from "./cells-or-words.js";
import { find, onSubmit } from "./dom.js";
import { keepOneSource, sourceOf } from "./fields.js";
import { keepSought } from "./sought.js";

const LONGEST_IN_ADDRESS = 8000;

const dialog = find("#find", HTMLDialogElement);
const form = find("#find-form", HTMLFormElement);
const { text, file } = keepOneSource(form);

onSubmit(form, async (fields, signal) => {
  const source = sourceOf(fields);
  if (fields.has("uses")) return showUses(source);
  /** @type {{results: {slug: string}[]}} */
  const { results } = await api("POST", "patterns/search/", { body: source, signal });
  await keepSought(source);
  location.assign(`/gallery/matches?${new URLSearchParams(results.map(({ slug }) => ["slug", slug]))}`);
});

/** A short text goes in the address, so that Back and a shared link show the same. @param {File | string} source */
async function showUses(source) {
  await keepSought(source);
  const isShort = typeof source === "string" && source.length <= LONGEST_IN_ADDRESS;
  dialog.close();
  location.assign(isShort ? `/gallery/uses#${new URLSearchParams({ part: source })}` : "/gallery/uses");
}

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
