/** Small views that several of these share. */

import { useId } from "preact/hooks";
import { useLoaded } from "../../../shared/forms.js";
import { html, Icon } from "../../../shared/ui.js";
import { loadMembers, memberChanges } from "../managing.js";
import { headcount, hueOf, nameOf, people } from "../people.js";

/** The style that gives an element of the class `tinted` this person's colour. @param {number} id */
export const tint = (id) => ({ "--hue": String(hueOf(id)) });

/** @param {{person: {id: number, name: string, bot?: boolean}}} props */
export function Avatar({ person: { id, name, bot } }) {
  const initial = name.match(/[\p{L}\p{N}\p{Extended_Pictographic}]/u)?.[0].toUpperCase() ?? "?";
  return html`<span class="avatar tinted" style=${tint(id)} aria-hidden="true">${bot ? html`<${Icon} name="bot" />` : initial}</span>`;
}

/** Someone's name as it is now. `bdi` keeps a right-to-left name from turning the words around it.
 * @param {{id: number, lastKnown?: string}} props */
export function Name({ id, lastKnown }) {
  const isBot = people.value.get(id)?.bot;
  return html`<bdi class="name tinted" style=${tint(id)}>${nameOf(id, lastKnown)}</bdi>${isBot && html` <span class="tag">bot</span>`}`;
}

/** Everyone who has been here, for the owner. @param {number} pages */
export function useMembers(pages) {
  const isCrowd = headcount.value > people.value.size;
  const inputs = [pages, memberChanges.value, isCrowd || [...people.value.keys()].join()];
  return useLoaded((signal) => loadMembers(pages, signal), inputs);
}

/** One of a few, all on show.
 * @param {{legend: string, options: Record<string, string>, value: string, onChoose: (value: any) => unknown}} props */
export function Choice({ legend, options, value, onChoose }) {
  const group = useId();
  return html`
    <fieldset>
      <legend>${legend}</legend>
      <div class="segments">
        ${Object.entries(options).map(
          ([option, label]) => html`
          <label><input type="radio" name=${group} checked=${option === value} onChange=${() => onChoose(option)} />${label}</label>`,
        )}
      </div>
    </fieldset>`;
}
