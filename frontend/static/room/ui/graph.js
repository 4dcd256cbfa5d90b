/** The population over the generations that this page has seen. */

/** @import { ReadonlySignal } from "@preact/signals" */
/** @import uPlot from "uplot" */
import { effect } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { html } from "../../shared/ui.js";
import { generation, population, scene } from "../replica/client.js";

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
    const plot = import("../../shared/graph.js").then(({ plotPopulation }) =>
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
  return html`<div class="panel graph" role="img" aria-label=${label}><div ref=${element} /></div>`;
}
