/** The choices for a picture, a preview, and its downloads. The server draws it, as docs/figures.md describes. */

import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { useLoaded, useWork, WorkError } from "./forms.js";
import { theme } from "./theme.js";
import { html, Icon } from "./ui.js";

/** @typedef {Record<string, string | boolean | null>} Query */
/** @typedef {(kind: string, query: Query, signal?: AbortSignal) => Promise<Blob>} Draw */

const ICONS = { png: "image", svg: "image", gif: "film" };
const TYPING_MILLISECONDS = 300;

/**
 * @param {object} props
 * @param {Draw} props.draw
 * @param {(picture: Blob, kind: string) => void} props.save
 * @param {boolean} props.hasBoard whether the pattern lies on a finite grid
 * @param {boolean} [props.isFolded] whether the choices and the preview wait until they are asked for
 */
export function PictureMaker({ draw, save, hasBoard, isFolded = false }) {
  const chosen = useSignal(
    /** @type {Query} */ ({ theme: theme.value === "light" ? "light" : "dark", frame: "pattern", grid_lines: true }),
  );
  const query = { ...chosen.value, step: chosen.value.until && chosen.value.step };
  const wasOpened = useSignal(!isFolded);
  const saving = useWork();

  /** @param {Event & {target: HTMLInputElement}} event */
  function choose({ target: { name, type, checked, value } }) {
    chosen.value = { ...chosen.value, [name]: type === "checkbox" ? checked : value || null };
    saving.error.value = "";
  }
  function open() {
    wasOpened.value = true;
  }
  const choices = html`
    <div class="stack" onInput=${choose}><${Preview} draw=${draw} query=${query} /><${Choices} query=${query} hasBoard=${hasBoard} /></div>`;
  const button = (/** @type {string[]} */ [kind, icon]) => html`
    <button type="button" class="button" disabled=${saving.busy} onClick=${() => saving.run(async () => save(await draw(kind, query), kind))}>
      <${Icon} name=${icon} />${kind.toUpperCase()}
    </button>`;
  return html`
    <div class="picture-maker stack">
      ${isFolded ? html`<details onToggle=${open}><summary>Picture options</summary>${wasOpened.value && choices}</details>` : choices}
      <div class="row">${Object.entries(ICONS).map(button)}</div>
      <${WorkError} work=${saving} />
    </div>`;
}

/** @param {{draw: Draw, query: Query}} props */
function Preview({ draw, query }) {
  const { result, work } = useLoaded(
    async (signal) => {
      await new Promise((resolve) => setTimeout(resolve, TYPING_MILLISECONDS));
      signal.throwIfAborted();
      return { query, address: URL.createObjectURL(await draw("png", query, signal)) };
    },
    [JSON.stringify(query)],
  );
  const address = result.value?.address;
  useEffect(() => () => address && URL.revokeObjectURL(address), [address]);
  const isBusy = !work.error.value && JSON.stringify(result.value?.query) !== JSON.stringify(query);
  return html`
    <div class="picture-preview" aria-busy=${isBusy}>
      ${work.error.value ? html`<${WorkError} work=${work} />` : address ? html`<img src=${address} alt="A preview of the picture" />` : html`<span class="muted">Drawing…</span>`}
    </div>`;
}

/** @param {{query: Query, hasBoard: boolean}} props */
function Choices({ query, hasBoard }) {
  /** @param {string} label @param {string} name @param {Record<string, string>} choices */
  const select = (label, name, choices) => html`
    <label class="field">${label}
      <select name=${name} value=${query[name]}>
        ${Object.entries(choices).map(([value, text]) => html`<option value=${value}>${text}</option>`)}
      </select>
    </label>`;
  /** @param {string} label @param {string} name @param {object} [attributes] */
  const number = (label, name, attributes) => html`
    <label class="field">${label}<input type="number" inputmode="numeric" name=${name} min="0" ...${attributes} /></label>`;
  return html`
    <div class="fields">
      ${select("Colours", "theme", { dark: "Dark", light: "Light" })}
      ${hasBoard && select("Frame", "frame", { pattern: "Pattern", board: "Board" })}
      <label class="check"><input type="checkbox" name="grid_lines" checked=${query.grid_lines} />Grid lines</label>
    </div>
    <div class="fields">
      ${number("Generation", "generation", { placeholder: "0" })}
      ${number("Until", "until")}
      ${number("Every", "step", { min: 1, disabled: !query.until })}
    </div>
    <p class="hint">Generations count on from the pattern as it is. “Until” makes a strip, or a GIF of that range.</p>`;
}
