/** Asks for a population series of any length and step, and saves it as CSV. */

import { useEffect, useId, useMemo } from "preact/hooks";
import { saveFile } from "./files.js";
import { submitting, useWork, WorkError } from "./forms.js";
import { html, Icon } from "./ui.js";

/** @typedef {{query: Record<string, string>, signal: AbortSignal}} Asking */

/** @param {Blob | string} csv @param {string} name What it is the population of */
export const saveSeries = (csv, name) => saveFile(csv, `${name} population.csv`);

/** @param {{name: string, load: (asking: Asking) => Promise<Blob>}} props */
export function SeriesForm({ name, load }) {
  const [work, id] = [useWork(), useId()];
  const wanted = useMemo(() => new AbortController(), []);
  useEffect(() => () => wanted.abort(), []);
  const save = (/** @type {Record<string, string>} */ fields) =>
    work.run(async () => saveSeries(await load({ query: { ...fields, format: "csv" }, signal: wanted.signal }), name));
  /** @param {string} field @param {string} label @param {number} value */
  const number = (field, label, value) => html`
    <div class="field">
      <label for=${id + field}>${label}</label>
      <input id=${id + field} name=${field} type="number" min="1" required defaultValue=${value} />
    </div>`;
  return html`
    <form class="stack" onSubmit=${submitting(save)}>
      <div class="fields">${number("generations", "Generations", 1000)}${number("step", "Step between rows", 1)}</div>
      <${WorkError} work=${work} />
      <div class="row end">
        <button class="button primary" disabled=${work.busy}><${Icon} name="download" />${work.busy.value ? "Counting…" : "Download CSV"}</button>
      </div>
    </form>`;
}
