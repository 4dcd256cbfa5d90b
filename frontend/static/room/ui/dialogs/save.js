/** Saving cells to the library, as a new pattern or as a later version of one. */

import { useSignal } from "@preact/signals";
import { api } from "../../../shared/api.js";
import { submitting, useLoaded, useWork, WorkError } from "../../../shared/forms.js";
import { html } from "../../../shared/ui.js";
import { stored } from "../../presence/storage.js";
import { address, slug as roomSlug } from "../../session/state.js";
import { CopyField } from "../controls.js";

/** @typedef {{slug: string, name: string}} Parent */

/** The slug of the latest version that this tab has saved from this room. */
const lastSaved = stored("sessionStorage", `saved.${roomSlug}`, "");

/** It may have been renamed or deleted since. @param {AbortSignal} signal @returns {Promise<Parent | null>} */
const fetchLastSaved = async (signal) =>
  lastSaved.value ? api("GET", `patterns/${lastSaved.value}/`, { signal }).catch(() => null) : null;

/** What cells from this room may be a version of, the likeliest first. */
function useParents() {
  const { result, work } = useLoaded(
    (signal) => Promise.all([fetchLastSaved(signal), api("GET", `rooms/${roomSlug}/`, { signal })]),
    [],
  );
  const [latest, room] = result.value ?? [];
  /** @type {Parent[]} */
  const parents = [latest, room?.origin].filter(Boolean);
  return { parents, origin: room?.origin, isKnown: Boolean(result.value || work.error.value) };
}

/** A part of the board is seldom a version of the whole, so for that no parent is chosen at first.
 * @param {{text: string, name?: string, isWholeBoard?: boolean}} props */
export function SaveForm({ text, name = "", isWholeBoard = false }) {
  const work = useWork();
  const slug = useSignal("");
  const awaitsApproval = useSignal(false);
  const { parents, origin, isKnown } = useParents();
  const chosen = useSignal(/** @type {string | null} */ (null));
  const parent = chosen.value ?? (isWholeBoard && origin ? parents[0].slug : "");
  /** @param {Record<string, string>} fields */
  const save = (fields) =>
    work.run(async () => {
      if (/^x = 0, y = 0\b/m.test(text)) throw new Error("There are no live cells to save.");
      const query = { name: fields.name.trim() || null, visibility: fields.visibility, parent: parent || null };
      const saved = await api("POST", "patterns/", { body: text, query });
      if (isWholeBoard || parent) lastSaved.value = saved.slug;
      awaitsApproval.value = saved.awaits_approval;
      slug.value = saved.slug;
    });
  /** @param {Event & {currentTarget: HTMLSelectElement}} event */
  const choose = ({ currentTarget }) => {
    chosen.value = currentTarget.value;
  };
  if (slug.value) {
    const waits = awaitsApproval.value ? " The gallery lists it once staff approve it." : "";
    const hint = html`Saved to the library.${waits} <a href="/p/${slug.value}" target="_blank">Open its page</a>`;
    return html`<${CopyField} label="Short link" value=${new URL(`/p/${slug.value}`, address).href} hint=${hint} />`;
  }
  return html`
    <form class="field" onSubmit=${submitting(save)}>
      <label for="save-name">Save to the library, for a short link</label>
      ${
        parents.length > 0 &&
        html`<select aria-label="What it came from" value=${parent} onChange=${choose}>
          ${parents.map((each) => html`<option value=${each.slug}>As a new version of ${each.name}</option>`)}
          <option value="">As a pattern of its own</option>
        </select>`
      }
      <div class="joined">
        <input id="save-name" name="name" maxlength="120" placeholder="Name" defaultValue=${name} />
        <select name="visibility" aria-label="Who can see it">
          <option value="unlisted">Unlisted</option><option value="public">Public</option><option value="private">Private</option>
        </select>
        <button class="button primary" disabled=${work.busy.value || !isKnown}>Save</button>
      </div>
      <${WorkError} work=${work} />
    </form>`;
}
