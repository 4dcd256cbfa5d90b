/** The dialog of one find or soup, from which it opens in a room or is saved. */

/** @import { Signal } from "@preact/signals" */
/** @import { Find, Soup } from "./types.js" */
import { signal } from "@preact/signals";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { linkCarrying } from "../room/exchange/fragment.js";
import { api, ensurePerson } from "../shared/api.js";
import { attempt } from "../shared/toasts.js";
import { html, Icon } from "../shared/ui.js";
import { data, soupRle } from "./data.js";
import { Picture } from "./pictures.js";
import { capitalised, counted, frequency, grouped, recipe } from "./words.js";

/** @type {Signal<Find | Soup | null>} */
export const chosen = signal(null);
/** Counts what has been saved from this page, since that changes which finds the gallery has. */
export const saves = signal(0);

const TAG = "soup search";

/** @param {Find | Soup} item */
const nameOf = (item) => ("soup" in item ? `Soup ${item.soup}` : capitalised(item.name));

/** @param {string} rle */
async function openInRoom(rle) {
  location.assign(await linkCarrying(location.origin, rle));
}

/** @param {Find | Soup} item @param {number} soup @param {string} name */
async function save(item, soup, name) {
  await ensurePerson();
  const description = `${"soup" in item ? "This is" : "Found in"} ${recipe(item.search, soup)}.`;
  const visibility = data.mayList ? "public" : "unlisted";
  const saved = await api("POST", "patterns/", {
    body: { source: item.rle, name, description, visibility, tags: [TAG] },
  });
  saves.value++;
  return saved;
}

/** @param {Find | Soup} item @param {number} soups */
function factsOf(item, soups) {
  const origin = { Seed: html`<code>${item.search.seed}</code>`, Symmetry: item.search.symmetry };
  if ("soup" in item) {
    const { generations } = item;
    return {
      Lasts: generations === undefined ? "Longer than the search waits" : counted(generations, "generation"),
      ...origin,
    };
  }
  const { kind, period, count, apgcode, pattern, in_gallery } = item;
  return {
    Kind: capitalised(kind) + (kind === "still life" ? "" : `, period ${grouped(period)}`),
    Found: `${count === 1 ? "Once" : `${grouped(count)} times`}, or ${frequency(count, soups)}`,
    apgcode: html`<code>${apgcode}</code>`,
    Gallery: pattern
      ? html`<a href="/p/${pattern}">${in_gallery ? "See its page" : "Only among your own"}</a>`
      : "Not there yet",
    ...origin,
  };
}

/** @param {{slug: string, awaits_approval: boolean}} props */
function Saved({ slug, awaits_approval }) {
  const link = html`<a href="/p/${slug}">its page</a>`;
  if (awaits_approval)
    return html`<p class="notice" role="status">It awaits approval for the gallery: see ${link}.</p>`;
  return data.mayList
    ? html`<p class="notice" role="status">It is in the gallery: see ${link}.</p>`
    : html`<p class="notice" role="status">It is among your patterns. With an account you can list it in the gallery from ${link}.</p>`;
}

/** @param {{item: Find | Soup, soups: number}} props */
function Body({ item, soups }) {
  const samples = "soup" in item ? [item.soup] : item.samples;
  const [soup, setSoup] = useState(samples[0]);
  const [saved, setSaved] = useState(/** @type {Parameters<typeof Saved>[0] | null} */ (null));
  const [error, setError] = useState("");
  const [isBusy, setBusy] = useState(false);
  /** @param {() => Promise<unknown>} work */
  const doing = (work) => async (/** @type {Event} */ event) => {
    event.preventDefault();
    if (isBusy) return;
    setBusy(true);
    setError("");
    await attempt(work, setError).finally(() => setBusy(false));
  };
  const name = useRef(/** @type {HTMLInputElement | null} */ (null));
  const open = doing(() => openInRoom("soup" in item ? item.rle : `#N ${nameOf(item)}\n${item.rle}`));
  const openSoup = doing(async () => openInRoom(await soupRle(item.search, soup)));
  const submit = doing(async () => setSaved(await save(item, soup, name.current?.value ?? "")));
  return html`<div class="dialog-body details" aria-busy=${isBusy || null}>
    <${Picture} item=${item} rule=${data.definition} />
    <div class="stack">
      <dl class="facts">${Object.entries(factsOf(item, soups)).map(([label, value]) => html`<dt>${label}</dt><dd>${value}</dd>`)}</dl>
      ${item.rle && html`<button type="button" class="button primary" onClick=${open}><${Icon} name="pencil" />Open in a room</button>`}
      ${
        "samples" in item &&
        html`<div class="inline-form">
          <select aria-label="A soup that makes it" value=${soup} onChange=${(/** @type {{currentTarget: HTMLSelectElement}} */ event) => setSoup(Number(event.currentTarget.value))}>
            ${samples.map((number) => html`<option value=${number}>Soup ${number}</option>`)}
          </select>
          <button type="button" class="button" onClick=${openSoup}><${Icon} name="dices" />Open its soup</button>
        </div>`
      }
      ${saved && html`<${Saved} ...${saved} />`}
      ${
        item.rle &&
        !saved &&
        html`<form class="inline-form" onSubmit=${submit}>
          <input aria-label="Name" maxlength="120" required defaultValue=${nameOf(item)} ref=${name} />
          <button class="button"><${Icon} name="save" />${data.mayList ? "Save to gallery" : "Save"}</button>
        </form>`
      }
      ${error && html`<p class="notice error" role="alert">${error}</p>`}
    </div>
  </div>`;
}

/** @param {{soups: number}} props How many the census is of */
export function Details({ soups }) {
  const item = chosen.value;
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  // The find stays as it was when it was chosen, so the figure that its count is set against must too.
  const soupsThen = useMemo(() => soups, [item]);
  useEffect(() => dialog.current?.showModal(), [item]);
  const forget = () => {
    chosen.value = null;
  };
  if (!item) return null;
  return html`<dialog class="dialog wide" aria-labelledby="details-title" ref=${dialog} onClose=${forget}>
    <header>
      <h2 id="details-title">${nameOf(item)}</h2>
      <form method="dialog"><button class="button quiet square" aria-label="Close"><${Icon} name="x" /></button></form>
    </header>
    <${Body} item=${item} soups=${soupsThen} />
  </dialog>`;
}
