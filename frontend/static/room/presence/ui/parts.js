/** Small views that several of these share. */

import { useId } from "preact/hooks";
import { api } from "../../../shared/api.js";
import { toast } from "../../../shared/toasts.js";
import { html, Icon } from "../../../shared/ui.js";
import { you } from "../../session/state.js";
import { submitting, useWork, WorkError } from "../../ui/controls.js";
import { setUnnamed } from "../newcomer.js";
import { hueOf, nameOf, people } from "../people.js";

const LONGEST_NAME = 40;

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

/** With `asksAfresh` the field starts empty, which saves someone on a phone from deleting a made-up name.
 * @param {{asksAfresh?: boolean}} props */
export function NameForm({ asksAfresh }) {
  const work = useWork();
  const current = you.value?.name;
  const rename = submitting((body) =>
    work.run(async () => {
      const { name } = await api("PATCH", "me/", { body });
      setUnnamed(false);
      toast(`You are ${name}.`, { topic: "name" });
    }),
  );
  return html`
    <form class="field name-form" onSubmit=${rename}>
      <div class="joined">
        <input name="name" required pattern=".*\\S.*" maxlength=${LONGEST_NAME} aria-label="Your name" placeholder="Your name"
          autocomplete="nickname" enterkeyhint="done" dir="auto" defaultValue=${asksAfresh ? "" : current} />
        <button class="button ${asksAfresh ? "primary" : ""}">${asksAfresh ? "Save" : "Rename"}</button>
      </div>
      <${WorkError} work=${work} />
    </form>`;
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
