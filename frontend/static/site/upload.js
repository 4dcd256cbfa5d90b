/** The upload page: shows what the server makes of a file before it is saved. */
/** @import { Rule } from "../life/engine/rules.js" */
import { render } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Player } from "../life/player.js";
import { api, ensurePerson } from "../shared/api.js";
import { missingTable, readTable, TableField, textOf, withTable } from "../shared/rule-files.js";
import { html } from "../shared/ui.js";
import { find, onSubmit, reasonOf } from "./dom.js";
import { Duplicates } from "./duplicates.js";
import { aboutOf, keepOneSource, sourceOf } from "./fields.js";
import { fitsPlayer } from "./player-controls.js";
import { sought } from "./sought.js";

/** @typedef {{rle: string, rule: string, definition: Rule, name: string, width: number, height: number, population: number, notices: string[]}} Reading */

const TYPING_MILLISECONDS = 400;

const form = find("#upload", HTMLFormElement);
const preview = find("#preview", HTMLElement);
const { text, file } = keepOneSource(form);
let previewing = new AbortController();
let isRead = false; // whether the source, as it is now, is known to hold cells
/** The rule table that the source names and the server lacks, and its text once that is given. */
let table = { name: "", text: "" };

/** The source, followed by its table if one was given. @param {FormData} fields */
async function completeSource(fields) {
  const source = sourceOf(fields);
  if (!table.text) return source;
  const whole = withTable(await textOf(source), table.text);
  return source instanceof File ? new File([whole], source.name) : whole;
}

/** @param {string} given */
function takeTable(given) {
  table.text = given;
  showPreview();
}

/** Say why the source cannot be used, and ask for its table if that is what it lacks. @param {unknown} error */
function showFault(error) {
  const name = missingTable(error);
  if (name) table = { name, text: "" };
  const reason = name
    ? `This pattern runs under the rule table ${name}, which this server does not have.`
    : reasonOf(error);
  render(
    html`
      <p class="notice warning">${reason}</p>
      ${table.name && html`<${TableField} label="Give or drop ${table.name}.rule" wanted=${table.name} take=${takeTable} run=${tryTo} />`}`,
    preview,
  );
}

/** @param {() => unknown} work */
const tryTo = (work) => Promise.resolve().then(work).catch(showFault);

/** @param {{reading: Reading}} props */
function Preview({ reading: { rle, rule, definition, width, height, population, notices } }) {
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  useEffect(() => {
    const player = canvas.current && new Player(canvas.current, { rle, rule: definition });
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
    const body = await completeSource(new FormData(form));
    const reading = await read(body, signal);
    isRead = true;
    find("[name=name]", HTMLInputElement, form).placeholder = reading.name || stemOf(body);
    render(html`<${Preview} reading=${reading} />`, preview);
    // If this fails, the saved pattern's page names its duplicates anyway.
    const { results } = await api("POST", "patterns/search/", { body, signal }).catch(() => ({ results: [] }));
    signal.throwIfAborted();
    render(html`<${Preview} reading=${reading} /><${Duplicates} patterns=${results} />`, preview);
  } catch (error) {
    if (!signal.aborted) showFault(error);
  }
}

for (const field of [text, file]) {
  field.addEventListener("input", () => {
    table = { name: "", text: "" };
    showPreview();
  });
}

document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  const [dropped] = event.dataTransfer.files;
  if (table.name && /\.rule$/i.test(dropped.name))
    return tryTo(async () => takeTable(await readTable(dropped, table.name)));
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
  const source = await completeSource(fields);
  const body = new FormData();
  body.set("file", source instanceof File ? source : new Blob([source]));
  // What is left empty is taken from the file's own comments.
  for (const [name, value] of Object.entries({ ...aboutOf(fields), parent: String(fields.get("parent") ?? "") })) {
    for (const item of [value].flat().filter(Boolean)) body.append(name, item);
  }
  if (!isRead) await read(source);
  previewing.abort();
  await ensurePerson();
  location.assign(`/p/${(await api("POST", "patterns/", { body })).slug}`);
});
