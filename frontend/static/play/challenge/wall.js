/** The wall: every pupil's board, and what the teacher does from there. */

/** @import { Pupil } from "./wall-feed.js" */
import { useComputed } from "@preact/signals";
import { render } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { api } from "../../shared/api.js";
import { attempt } from "../../shared/toasts.js";
import { html, Icon } from "../../shared/ui.js";
import { find, onSubmit } from "../../site/dom.js";
import { cards, Miniature } from "./miniature.js";
import { boardOf, connect, pupils, shown, trouble } from "./wall-feed.js";

const [card] = cards;
const ROUTE = `challenges/${card.slug}/`;

/** @param {Pupil | null} pupil */
function show(pupil) {
  return attempt(async () => {
    await api("PUT", `${ROUTE}shown/`, { body: { room: pupil?.room ?? null } });
    shown.value = pupil?.id ?? null;
    if (pupil) requestAnimationFrame(() => document.querySelector(".spotlight")?.scrollIntoView({ block: "nearest" }));
  });
}

/** It draws itself, so nothing is rendered anew when a board changes. @param {{id: number}} props */
function Board({ id }) {
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const board = boardOf(id);
  const generation = useComputed(() => (board.value?.generation ? board.value.generation.toLocaleString() : ""));
  useEffect(() => {
    if (!canvas.current) return;
    const miniature = new Miniature(canvas.current, card, null);
    const forget = board.subscribe((picture) => miniature.show(picture));
    return () => {
      forget();
      miniature.destroy();
    };
  }, []);
  return html`<span class="picture"><canvas ref=${canvas} /><span class="generation" title="Generation">${generation}</span></span>`;
}

/** @param {{pupil: Pupil}} props */
function Progress({ pupil: { solved, tries, here, detail } }) {
  const tried = tries === 1 ? "1 try" : `${tries || "No"} tries`;
  return html`<span title=${detail}>${solved ? html`<b><${Icon} name="check" /> Solved</b>` : here ? tried : `Away${tries ? `, ${tried}` : ""}`}</span>`;
}

/** @param {{pupil: Pupil}} props */
function Tile({ pupil }) {
  const isShown = shown.value === pupil.id;
  return html`
    <li class="tile ${pupil.solved ? "solved" : ""}">
      <a class="card" href=${pupil.room && `/r/${pupil.room}`}>
        <${Board} id=${pupil.id} />
        <span class="caption"><strong><bdi>${pupil.name}</bdi></strong><${Progress} pupil=${pupil} /></span>
      </a>
      ${
        pupil.room &&
        html`<button type="button" class="button quiet square" aria-label="Show ${pupil.name} to all" title="Show to all"
          aria-pressed=${isShown} onClick=${() => show(isShown ? null : pupil)}><${Icon} name="presentation" /></button>`
      }
    </li>`;
}

/** Large, for a projector. @param {{pupil: Pupil}} props */
function Spotlight({ pupil }) {
  return html`
    <section class="panel spotlight" aria-label="Shown to all">
      <${Board} id=${pupil.id} />
      <div class="stack">
        <h2>Everyone sees <bdi>${pupil.name}</bdi>’s board</h2>
        <p class="muted">${pupil.detail}</p>
        <div class="row">
          <button type="button" class="button primary" onClick=${() => show(null)}>Stop showing</button>
          <a class="button" href="/r/${pupil.room}">Enter the room</a>
        </div>
      </div>
    </section>`;
}

function Wall() {
  const all = pupils.value ?? [];
  const [solved, onShow] = [all.filter((pupil) => pupil.solved), all.find(({ id }) => id === shown.value)];
  return html`
    ${trouble.value && html`<p class="notice warning" role="alert">${trouble}</p>`}
    ${onShow && html`<${Spotlight} key=${onShow.id} pupil=${onShow} />`}
    <p class="muted" role="status">
      ${
        all.length
          ? html`<strong>${solved.length} of ${all.length} solved.</strong> Press a board to go in and help.`
          : pupils.value && "Nobody has joined yet. Each pupil’s board will appear here."
      }
    </p>
    <ul class="cards tiles">${all.map((pupil) => html`<${Tile} key=${pupil.id} pupil=${pupil} />`)}</ul>`;
}

render(html`<${Wall} />`, find("#wall", HTMLElement));
connect(card.slug);

onSubmit(find("#words-form", HTMLFormElement), async (fields) => {
  await api("PATCH", ROUTE, { body: Object.fromEntries(fields) });
  location.reload();
});
onSubmit(find("#delete-form", HTMLFormElement), async () => {
  await api("DELETE", ROUTE);
  location.replace("/challenges");
});
