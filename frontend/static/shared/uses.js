/** The gallery's patterns that contain an object, each drawn with the places marked. */

/** @import { Box } from "../life/geometry.js" */
import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { grown } from "../life/geometry.js";
import { decodeRle } from "../life/rle.js";
import { drawMarks, marksFragment } from "../life/view/marks.js";
import { Stage } from "../life/view/stage.js";
import { api } from "./api.js";
import { attempt } from "./toasts.js";
import { html } from "./ui.js";

/** @typedef {{slug: string, name: string, thumbnail: string, width: number, height: number, visibility: string, matches: Box[], match_count: number}} Use */

const PAGE = 24;

/** @param {{source: string | Blob, target?: string}} props */
export function Uses({ source, target }) {
  const found = useSignal(/** @type {Use[]} */ ([]));
  const next = useSignal(/** @type {string | null} */ (`patterns/search/?part=true&states=all&page_size=${PAGE}`));
  const [isBusy, error] = [useSignal(true), useSignal("")];
  const leaving = useRef(new AbortController()).current;

  async function search() {
    // A page is short, or even empty, where the server has paused in a long search.
    for (const before = found.value.length; next.value && found.value.length === before; ) {
      const page = await api("POST", next.value, { body: source, signal: leaving.signal });
      [found.value, next.value] = [
        [...found.value, ...page.results],
        page.next && `patterns/search/${new URL(page.next).search}`,
      ];
    }
  }
  async function more() {
    [isBusy.value, error.value] = [true, ""];
    await attempt(search, (reason) => {
      error.value = reason;
    });
    isBusy.value = false;
  }
  useEffect(() => {
    more();
    return () => leaving.abort();
  }, []);

  return html`
    <ul class="uses">${found.value.map((use) => html`<li key=${use.slug}><${Card} use=${use} target=${target} /></li>`)}</ul>
    ${error.value && html`<p class="notice error" role="alert">${error}</p>`}
    <div class="row uses-end" role="status">
      ${
        isBusy.value
          ? html`<span class="muted">Searching…</span>`
          : next.value
            ? html`<button type="button" class="button" onClick=${more}>${error.value ? "Try again" : "Show more"}</button>`
            : !found.value.length &&
              html`<span class="muted">No pattern in the gallery has this as a separate object.</span>`
      }
    </div>`;
}

/** @param {{use: Use, target?: string}} props */
function Card({ use, target }) {
  const count = use.match_count;
  return html`
    <a href="/p/${use.slug}${marksFragment(use.matches)}" target=${target}>
      <${Picture} use=${use} />
      <strong>${use.name}</strong>
      <span class="muted">${count.toLocaleString("en")} ${count > 1 ? "copies" : "copy"}${use.visibility !== "public" && ` · ${use.visibility}`}</span>
    </a>`;
}

/** Drawn once it is in sight. A pattern that is too large to fetch for a card has its thumbnail. @param {{use: Use}} props */
function Picture({ use }) {
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const isPlain = useSignal(false);
  useEffect(() => {
    if (!canvas.current) return;
    const whole = grown({ x: 0, y: 0, width: use.width, height: use.height }, 2);
    const fit = () => stage.moveTo(stage.camera.fitted(whole, { fill: 0.92, maxScale: 14 }));
    const stage = new Stage(canvas.current, { onResize: fit });
    stage.look = {};
    const sight = new IntersectionObserver(async (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      sight.disconnect();
      const { rle, definition } = await api("GET", `patterns/${use.slug}/`).catch(() => ({}));
      isPlain.value = !rle;
      if (!rle) return;
      const drawing = decodeRle(rle);
      stage.setRule(definition);
      stage.layers.add((pen) => pen.fillDrawing(drawing)).add((pen) => drawMarks(pen, use.matches));
      fit();
    });
    sight.observe(canvas.current);
    return () => {
      sight.disconnect();
      stage.destroy();
    };
  }, []);
  return isPlain.value ? html`<img src=${use.thumbnail} alt="" />` : html`<canvas ref=${canvas} />`;
}
