/** Says what the selection is, or with none, the whole board. */

import { api } from "../../../shared/api.js";
import { html } from "../../../shared/ui.js";
import { selection } from "../../editing/state.js";
import { grouped, useLoaded, WorkError } from "../controls.js";
import { capture, SaveForm } from "./export.js";

/** @typedef {{name: string | null, apgcode: string, count: number}} Tally */

/** @param {AbortSignal} signal */
async function identify(signal) {
  const { text } = await capture(selection.value);
  return { text, ...(await api("POST", "identify/", { body: text, signal })) };
}

function Identity() {
  const { result, work } = useLoaded(identify, []);
  if (!result.value)
    return work.error.value
      ? html`<${WorkError} work=${work} />`
      : html`<p class="muted" role="status">Watching it evolve…</p>`;
  const { text, summary, name, kind, period, speed, apgcode, census } = result.value;
  const facts = Object.entries({ Kind: kind, Period: period > 1 && grouped(period), Speed: speed, apgcode });
  return html`
    <div><p class="summary" role="status">${summary}</p><p class="hint">When run on its own, on the infinite plane.</p></div>
    <dl class="facts">${facts.map(([label, value]) => value && html`<div><dt>${label}</dt><dd>${value}</dd></div>`)}</dl>
    ${
      census?.length > 0 &&
      html`
      <table class="listing">
        <caption>Census</caption>
        <tbody>
          ${census.map((/** @type {Tally} */ tally) => html`<tr><th scope="row">${tally.name ?? tally.apgcode}</th><td>${grouped(tally.count)}</td></tr>`)}
        </tbody>
      </table>`
    }
    <${SaveForm} text=${text} name=${name ?? ""} />`;
}

export const identity = { title: "What is this?", View: Identity };
