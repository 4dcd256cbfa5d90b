/** Making a challenge from the board of any room. Its area and its target are marked by dragging on the board. */

/** @import { Signal } from "@preact/signals" */
/** @import { Box } from "../../life/geometry.js" */
/** @import { Tool } from "../../room/tools/types.js" */
import { effect, signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { boxBetween } from "../../life/geometry.js";
import { addLayer } from "../../room/board/view.js";
import { letGo } from "../../room/editing/stamp.js";
import { chosenTool, selection } from "../../room/editing/state.js";
import { stored } from "../../room/presence/storage.js";
import { isInfinite, slug } from "../../room/session/state.js";
import { pencil } from "../../room/tools/pencil.js";
import { select } from "../../room/tools/select.js";
import { grouped, isCompact } from "../../room/ui/controls.js";
import { addToSlot, dialog, panel } from "../../room/ui/slots.js";
import { api } from "../../shared/api.js";
import { submitting, useWork, WorkError } from "../../shared/forms.js";
import { html, Icon } from "../../shared/ui.js";
import { drawMarks } from "./marks.js";

/** @typedef {"area" | "target"} Mark */

const GOALS = {
  "still life": "Never change (a still life)",
  oscillator: "Repeat in place (an oscillator)",
  spaceship: "Travel (a spaceship)",
  gun: "Keep firing (a gun)",
  puffer: "Travel and leave a trail (a puffer)",
  dies: "Die out",
  lasts: "Keep changing for a long time",
  reaches: "Get a cell into a target",
};
const TIMED = ["dies", "lasts", "reaches"];

/** The form outlives its panel, which on a phone has to make way for the board. */
const form = stored("sessionStorage", `challenge.${slug}`, {
  ...{ name: "", brief: "", hint: "", goal: "still life", period: "", generations: "100", max_cells: "" },
  area: /** @type {Box | null} */ (null),
  target: /** @type {Box | null} */ (null),
});
/** @type {Signal<Mark | null>} */
const marking = signal(null);

/** Unlike Select, it takes a single cell too. @type {Tool} */
const marker = { ...select, drag: (from, to) => ({ kind: "select", box: boxBetween(from, to) }) };
const makerPanel = { title: "Make a challenge", View: Maker };

/** @param {Partial<typeof form.value>} changes */
function change(changes) {
  form.value = { ...form.peek(), ...changes };
}

function openMaker() {
  [dialog.value, panel.value] = [null, makerPanel];
}

/** @param {Mark} mark */
function startMarking(mark) {
  letGo();
  selection.value = null;
  [chosenTool.value, marking.value] = [marker, mark];
  if (isCompact.value) panel.value = null;
}

function stopMarking() {
  [marking.value, selection.value, chosenTool.value] = [null, null, pencil];
  openMaker();
}

effect(() => {
  if (!marking.value) return;
  if (chosenTool.value !== marker) marking.value = null;
  else if (selection.value) {
    change({ [marking.value]: selection.value });
    stopMarking();
  }
});

/** The start lies at 0,0, so the boxes are measured from its corner. */
async function create() {
  const { name, brief, hint, goal: type, period, generations, max_cells, area, target } = form.value;
  if (type === "reaches" && !target) throw new Error("Mark the target on the board.");
  const [board, rule] = await Promise.all(["board", "rule"].map((part) => api("GET", `rooms/${slug}/${part}/`)));
  if (board.rle === null) throw new Error("This board has too many cells for a challenge.");
  const [x, y] = board.population ? [board.x, board.y] : [area?.x ?? target?.x ?? 0, area?.y ?? target?.y ?? 0];
  const moved = (/** @type {Box | null} */ box) => box && { ...box, x: box.x - x, y: box.y - y };
  const goal = {
    dies: { type, within: Number(generations) },
    lasts: { type, generations: Number(generations) },
    reaches: { type, box: moved(target), within: Number(generations) },
  }[type] ?? { type: "is", kind: type, period: (type !== "still life" && Number(period)) || undefined };
  const terms = { rule: rule.text, start: board.rle, area: moved(area), max_cells: Number(max_cells) || null, goal };
  const made = await api("POST", "challenges/", { body: { name, brief, hint, ...terms } });
  location.assign(`/c/${made.slug}/wall`);
}

/** What ties a control to the form. @param {"name" | "brief" | "hint" | "goal" | "period" | "generations" | "max_cells"} name */
const bound = (name) => ({
  value: form.value[name],
  onInput: (/** @type {{currentTarget: HTMLInputElement}} */ event) => change({ [name]: event.currentTarget.value }),
});

/** @param {{mark: Mark, label: string, unset: string}} props */
function BoxField({ mark, label, unset }) {
  const box = form.value[mark];
  return html`
    <div class="row spread">
      <span class="field">${label}<span class="hint">${box ? `${grouped(box.width)} × ${grouped(box.height)} cells` : unset}</span></span>
      <span class="row">
        ${box && html`<button type="button" class="button quiet square" aria-label="Remove the ${mark}" onClick=${() => change({ [mark]: null })}><${Icon} name="x" /></button>`}
        <button type="button" class="button" aria-pressed=${marking.value === mark} onClick=${() => startMarking(mark)}>
          <${Icon} name="square-dashed" />Mark ${mark}
        </button>
      </span>
    </div>`;
}

function Maker() {
  const work = useWork();
  useEffect(() => {
    work.error.value = "";
  }, [form.value]);
  const { goal } = form.value;
  const isTimed = TIMED.includes(goal);
  return html`
    <form class="stack" onSubmit=${submitting(() => work.run(create))}>
      <p class="hint">
        Each pupil starts with this board as it is now, and adds cells to it.${" "}
        ${!isInfinite.value && "Their boards have no edges."}
      </p>
      <label class="field">Name<input required pattern=".*\\S.*" maxlength="80" dir="auto" ...${bound("name")} /></label>
      <label class="field">The board has to
        <select ...${bound("goal")}>${Object.entries(GOALS).map(([value, text]) => html`<option value=${value}>${text}</option>`)}</select>
      </label>
      <div class="fields">
        ${
          isTimed
            ? html`<label class="field">${goal === "lasts" ? "Generations" : "Within generations"}<input type="number" required min="1" max="1000000000000" ...${bound("generations")} /></label>`
            : goal !== "still life" &&
              html`<label class="field">Period<input type="number" min=${goal === "oscillator" ? 2 : 1} placeholder="Any" ...${bound("period")} /></label>`
        }
        <label class="field">Most cells to add<input type="number" min="1" max="10000" placeholder="Any number" ...${bound("max_cells")} /></label>
      </div>
      <${BoxField} mark="area" label="Area to draw in" unset="Anywhere" />
      ${goal === "reaches" && html`<${BoxField} mark="target" label="Target" unset="Not marked yet" />`}
      <label class="field">Brief<textarea rows="2" maxlength="1000" dir="auto" placeholder="Optional" ...${bound("brief")} /></label>
      <label class="field">Hint<textarea rows="1" maxlength="1000" dir="auto" placeholder="Optional" ...${bound("hint")} /></label>
      <${WorkError} work=${work} />
      <div class="row end"><button class="button primary" disabled=${work.busy}>Create challenge</button></div>
    </form>`;
}

addLayer((pen) => {
  if (panel.value !== makerPanel && !marking.value) return;
  drawMarks(pen, { area: form.value.area, goal: { type: form.value.goal, box: form.value.target } });
});

/** Someone who came to make a challenge keeps a way back to its form. */
const isWanted = location.hash === "#challenge";
const MakeButton = () =>
  html`<button type="button" class="button" onClick=${openMaker}><${Icon} name="flag" />Make a challenge</button>`;

addToSlot(
  "share",
  () => html`<div class="row"><${MakeButton} /><span class="hint">From this board, for a class.</span></div>`,
);
addToSlot("banners", () =>
  marking.value
    ? html`<p class="notice row">Drag across the ${marking.value}.<button type="button" class="button" onClick=${stopMarking}>Cancel</button></p>`
    : isWanted && !panel.value && html`<${MakeButton} />`,
);

if (isWanted) openMaker();
