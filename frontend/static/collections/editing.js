/** What its owner does on a collection's page. Each change names one pattern, so two tabs lose nothing to each other. */

/** @import { Collection, Entry } from "./types.js" */
import { api } from "../shared/api.js";
import { attempt, toast } from "../shared/toasts.js";
import { html } from "../shared/ui.js";
import { fillWhileOpen } from "../site/dialogs.js";
import { find, onSubmit, refresh } from "../site/dom.js";
import { Adder } from "./adder.js";
import { path } from "./collection.js";

const entryDialog = find("#entry", HTMLDialogElement);
const entryForm = find("#entry-form", HTMLFormElement);
const field = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (entryForm.elements.namedItem(name));

/** @param {string} method @param {string} within @param {object} [body] */
async function change(method, within, body) {
  await api(method, path + within, { body });
  await refresh("#entries", "#byline");
}

/** @param {string} slug @param {{note?: string, position?: number}} [body] */
const put = (slug, body = {}) => change("PUT", `patterns/${slug}/`, body);

/** @returns {Promise<Collection>} */
const current = () => api("GET", path);

/** An action on an entry as it is now, which another tab may have changed.
 * @param {(entry: Entry, position: number, count: number) => unknown} action */
const onEntry = (action) => async (/** @type {DOMStringMap} */ row) => {
  const { patterns } = await current();
  const position = patterns.findIndex(({ slug }) => slug === row.slug);
  await (position < 0 ? refresh("#entries", "#byline") : action(patterns[position], position, patterns.length));
};

/** By a button's `data-does`. @type {Record<string, (row: DOMStringMap) => Promise<void>>} */
const ACTIONS = {
  up: onEntry(({ slug }, position) => put(slug, { position: Math.max(position - 1, 0) })),
  down: onEntry(({ slug }, position) => put(slug, { position: position + 1 })),
  edit: onEntry(({ slug, name, note }, position, count) => {
    find("#entry-title", HTMLElement).textContent = name;
    field("slug").value = slug;
    field("note").value = note;
    Object.assign(field("place"), { value: position + 1, max: count });
    entryDialog.showModal();
    field("note").focus();
  }),
  remove: onEntry(async ({ slug, name, note }, position) => {
    await change("DELETE", `patterns/${slug}/`);
    toast(`Removed ${name}.`, { action: { label: "Undo", run: () => inTurn(() => put(slug, { note, position })) } });
  }),
  async forget({ id }) {
    const { unavailable } = await current();
    await change("PATCH", "", { unavailable: unavailable.filter((entry) => String(entry.id) !== id) });
  },
};

let last = Promise.resolve();

/** Quick presses are carried out one after another. @param {() => Promise<unknown>} work */
function inTurn(work) {
  last = last.then(() => attempt(work)).catch(reportError);
}

/** Its row has been replaced, and may have moved. @param {string | undefined} slug @param {string} does */
function focusAgain(slug, does) {
  /** @type {HTMLElement | null} */ (document.querySelector(`[data-slug="${slug}"] [data-does="${does}"]`))?.focus();
}

find("#collection", HTMLElement).addEventListener("click", ({ target }) => {
  const button = /** @type {Element} */ (target).closest("button");
  const [does, row] = [button?.dataset.does, button?.closest("li")?.dataset];
  if (!does || !row || button?.ariaDisabled) return;
  inTurn(async () => {
    await ACTIONS[does](row);
    focusAgain(row.slug, does);
  });
});

onSubmit(entryForm, async (fields) => {
  const slug = String(fields.get("slug"));
  await put(slug, { note: String(fields.get("note")), position: Number(fields.get("place")) - 1 });
  entryDialog.close();
  focusAgain(slug, "edit");
});

onSubmit(document.querySelector("#edit-form"), async (fields) => {
  await api("PATCH", path, { body: Object.fromEntries(fields) });
  location.reload();
});

onSubmit(document.querySelector("#delete-form"), async () => {
  await api("DELETE", path);
  location.replace("/collections/mine");
});

const has = (/** @type {string} */ slug) => Boolean(document.querySelector(`#entries [data-slug="${slug}"]`));
fillWhileOpen("add", () => html`<${Adder} add=${(/** @type {string} */ slug) => put(slug)} has=${has} />`);
