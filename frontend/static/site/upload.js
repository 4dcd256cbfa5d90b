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

/** @typedef {{rle: string, rule: string, name: string, width: number, height: number, population: number, notices: string[]}} Reading */

const TYPING_MILLISECONDS = 400;

const form = find("#upload", HTMLFormElement);
const preview = find("#preview", HTMLElement);
const { text, file } = keepOneSource(form);
let previewing = new AbortController();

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

async function showPreview() {
  previewing.abort();
  previewing = new AbortController();
  const { signal } = previewing;
  await new Promise((resolve) => setTimeout(resolve, TYPING_MILLISECONDS));
  if (!text.value.trim() && !file.value) return render(null, preview);
  try {
    const body = sourceOf(new FormData(form));
    /** @type {Reading} */
    const reading = await api("POST", "evolve/", { body, query: { generations: 0 }, signal });
    find("[name=name]", HTMLInputElement, form).placeholder = reading.name ?? "";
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

onSubmit(form, async (fields) => {
  const source = sourceOf(fields);
  const body = new FormData();
  body.set("file", source instanceof File ? source : new File([source], "Untitled"));
  // What is left empty is taken from the file's own comments.
  for (const [name, value] of Object.entries(aboutOf(fields))) {
    for (const item of [value].flat().filter(Boolean)) body.append(name, item);
  }
  previewing.abort();
  await ensurePerson();
  location.assign(`/p/${(await api("POST", "patterns/", { body })).slug}`);
});
