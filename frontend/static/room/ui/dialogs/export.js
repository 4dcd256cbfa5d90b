/** The board or the selection as a file, a picture, a saved pattern or a link. */

/** @import { Box } from "../../../life/geometry.js" */
/** @import { Draw } from "../../../shared/picture-maker.js" */
import { useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { ApiError } from "../../../shared/api.js";
import { copyText } from "../../../shared/clipboard.js";
import { fileFrom } from "../../../shared/files.js";
import { useLoaded, useWork, WorkError } from "../../../shared/forms.js";
import { PictureMaker } from "../../../shared/picture-maker.js";
import { html, Icon } from "../../../shared/ui.js";
import { selection } from "../../editing/state.js";
import { download, FORMATS, regionFile } from "../../exchange/exporting.js";
import { linkCarrying } from "../../exchange/fragment.js";
import { colouredRule, rule } from "../../replica/client.js";
import { address, edges } from "../../session/state.js";
import { CopyField } from "../controls.js";
import { SaveForm } from "./save.js";

const LONGEST_SHOWN = 20_000;
const LONGEST_TO_CARRY = 400_000;
const LONGEST_LINK = 32_000; // what chat programs and browsers can be relied on to pass along

/** One moment of the board, so that its text, pictures and link agree although it runs on.
 * @param {Box | null} box */
export async function capture(box) {
  try {
    const text = await regionFile(box, "rle");
    const link = text.length <= LONGEST_TO_CARRY ? await linkCarrying(new URL(address).origin, text) : "";
    return { format: "rle", text, link: link.length <= LONGEST_LINK ? link : "" };
  } catch (error) {
    if (!(error instanceof ApiError && error.code.endsWith("too_large"))) throw error;
    return { format: "mc", text: await regionFile(box, "mc"), link: "" };
  }
}

export function ExportTab() {
  const wantsSelection = useSignal(true);
  const box = wantsSelection.value ? selection.value : null;
  const { result, work } = useLoaded(async () => ({ ...(await capture(box)), box }), [box]);
  const isReady = result.value?.box === box;
  const scope = (/** @type {string} */ label, /** @type {boolean} */ value) => {
    const choose = () => {
      wantsSelection.value = value;
    };
    return html`<label class="check"><input type="radio" name="scope" checked=${wantsSelection.value === value} onChange=${choose} />${label}</label>`;
  };
  return html`
    <div class="stack">
      ${selection.value && html`<div class="row scope" role="radiogroup" aria-label="What to export">${scope("The selection", true)}${scope("The whole board", false)}</div>`}
      <${WorkError} work=${work} />
      ${!isReady && !work.error.value && html`<p class="muted preparing" role="status">Fetching the cells. A large board takes a few seconds…</p>`}
      ${isReady && html`<${Exports} key=${result.value} ...${result.value} />`}
    </div>`;
}

/** @param {Awaited<ReturnType<typeof capture>> & {box: Box | null}} props */
function Exports({ format, text, link, box }) {
  const work = useWork();
  const isCopied = useSignal(false);
  const name = FORMATS[format].label;
  const copy = async () => {
    isCopied.value = await copyText(text);
  };
  const others = Object.keys(FORMATS).filter(
    (other) => other !== format && (FORMATS[other].holds_states || rule.value.states === 2),
  );
  const fileButton = (/** @type {string} */ other) => html`
    <button type="button" class="button quiet" disabled=${work.busy} onClick=${() => work.run(async () => download(await regionFile(box, other), other))}>${FORMATS[other].label}</button>`;
  return html`
    <textarea class="mono" rows="4" readonly aria-label=${name} value=${text.length > LONGEST_SHOWN ? `${text.slice(0, 2000)}…` : text} />
    <div class="row">
      <button type="button" class="button" onClick=${copy}><${Icon} name=${isCopied.value ? "check" : "copy"} />${isCopied.value ? "Copied" : "Copy"}</button>
      <button type="button" class="button" onClick=${() => download(text, format)}><${Icon} name="download" />${name}</button>
    </div>
    <div class="row"><span class="hint">Or as</span>${others.map(fileButton)}</div>
    <${WorkError} work=${work} />
    <${Pictures} ...${{ format, text, box }} />
    ${
      link
        ? html`<${CopyField} label="Self-contained link" value=${link} hint="The pattern travels in the address, and nothing is saved." />`
        : html`<p class="hint">This is too large to travel in an address. Save it to get a short link.</p>`
    }
    <${SaveForm} text=${text} isWholeBoard=${!box} />`;
}

/** @param {{format: string, text: string, box: Box | null}} props */
function Pictures({ format, text, box }) {
  // The text is for other programs, which know no colours.
  const file = useMemo(() => (colouredRule.value ? regionFile(box, format, { states: "all" }) : text), []);
  /** A preview is a job from the start, so that the next one can cancel it.
   * @type {Draw} */
  const draw = async (kind, query, signal) =>
    fileFrom("POST", "render/", { body: await file, query: { kind, ...query, wait: !signal }, signal });
  return html`<${PictureMaker} draw=${draw} save=${download} hasBoard=${!box && Boolean(edges.value)} isFolded />`;
}
