/** Share, Export and Import. */

import { useSignal } from "@preact/signals";
import { submitting, useWork, WorkError } from "../../../shared/forms.js";
import { TableField } from "../../../shared/rule-files.js";
import { html, Icon } from "../../../shared/ui.js";
import { positionLink } from "../../board/position.js";
import { selection } from "../../editing/state.js";
import { FORMATS } from "../../exchange/exporting.js";
import { importPattern, importTable } from "../../exchange/importing.js";
import { address, can, room, snippet } from "../../session/state.js";
import { CopyField, Tabs } from "../controls.js";
import { Slot } from "../slots.js";
import { ExportTab } from "./export.js";

const LABELS = new Intl.ListFormat("en", { type: "disjunction" }).format(
  Object.values(FORMATS).map(({ label }) => label),
);

function EmbedField() {
  if (room.value?.visibility === "private" || room.value?.locked) return null;
  const caveat = room.value?.drawing === "everyone" && " It links to this room, where everyone can.";
  const hint = html`HTML for <a href="${address}/embed" target="_blank">a live view</a> that nobody can draw in.${caveat}`;
  return html`<${CopyField} label="Embed in a page" value=${snippet} hint=${hint} />`;
}

function ShareTab() {
  return html`
    <div class="stack">
      <${CopyField} label="Link to this room" value=${address} />
      <${CopyField} label="Link to this position" value=${positionLink()} hint="Opens the room where you are looking now." />
      <${EmbedField} />
      <${Slot} name="share" />
    </div>`;
}

function ImportTab() {
  const work = useWork();
  const text = useSignal("");
  const missing = useSignal("");
  /** @param {string} name @param {unknown} refusal */
  function askForTable(name, refusal) {
    missing.value = name;
    throw refusal;
  }
  /** The dialog stays until the file has been read, so that a mistake in it can be mended. @param {string | Blob} file */
  const bring = (file) => work.run(() => importPattern(file, askForTable));
  /** @param {Event & {currentTarget: HTMLInputElement}} event */
  const choose = ({ currentTarget: { files } }) => files?.[0] && bring(files[0]);
  /** @param {Event & {currentTarget: HTMLTextAreaElement}} event */
  const type = ({ currentTarget }) => {
    text.value = currentTarget.value;
  };
  return html`
    <form class="stack" onSubmit=${submitting(() => bring(text.value))}>
      <label class="field">Pattern text
        <textarea class="mono" rows="7" required spellcheck="false" placeholder="bo$2bo$3o!" onInput=${type} />
      </label>
      <label class="field">Or a file <input type="file" onChange=${choose} /></label>
      <p class="hint">${LABELS}, gzipped or not, or a .rule file. You can also paste, or drop a file, straight on the board.</p>
      <${WorkError} work=${work} />
      ${missing.value && html`<${TableField} label="${missing.value}.rule" wanted=${missing.value} take=${importTable} run=${work.run} />`}
      <div class="row end"><button class="button primary" disabled=${work.busy}><${Icon} name="upload" />Import</button></div>
    </form>`;
}

function Share() {
  const tabs = { Share: ShareTab, Export: ExportTab, ...(can("draw") && { Import: ImportTab }) };
  return html`<${Tabs} tabs=${tabs} first=${selection.value ? "Export" : "Share"} />`;
}

export const share = { title: "Import, export and share", View: Share };
