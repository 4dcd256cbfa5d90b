/** A titled group of cards, which shows its first few until it is opened, and then pages. */

/** @import { Find, Page, Soup } from "./types.js" */
import { useEffect, useRef, useState } from "preact/hooks";
import { attempt } from "../shared/toasts.js";
import { html, Icon } from "../shared/ui.js";
import { data } from "./data.js";
import { chosen } from "./details.js";
import { Picture } from "./pictures.js";
import { capitalised, counted, grouped } from "./words.js";

const PAGE_SIZE = 48;
const RETRY_MILLISECONDS = 3000;

/** @param {Find} find */
function FindCaption({ name, kind, period, count, in_gallery }) {
  const isPeriodUnsaid = kind !== "still life" && !name.includes("period");
  return html`
    <strong>${capitalised(name)}</strong>
    <span>${count === 1 ? "Once" : `${grouped(count)} times`}${isPeriodUnsaid && ` · p${period}`}</span>
    <span class=${in_gallery ? "" : "new"}>${in_gallery ? "In the gallery" : "Not in gallery"}</span>`;
}

/** @param {Soup} soup */
function SoupCaption({ soup, generations }) {
  return html`
    <strong>Soup ${soup}</strong>
    <span>${generations === undefined ? "Did not settle" : counted(generations, "generation")}</span>`;
}

/** @param {{item: Find | Soup}} props */
function Card({ item }) {
  const choose = () => {
    chosen.value = item;
  };
  return html`<li>
    <button type="button" class="card" onClick=${choose}>
      <${Picture} item=${item} rule=${data.definition} />
      <span class="caption"><${"soup" in item ? SoupCaption : FindCaption} ...${item} /></span>
    </button>
  </li>`;
}

/** @param {Find | Soup} item */
const keyOf = (item) => ("soup" in item ? `${item.search.id} ${item.soup}` : item.apgcode);

/**
 * The latest page that has come. An earlier one is shown until then, so that a census that is growing never blinks.
 * @param {() => Promise<Page<Find | Soup>>} load @param {unknown[]} inputs
 */
function useLatest(load, inputs) {
  const [page, setPage] = useState(/** @type {Page<Find | Soup> | null} */ (null));
  const [failures, setFailures] = useState(0);
  const turns = useRef({ asked: 0, shown: 0 }).current;
  useEffect(() => {
    const turn = ++turns.asked;
    let timer = 0;
    async function show() {
      const loaded = await load();
      if (turn < turns.shown) return;
      turns.shown = turn;
      setPage(loaded);
    }
    attempt(show, () => {
      if (turn === turns.asked) timer = setTimeout(() => setFailures(failures + 1), RETRY_MILLISECONDS);
    });
    return () => clearTimeout(timer);
  }, [...inputs, failures]);
  return page;
}

/**
 * @param {object} props
 * @param {string} props.title
 * @param {string} [props.about]
 * @param {string} [props.whenEmpty] Without this, a shelf with no cards is left out
 * @param {number} props.first How many it shows until it is opened
 * @param {(page: number, size: number) => Promise<Page<Find | Soup>>} props.load
 * @param {unknown} props.version It loads again whenever this changes
 */
export function Shelf({ title, about, whenEmpty, first, load, version }) {
  const [number, setNumber] = useState(0); // of the page, or 0 until it is opened
  const section = useRef(/** @type {HTMLElement | null} */ (null));
  const page = useLatest(() => (number ? load(number, PAGE_SIZE) : load(1, first)), [number, version]);
  if (!page || !(page.count || whenEmpty)) return null;
  const remark = page.count ? about : whenEmpty;
  const pages = Math.ceil(page.count / PAGE_SIZE);
  /** @param {number} wanted */
  function turnTo(wanted) {
    setNumber(wanted);
    section.current?.scrollIntoView();
  }
  return html`<section class="shelf" aria-label=${title} ref=${section}>
    <header class="heading">
      <div><h2>${title} <span class="badge">${grouped(page.count)}</span></h2>${remark && html`<p>${remark}</p>`}</div>
      ${page.count > first && html`<button type="button" class="button" onClick=${() => setNumber(number ? 0 : 1)}>${number ? "Show fewer" : "Show all"}</button>`}
    </header>
    <ul class="cards">${page.results.map((item) => html`<${Card} key=${keyOf(item)} item=${item} />`)}</ul>
    ${
      number > 0 &&
      pages > 1 &&
      html`<nav class="row pages" aria-label="Pages of ${title.toLowerCase()}">
        <button type="button" class="button" disabled=${number === 1} onClick=${() => turnTo(number - 1)}><${Icon} name="chevron-left" />Previous</button>
        <span class="muted small">${number} of ${grouped(pages)}</span>
        <button type="button" class="button" disabled=${number >= pages} onClick=${() => turnTo(number + 1)}>Next<${Icon} name="chevron-right" /></button>
      </nav>`
    }
  </section>`;
}
