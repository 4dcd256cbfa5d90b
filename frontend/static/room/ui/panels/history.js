import { useSignal } from "@preact/signals";
import { api } from "../../../shared/api.js";
import { submitting, useLoaded, useWork, WorkError } from "../../../shared/forms.js";
import { html, Icon } from "../../../shared/ui.js";
import { carefully, goToGeneration } from "../../editing/history.js";
import { isMe } from "../../presence/people.js";
import { can, slug } from "../../session/state.js";
import { grouped } from "../controls.js";
import { ask } from "../messages.js";
import { TakeCopy } from "../take-copy.js";
import { Timeline } from "./timeline.js";

/** @typedef {{id: number, name: string, generation: number, by: number | null}} Snapshot */

const SNAPSHOTS = `rooms/${slug}/snapshots/`;

/** As people write them: 1000000, 1,000,000, 1e6, 10^6 or 2^20. @param {string} text */
function readGeneration(text) {
  const [, base, power = "1"] =
    text.replace(/[\s_]|,(?=\d{3})/g, "").match(/^(\d+|\d+(?:\.\d+)?e\d+)(?:\^(\d+))?$/i) ?? [];
  const number = Number(base) ** Number(power);
  if (!Number.isSafeInteger(number)) throw new Error("Give a whole number below 2^53, such as 1000, 1e6 or 2^20.");
  return number;
}

function GoTo() {
  const work = useWork();
  return html`
    <form class="field" onSubmit=${submitting(({ target }) => work.run(() => goToGeneration(readGeneration(target))))}>
      <label for="go-to">Go to generation</label>
      <div class="joined">
        <input id="go-to" name="target" required autocomplete="off" placeholder="1000, 1e6 or 2^20" />
        <button class="button" disabled=${work.busy}>Go</button>
      </div>
      <${WorkError} work=${work} />
    </form>`;
}

function Snapshots() {
  const changes = useSignal(0);
  const { result, work } = useLoaded((signal) => api("GET", SNAPSHOTS, { signal }), [changes.value]);
  /** @param {string} method @param {string} path @param {object} [body] */
  const change = (method, path, body) =>
    work.run(async () => {
      await api(method, SNAPSHOTS + path, { body });
      changes.value++;
    });
  /** @param {number} id @param {string} name */
  async function remove(id, name) {
    const text = `“${name}” goes for good, for everyone in the room.`;
    if (await ask("Delete this snapshot?", text, ["Delete"])) await change("DELETE", `${id}/`);
  }
  /** @type {Snapshot[]} */
  const snapshots = result.value?.results ?? [];
  const save = submitting((fields, form) => change("POST", "", fields).then(() => work.error.value || form.reset()));
  return html`
    <section class="stack">
      <h3>Snapshots</h3>
      ${snapshots.length === 0 && html`<p class="hint">A snapshot keeps the board under a name, however old history gets.</p>`}
      ${
        snapshots.length > 0 &&
        html`
        <ul class="entries">
          ${snapshots.map(
            ({ id, name, generation, by }) => html`
            <li key=${id}>
              <button type="button" class="button quiet entry" aria-label="Restore ${name}" disabled=${!can("rewind")}
                onClick=${() => carefully({ type: "restore", snapshot: id })}>
                <span>${name}</span><span class="muted">${grouped(generation)}</span>
              </button>
              ${
                (can("manage") || (can("draw") && isMe(by))) &&
                html`
                <button type="button" class="button quiet square" aria-label="Delete ${name}"
                  onClick=${() => remove(id, name)}><${Icon} name="trash-2" /></button>`
              }
            </li>`,
          )}
        </ul>`
      }
      ${
        can("draw") &&
        html`
        <form class="joined" onSubmit=${save}>
          <input name="name" required maxlength="80" autocomplete="off" aria-label="Snapshot name" placeholder="Name this moment" />
          <button class="button"><${Icon} name="bookmark" />Keep</button>
        </form>`
      }
      <${WorkError} work=${work} />
    </section>`;
}

function History() {
  return html`
    <section class="stack"><${Timeline} />${can("rewind") && html`<${GoTo} />`}</section>
    <${Snapshots} />
    <section class="stack"><${TakeCopy} /></section>`;
}

export const historyPanel = { title: "History", View: History };
