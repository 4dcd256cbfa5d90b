/** The population over the generations that this page has seen. */

import { effect } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { theme, themeColor } from "../../shared/theme.js";
import { html } from "../../shared/ui.js";
import { generation, population, sheet } from "../replica/mirror.js";

const MOST_POINTS = 2000;
const REDRAW_MILLISECONDS = 200;

/** @type {[number[], number[]]} */
const points = [[], []];
let isStale = true;

effect(() => {
  if (!sheet.value) return;
  const [generations, populations] = points;
  const kept = generations.findLastIndex((earlier) => earlier < generation.value) + 1;
  generations.splice(kept, Infinity, generation.value);
  populations.splice(kept, Infinity, population.value);
  if (generations.length > MOST_POINTS) for (const series of points) series.shift();
  isStale = true;
});

/** @param {HTMLElement} element @returns {Promise<import("uplot")>} */
async function plotIn(element) {
  const { default: Plot } = await import("uplot");
  const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
  /** @type {import("uplot").Axis} */
  const axis = {
    stroke: themeColor("--muted"),
    font: `11px ${themeColor("--font")}`,
    grid: { stroke: themeColor("--border"), width: 1 },
    ticks: { show: false },
    values: (_, splits) => splits.map((value) => (Number.isInteger(value) ? compact.format(value) : "")),
  };
  const options = {
    width: element.clientWidth,
    height: element.clientHeight,
    legend: { show: false },
    cursor: { show: false },
    scales: { x: { time: false } },
    axes: [
      { ...axis, size: 22 },
      { ...axis, size: 44, space: 24 },
    ],
    series: [{}, { stroke: themeColor("--accent"), width: 1.5, points: { show: false } }],
  };
  return new Plot(options, points, element);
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
  }, [theme.value]);
  return html`<div class="panel graph" role="img" aria-label="Population by generation"><div ref=${element} /></div>`;
}
