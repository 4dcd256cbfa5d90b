/** Says what the selection is, or with none, the whole board. */

import { api } from "../../../shared/api.js";
import { useLoaded, WorkError } from "../../../shared/forms.js";
import { html, Icon } from "../../../shared/ui.js";
import { selection } from "../../editing/state.js";
import { showUses } from "../../finding/uses.js";
import { grouped } from "../controls.js";
import { capture } from "./export.js";
import { SaveForm } from "./save.js";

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
  const { text, summary, name, census, output, stream_period: stream } = result.value;
  return html`
    <div><p class="summary" role="status">${summary}</p><p class="hint">When run on its own, on the infinite plane.</p></div>
    <dl class="facts">${factsOf(result.value).map(([label, value]) => html`<div><dt>${label}</dt><dd>${value}</dd></div>`)}</dl>
    <${Tallies} caption="Census" tallies=${census} />
    <${Tallies} caption="${stream ? "Fires" : "Makes"} in each period" tallies=${output} />
    ${
      selection.value &&
      html`<div class="row"><button type="button" class="button" onClick=${() => showUses(text)}><${Icon} name="shapes" />Which patterns use this?</button></div>`
    }
    <${SaveForm} text=${text} name=${name ?? ""} />`;
}

/** Those that apply, by their labels. @param {Record<string, any>} found */
function factsOf(found) {
  const period = (/** @type {number | null} */ value) => value && value > 1 && grouped(value);
  const facts = {
    Kind: found.variety ?? found.kind,
    Period: period(found.period),
    "Stream period": period(found.stream_period),
    "Final period": period(found.final_period),
    Speed: found.speed,
    Growth: found.growth,
    Heat: found.heat && grouped(found.heat),
    Volatility: found.volatility?.toFixed(2),
    Rotor: found.rotor && grouped(found.rotor),
    Stator: found.rotor && grouped(found.stator),
    apgcode: found.apgcode,
  };
  return Object.entries(facts).filter(([, value]) => value);
}

/** @param {{caption: string, tallies: Tally[] | null}} props */
function Tallies({ caption, tallies }) {
  if (!tallies?.length) return null;
  return html`
    <table class="listing">
      <caption>${caption}</caption>
      <tbody>
        ${tallies.map((tally) => html`<tr><th scope="row">${tally.name ?? tally.apgcode}</th><td>${grouped(tally.count)}</td></tr>`)}
      </tbody>
    </table>`;
}

export const identity = { title: "What is this?", View: Identity };
