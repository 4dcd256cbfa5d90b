/** The population over the generations that this page has seen. */

/** @import { ReadonlySignal } from "@preact/signals" */
/** @import uPlot from "uplot" */
/** @import { Asking } from "../../shared/series.js" */
import { effect } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { fileFrom } from "../../shared/files.js";
import { later } from "../../shared/later.js";
import { SeriesForm, saveSeries } from "../../shared/series.js";
import { html, Icon } from "../../shared/ui.js";
import { generation, population, scene } from "../replica/client.js";
import { room } from "../session/state.js";
import { capture } from "./dialogs/export.js";
import { openDialog } from "./slots.js";

const MOST_POINTS = 2000;
const REDRAW_MILLISECONDS = 200;

/** @type {[number[], number[]]} */
const points = [[], []];

effect(() => {
  if (!scene.value) return;
  const [generations, populations] = points;
  const kept = generations.findLastIndex((earlier) => earlier < generation.value) + 1;
  generations.splice(kept, Infinity, generation.value);
  populations.splice(kept, Infinity, population.value);
  if (generations.length > MOST_POINTS) for (const series of points) series.shift();
});

export function Graph() {
  return html`<${LiveGraph} label="Population by generation" points=${() => points} changes=${scene} />`;
}

/**
 * The library is loaded only for those who open a graph.
 * @param {{label: string, points: () => uPlot.AlignedData, changes: ReadonlySignal<unknown>, unit?: string, lines?: () => Partial<uPlot.Options>}} props
 */
export function LiveGraph({ label, points, changes, unit, lines }) {
  const element = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => {
    const place = /** @type {HTMLElement} */ (element.current);
    const plot = later(import("../../shared/graph.js"), place).then(({ plotPopulation }) =>
      plotPopulation(place, points(), { height: place.clientHeight, live: true, unit, lines: lines?.() }),
    );
    let drawn = changes.peek();
    const timer = setInterval(async () => {
      if (drawn === changes.peek()) return;
      drawn = changes.peek();
      (await plot).setData(points());
    }, REDRAW_MILLISECONDS);
    return () => {
      clearInterval(timer);
      plot.then((shown) => shown.destroy());
    };
  }, []);
  return html`
    <div class="panel graph">
      <div ref=${element} role="img" aria-label=${label} />
      <button type="button" class="button quiet square" aria-label="Population as CSV" data-tip="Population as CSV"
        data-tip-side="left" onClick=${() => openDialog({ title: "Population as CSV", View: Series })}><${Icon} name="download" /></button>
    </div>`;
}

function Series() {
  const name = room.value?.name ?? "board";
  const [generations, populations] = points;
  const saveSeen = () => {
    const rows = generations.map((seen, index) => `${seen},${populations[index]}\n`);
    saveSeries(`generation,population\n${rows.join("")}`, name);
  };
  const load = async (/** @type {Asking} */ asking) =>
    fileFrom("POST", "population/", { ...asking, body: (await capture(null)).text });
  return html`
    <p class="muted">Runs a copy of the board from where it is now. The room does not change.</p>
    <${SeriesForm} name=${name} load=${load} />
    <div class="row"><span class="hint">Or just</span><button type="button" class="button quiet" onClick=${saveSeen}>What this page has seen</button></div>`;
}
