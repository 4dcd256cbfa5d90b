/** Presets by category, and a search of the gallery, to stamp from. */

import { signal, useSignal } from "@preact/signals";
import { api } from "../../../shared/api.js";
import { submitting, useLoaded, WorkError } from "../../../shared/forms.js";
import { attempt } from "../../../shared/toasts.js";
import { html } from "../../../shared/ui.js";
import { float } from "../../editing/stamp.js";
import { chooseChanges } from "../../exchange/importing.js";
import { readSaved } from "../../exchange/reading.js";
import { grouped } from "../controls.js";
import { dialog } from "../slots.js";

/** @typedef {{slug: string, name: string, thumbnail: string, width: number, height: number}} Listed */

const CATEGORIES = ["Spaceships", "Guns", "Oscillators", "Still lifes", "Methuselahs", "Puffers", "Other rules"];
/** @type {Record<string, Record<string, string | boolean>>} */
const FILTERS = {
  ...Object.fromEntries(CATEGORIES.map((category) => [category, { category, ordering: "population" }])),
  Gallery: { ordering: "-likes", preset: false },
  Mine: { mine: true },
};
const TYPING_MILLISECONDS = 150;

const filter = signal(CATEGORIES[0]);

/** @param {string} words @param {AbortSignal} signal @returns {Promise<{words: string, results: Listed[]}>} */
async function find(words, signal) {
  if (words) await new Promise((resolve) => setTimeout(resolve, TYPING_MILLISECONDS));
  const query = { ...(words ? { q: words } : FILTERS[filter.value]), page_size: 60 };
  const { results } = await api("GET", "patterns/", { query, signal });
  const isExact = (/** @type {Listed} */ { name }) => Number(name.toLowerCase() === words.toLowerCase());
  return {
    words,
    results: results.sort((/** @type {Listed} */ a, /** @type {Listed} */ b) => isExact(b) - isExact(a)),
  };
}

/** @param {Listed} listed */
function pick(listed) {
  dialog.value = null;
  attempt(async () => {
    const reading = await readSaved(listed.slug);
    const changes = await chooseChanges(reading);
    if (changes) float({ ...reading.shape, ...changes }, { ...changes, repeats: true });
  });
}

function Picker() {
  const typed = useSignal("");
  const words = typed.value.trim();
  const { result, work } = useLoaded((signal) => find(words, signal), [words, filter.value]);
  const found = result.value?.results;
  const pickFirst = () =>
    work.run(async () => {
      const [first] = (await find(words, new AbortController().signal)).results;
      if (first) pick(first);
    });
  /** @param {Event & {currentTarget: HTMLInputElement}} event */
  const type = ({ currentTarget }) => {
    typed.value = currentTarget.value;
  };
  /** @param {string} name */
  const choose = (name) => {
    [filter.value, typed.value] = [name, ""];
  };
  // Not type=search, which would keep Esc for itself. On a phone, focus would raise the keyboard over the list.
  return html`
    <form role="search" onSubmit=${submitting(pickFirst)}>
      <input aria-label="Search patterns" placeholder="Search the presets and the gallery" enterkeyhint="search"
        autofocus=${matchMedia("(hover: hover)").matches} value=${typed.value} onInput=${type} />
    </form>
    <div class="row categories" role="group" aria-label="Categories">
      ${Object.keys(FILTERS).map(
        (name) => html`
        <button type="button" class="button quiet" aria-pressed=${!words && name === filter.value}
          onClick=${() => choose(name)}>${name}</button>`,
      )}
    </div>
    <${WorkError} work=${work} />
    <div class="picks">
      ${found?.map(
        (listed) => html`
        <button type="button" key=${listed.slug} class="pick" onClick=${() => pick(listed)}>
          <img src=${listed.thumbnail} alt="" loading="lazy" />
          <strong>${listed.name}</strong>
          <span class="muted">${grouped(listed.width)} × ${grouped(listed.height)}</span>
        </button>`,
      )}
      ${found?.length === 0 && html`<p class="muted">${words ? "No pattern matches that." : "Nothing here yet."}</p>`}
    </div>`;
}

export const picker = { title: "Patterns", View: Picker, wide: true };
