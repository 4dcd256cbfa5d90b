/** Searching the gallery by a pattern: in its dialog, or by pasting one anywhere on the page. */
import { api } from "../shared/api.js";
import { find, onSubmit } from "./dom.js";
import { keepOneSource, sourceOf } from "./fields.js";

const dialog = find("#find", HTMLDialogElement);
const form = find("#find-form", HTMLFormElement);
const { text, file } = keepOneSource(form);

/** Words have neither several lines nor RLE's ending. @param {string} pasted */
const looksLikeCells = (pasted) => /\n|^[\dbo$]+!$/.test(pasted.trim());

onSubmit(form, async (fields) => {
  /** @type {{results: {slug: string}[]}} */
  const { results } = await api("POST", "patterns/search/", { body: sourceOf(fields) });
  location.assign(`/gallery/matches?${new URLSearchParams(results.map(({ slug }) => ["slug", slug]))}`);
});

document.addEventListener("paste", (event) => {
  const pasted = event.clipboardData?.getData("text") ?? "";
  if (dialog.open || !looksLikeCells(pasted)) return;
  event.preventDefault();
  [text.value, file.value] = [pasted, ""];
  dialog.showModal();
  form.requestSubmit();
});
