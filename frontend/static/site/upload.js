/** The upload page: shows what the server makes of a file before it is saved. */
import { render } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Player } from "../life/player.js";
import { api, ensurePerson } from "../shared/api.js";
import { html } from "../shared/ui.js";
import { find, onSubmit, reasonOf } from "./dom.js";
import { Duplicates } from "./duplicates.js";
import { aboutOf, keepOneSource, sourceOf } from "./fields.js";
import { fitsPlayer } from "./player-controls.js";
import { sought } from "./sought.js";

/** @typedef {{rle: string, rule: string, name: string, width: number, height: number, population: number, notices: string[]}} Reading */

const TYPING_MILLISECONDS = 400;

const form = find("#upload", HTMLFormElement);
const preview = find("#preview", HTMLElement);
const { text, file } = keepOneSource(form);
let previewing = new AbortController();
let isRead = false; // whether the source, as it is now, is known to hold cells

/** @param {{reading: Reading}} props */
function Preview({ reading: { rle, rule, width, height, population, notices } }) {
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  useEffect(() => {
    const player = canvas.current && new Player(canvas.current, { rle });
    return () => player?.destroy();
  }, [rle]);
  return html`
    ${fitsPlayer({ width, height, population }) && html`<canvas ref=${canvas} role="img" aria-label="Its cells" />`}
    <p class="muted small">${population.toLocaleString()} cells in ${width} × ${height}, rule ${rule}</p>
    ${notices.map((notice) => html`<p class="notice warning">${notice}</p>`)}
  `;
}

/** @param {File | string} source @param {AbortSignal} [signal] @returns {Promise<Reading>} */
async function read(source, signal) {
  const reading = await api("POST", "evolve/", { body: source, query: { generations: 0 }, signal });
  if (!reading.population) throw new Error("This has no live cells, so there is nothing to save.");
  return reading;
}

/** The name that the server takes from a file with no name line. @param {File | string} source */
const stemOf = (source) => (source instanceof File ? source.name.replace(/(\.[^.]*?)?(\.gz)?$/i, "") : "");

async function showPreview() {
  previewing.abort();
  previewing = new AbortController();
  isRead = false;
  const { signal } = previewing;
  await new Promise((resolve) => setTimeout(resolve, TYPING_MILLISECONDS));
  if (!text.value.trim() && !file.value) return render(null, preview);
  try {
    const body = sourceOf(new FormData(form));
    const reading = await read(body, signal);
    isRead = true;
    find("[name=name]", HTMLInputElement, form).placeholder = reading.name || stemOf(body);
    render(html`<${Preview} reading=${reading} />`, preview);
    // If this fails, the saved pattern's page names its duplicates anyway.
    const { results } = await api("POST", "patterns/search/", { body, signal }).catch(() => ({ results: [] }));
    signal.throwIfAborted();
    render(html`<${Preview} reading=${reading} /><${Duplicates} patterns=${results} />`, preview);
  } catch (error) {
    if (!signal.aborted) render(html`<p class="notice warning">${reasonOf(error)}</p>`, preview);
  }
}

for (const field of [text, file]) field.addEventListener("input", showPreview);

document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  file.files = event.dataTransfer.files;
  file.dispatchEvent(new Event("input"));
});

/** Fill in the pattern that a search did not find. */
function takeSought() {
  const source = sought() ?? "";
  if (typeof source === "string") return Object.assign(text, { value: source });
  const chosen = new DataTransfer();
  chosen.items.add(source);
  return Object.assign(file, { files: chosen.files });
}

// By now the browser has put back what was typed before the person left and came Back.
addEventListener("pageshow", () => {
  if (location.hash === "#sought" && !text.value && !file.value) takeSought();
  showPreview();
});

onSubmit(form, async (fields) => {
  const source = sourceOf(fields);
  const body = new FormData();
  body.set("file", source instanceof File ? source : new Blob([source]));
  // What is left empty is taken from the file's own comments.
  for (const [name, value] of Object.entries(aboutOf(fields))) {
    for (const item of [value].flat().filter(Boolean)) body.append(name, item);
  }
  if (!isRead) await read(source);
  previewing.abort();
  await ensurePerson();
  location.assign(`/p/${(await api("POST", "patterns/", { body })).slug}`);
});
