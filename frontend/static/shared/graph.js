/** A graph of population by generation, which follows its element's width and the theme. */
import uPlot from "uplot";
import { theme, themeColor } from "./theme.js";

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });
const WHOLE_STEPS = Array.from({ length: 19 }, (_, power) => [1, 2, 5].map((step) => step * 10 ** power)).flat();

/**
 * @param {HTMLElement} element
 * @param {uPlot.AlignedData} points Generations, and then populations
 * @param {{height: number, live?: boolean, unit?: string, lines?: Partial<uPlot.Options>}} options A live graph shows only
 *   the range in use, and has no cursor. `lines` take the place of the usual one
 */
export function plotPopulation(element, points, { height, live = false, unit = "", lines }) {
  /** @type {uPlot.Axis} */
  const axis = {
    stroke: () => themeColor("--muted"),
    font: `11px ${themeColor("--font")}`,
    grid: { stroke: () => themeColor("--border"), width: 1 },
    ticks: { show: false },
    incrs: WHOLE_STEPS,
    values: (_, ticks) => ticks.map((tick) => compact.format(tick)),
  };
  const size = () => ({ width: element.clientWidth, height });
  const sizes = new ResizeObserver(() => plot.setSize(size()));
  const plot = new uPlot(
    {
      ...size(),
      padding: [8, 14, 0, 0],
      scales: { x: { time: false }, y: live ? {} : { range: (_, __, most) => [0, Math.max(most * 1.1, 1)] } },
      axes: [
        { ...axis, size: 22, grid: { show: false } },
        { ...axis, size: 44, space: 24, values: (_, ticks) => ticks.map((tick) => compact.format(tick) + unit) },
      ],
      cursor: { show: !live, y: false, drag: { x: false } },
      legend: { show: !live, markers: { show: false } },
      series: [
        { label: "Gen." },
        {
          label: "Cells",
          stroke: () => themeColor("--accent"),
          fill: () => `${themeColor("--accent")}22`,
          width: 1.5,
          points: { show: false },
        },
      ],
      hooks: { destroy: [() => sizes.disconnect(), () => stopFollowingTheme()] },
      ...lines,
    },
    points,
    element,
  );
  sizes.observe(element);
  const stopFollowingTheme = theme.subscribe(() => plot.redraw(false, true));
  return plot;
}
