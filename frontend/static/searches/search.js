/** A search's page, which follows it until it ends. */

/** @import { Search } from "./types.js" */
import { signal } from "@preact/signals";
import { render } from "preact";
import { ApiError, api } from "../shared/api.js";
import { isUnfinished, startSearch } from "../shared/explore.js";
import { attempt } from "../shared/toasts.js";
import { html, Icon } from "../shared/ui.js";
import { find, onPress } from "../site/dom.js";
import { Census, ROW } from "./census.js";
import { data, pageOfSoups } from "./data.js";
import { Shelf } from "./shelf.js";
import { grouped, noticeOf, statusOf } from "./words.js";

const POLL_MILLISECONDS = 1000;
const SLOW_START_POLLS = 5;
const VISIBILITIES = { public: "Public", unlisted: "Anyone with the link", private: "Only you" };

const search = signal(data.search);
const trouble = signal("");
const polls = signal(0);
const path = `searches/${data.search.id}/`;

async function refresh() {
  /** @type {Search} */
  const latest = await api("GET", `${path}progress/`);
  if (isUnfinished(search.value) || !isUnfinished(latest)) search.value = latest; // answers may overtake each other
  trouble.value = "";
}

/** A server that is away for a while loses nothing, so neither does the page give up. */
async function follow() {
  while (isUnfinished(search.value)) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    if (document.hidden) continue;
    try {
      await refresh();
      polls.value++;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      trouble.value = error.message;
      if (error.status === 404) return;
    }
  }
}

/** @param {string} method @param {object} [body] */
const change = (method, body) => attempt(() => api(method, path, { body }).then(refresh));

function Owning() {
  const { visibility, expires } = search.value;
  const choose = (/** @type {{currentTarget: HTMLSelectElement}} */ { currentTarget }) =>
    change("PATCH", { visibility: currentTarget.value });
  const until = expires && new Date(expires).toLocaleDateString("en-GB", { dateStyle: "long" });
  return html`<div class="row">
    <label class="muted small" for="visibility">Who can see it</label>
    <select id="visibility" onChange=${choose}>
      ${Object.entries(VISIBILITIES).map(([value, label]) => html`<option value=${value} selected=${value === visibility}>${label}</option>`)}
    </select>
    ${until && html`<span class="hint">Kept until ${until}. An account’s public searches stay for good.</span>`}
  </div>`;
}

function Progress() {
  const now = search.value;
  const [isRunning, notice] = [isUnfinished(now), trouble.value || noticeOf(now)];
  const figures = {
    "Soups done": html`${grouped(isRunning ? now.progress * now.soups : now.soups_done)} <small>of ${grouped(now.soups)}</small>`,
    "Soups a second": now.rate === null ? "–" : now.rate < 10 ? now.rate.toFixed(1) : grouped(now.rate),
    Undetermined: grouped(now.undetermined_count),
  };
  const isSlowToStart = now.state === "running" && !now.progress && polls.value > SLOW_START_POLLS;
  return html`<section class="panel stack standing" aria-label="Progress">
    <div class="row spread">
      <h2 aria-live=${isRunning ? "off" : "polite"}>${statusOf(now)}</h2>
      ${now.mine && isRunning && html`<button type="button" class="button" onClick=${() => change("DELETE")}><${Icon} name="x" />Cancel</button>`}
    </div>
    ${isRunning && html`<progress aria-label="Soups done" value=${now.progress} />`}
    ${notice && html`<p class="notice warning" role="status">${notice}</p>`}
    ${isSlowToStart && html`<p class="hint">A server’s first search has to compile, which can take a minute.</p>`}
    <dl class="figures">${Object.entries(figures).map(([label, value]) => html`<div><dt>${label}</dt><dd>${value}</dd></div>`)}</dl>
    ${now.mine && html`<${Owning} />`}
  </section>`;
}

/** Only the first of them come with the progress. @param {number} page @param {number} size */
async function loadUndetermined(page, size) {
  const now = search.value;
  const hasEnough = now.undetermined.length >= Math.min(page * size, now.undetermined_count);
  /** @type {number[]} */
  const numbers = (hasEnough ? now : await api("GET", path)).undetermined;
  const soups = numbers.map((soup) => ({ search: now, soup }));
  return { ...(await pageOfSoups(soups, page, size)), count: now.undetermined_count };
}

function SearchPage() {
  const now = search.value;
  return html`
    <${Progress} />
    <${Census} path="${path}finds/" soups=${now.soups_done} longest=${now.longest.map((each) => ({ ...each, search: now }))} />
    <${Shelf} title="Undetermined soups" first=${ROW} version=${now.undetermined_count} load=${loadUndetermined}
      about="These had not settled when the search moved on, so nothing in them is counted. One may hold a gun, a puffer or a replicator." />`;
}

onPress("#again", () => {
  const { rule, symmetry, soups, mine, visibility } = search.value;
  return startSearch({ rule, symmetry, soups, ...(mine && { visibility }) });
});

render(html`<${SearchPage} />`, find("#census", HTMLElement));
follow();
