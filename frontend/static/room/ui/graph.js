/** The population over the generations that this page has seen. */

import { effect } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { html } from "../../shared/ui.js";
import { generation, population, scene } from "../replica/client.js";

const MOST_POINTS = 2000;
const REDRAW_MILLISECONDS = 200;

/** @type {[number[], number[]]} */
const points = [[], []];
let isStale = true;

effect(() => {
  if (!scene.value) return;
  const [generations, populations] = points;
  const kept = generations.findLastIndex((earlier) => earlier < generation.value) + 1;
  generations.splice(kept, Infinity, generation.value);
  populations.splice(kept, Infinity, population.value);
  if (generations.length > MOST_POINTS) for (const series of points) series.shift();
  isStale = true;
});

/** The library is loaded only for those who open the graph. @param {HTMLElement} element */
async function plotIn(element) {
  const { plotPopulation } = await import("../../shared/graph.js");
  return plotPopulation(element, points, { height: element.clientHeight, live: true });
}

export function Graph() {
  const element = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => {
    const plot = plotIn(/** @type {HTMLElement} */ (element.current));
    const timer = setInterval(async () => {
      if (isStale) (await plot).setData(points);
      isStale = false;
    }, REDRAW_MILLISECONDS);
    return () => {
      clearInterval(timer);
      plot.then((shown) => shown.destroy());
    };
  }, []);
  return html`<div class="panel graph" role="img" aria-label="Population by generation"><div ref=${element} /></div>`;
}
