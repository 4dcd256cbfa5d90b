/** Presets by category, collections, and a search of the gallery, to stamp from. */

/** @import { Collection, Listed } from "../../../collections/types.js" */
import { effect, signal, useSignal } from "@preact/signals";
import { api } from "../../../shared/api.js";
import { submitting, useLoaded, WorkError } from "../../../shared/forms.js";
import { listPatterns, searchPatterns, slugIn } from "../../../shared/library.js";
import { attempt } from "../../../shared/toasts.js";
import { html } from "../../../shared/ui.js";
import { float } from "../../editing/stamp.js";
import { chooseChanges } from "../../exchange/importing.js";
import { readSaved } from "../../exchange/reading.js";
import { stored } from "../../presence/storage.js";
import { can, slug as roomSlug } from "../../session/state.js";
import { grouped } from "../controls.js";
import { dialog, openDialog } from "../slots.js";

/** @typedef {{patterns: (Listed & {note?: string})[], collections?: Collection[]}} Found */

const CATEGORIES = ["Spaceships", "Guns", "Oscillators", "Still lifes", "Methuselahs", "Puffers", "Other rules"];
/** @type {Record<string, Record<string, string | boolean>>} */
const FILTERS = {
  ...Object.fromEntries(CATEGORIES.map((category) => [category, { category, ordering: "population" }])),
  Gallery: { ordering: "-likes", preset: false },
  Mine: { mine: true },
};
const COLLECTIONS = "Collections";

/** The slug of the collection that was last chosen in this room. */
const collection = stored("sessionStorage", `collection.${roomSlug}`, "");
const filter = signal(collection.value ? COLLECTIONS : CATEGORIES[0]);

/** @param {string} slug */
function chooseCollection(slug) {
  [collection.value, filter.value] = [slug, COLLECTIONS];
}

/** One's own, and the chosen one, which comes first. @param {AbortSignal} signal @returns {Promise<Found>} */
async function findCollections(signal) {
  /** @type {Collection[]} */
  const own = (await api("GET", "collections/", { query: { mine: true, page_size: 200 }, signal })).results;
  const slug = collection.value || own[0]?.slug;
  if (!slug) return { patterns: [], collections: [] };
  /** @type {Collection} */
  const chosen = await api("GET", `collections/${slug}/`, { signal }).catch((error) => {
    if (error.code !== "not_found") throw error;
    return { slug, name: "A collection that is private, or gone", patterns: [] };
  });
  return { patterns: chosen.patterns, collections: [chosen, ...own.filter((each) => each.slug !== slug)] };
}

/** @param {string} words @param {AbortSignal} signal @returns {Promise<Found>} */
async function find(words, signal) {
  const linked = slugIn(words, "collections");
  if (words && !linked) return { patterns: await searchPatterns(words, signal) };
  if (linked) chooseCollection(linked);
  if (filter.value === COLLECTIONS) return findCollections(signal);
  return { patterns: await listPatterns(FILTERS[filter.value], signal) };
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

/** @param {{collections: Collection[], choose: (slug: string) => void}} props */
function CollectionChoice({ collections, choose }) {
  const [chosen] = collections;
  if (!chosen) return null;
  /** @param {Event & {currentTarget: HTMLSelectElement}} event */
  const change = ({ currentTarget }) => choose(currentTarget.value);
  const byName = [...collections].sort((a, b) => a.name.localeCompare(b.name));
  return html`
    <div class="joined collection-choice">
      <select aria-label="Collection" value=${chosen.slug} onChange=${change}>
        ${byName.map(({ slug, name }) => html`<option key=${slug} value=${slug}>${name}</option>`)}
      </select>
      ${chosen.url && html`<a class="button" href=${chosen.url} target="_blank">Its page</a>`}
    </div>`;
}

/** The row scrolls sideways on a phone. @param {HTMLElement | null} button */
const bringIntoView = (button) =>
  requestAnimationFrame(() => button?.scrollIntoView({ block: "nearest", inline: "nearest" }));

function Picker() {
  const typed = useSignal("");
  const words = typed.value.trim();
  const { result, work } = useLoaded((signal) => find(words, signal), [words, filter.value, collection.value]);
  const { patterns, collections } = result.value ?? {};
  const pickFirst = () =>
    work.run(async () => {
      const [first] = (await find(words, new AbortController().signal)).patterns;
      if (first) pick(first);
    });
  /** @param {InputEvent & {currentTarget: HTMLInputElement}} event */
  const type = ({ currentTarget }) => {
    typed.value = currentTarget.value;
  };
  /** @param {string} name */
  const choose = (name) => {
    [filter.value, typed.value] = [name, ""];
  };
  /** @param {string} slug */
  const switchCollection = (slug) => {
    typed.value = "";
    chooseCollection(slug);
  };
  const nothing = collections ? "To see a collection here, paste its link above." : "Nothing here yet.";
  // Not type=search, which would keep Esc for itself. On a phone, focus would raise the keyboard over the list.
  return html`
    <form role="search" onSubmit=${submitting(pickFirst)}>
      <input aria-label="Search patterns" placeholder="Search the gallery, or paste a link" enterkeyhint="search"
        autofocus=${matchMedia("(hover: hover)").matches} value=${typed.value} onInput=${type} />
    </form>
    <div class="row categories" role="group" aria-label="Categories">
      ${[...Object.keys(FILTERS), COLLECTIONS].map(
        (name) => html`
        <button type="button" class="button quiet" aria-pressed=${(!words || Boolean(collections)) && name === filter.value}
          ref=${name === filter.value ? bringIntoView : undefined} onClick=${() => choose(name)}>${name}</button>`,
      )}
    </div>
    <${WorkError} work=${work} />
    <div class="picks">
      ${collections && html`<${CollectionChoice} collections=${collections} choose=${switchCollection} />`}
      ${patterns?.map(
        (listed) => html`
        <button type="button" key=${listed.slug} class="pick" title=${listed.note} onClick=${() => pick(listed)}>
          <img src=${listed.thumbnail} alt="" loading="lazy" />
          <strong>${listed.name}</strong>
          <span class="muted pick-about">${listed.note || `${grouped(listed.width)} × ${grouped(listed.height)}`}</span>
        </button>`,
      )}
      ${patterns?.length === 0 && html`<p class="muted">${words ? "No pattern matches that." : nothing}</p>`}
    </div>`;
}

export const picker = { title: "Patterns", View: Picker, wide: true };

// A room's address may name a collection. That is taken off, so that a reload does not open the picker again.
const address = new URL(location.href);
const named = address.searchParams.get("collection")?.match(/^[\w-]+$/)?.[0];
if (named) {
  address.searchParams.delete("collection");
  history.replaceState(history.state, "", address);
  chooseCollection(named);
  const stop = effect(() => {
    if (!can("draw")) return;
    openDialog(picker);
    queueMicrotask(() => stop());
  });
}
