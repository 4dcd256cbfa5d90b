/** A pattern's population over its first generations. */
import uPlot from "uplot";
import { theme, themeColor } from "../shared/theme.js";

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });
const WHOLE_STEPS = Array.from({ length: 19 }, (_, power) => [1, 2, 5].map((step) => step * 10 ** power)).flat();

/** @param {HTMLElement} element @param {{step: number, populations: number[]}} history */
export function drawPopulation(element, { step, populations }) {
  const generations = populations.map((_, index) => index * step);
  const [fewest, most] = [Math.min(...populations), Math.max(...populations)];
  /** @type {uPlot.Axis} */
  const axis = {
    stroke: () => themeColor("--muted"),
    font: `11px ${themeColor("--font")}`,
    grid: { stroke: () => themeColor("--border"), width: 1 },
    ticks: { show: false },
    incrs: WHOLE_STEPS,
    values: (_, ticks) => ticks.map((tick) => compact.format(tick)),
  };
  const size = () => ({ width: element.clientWidth, height: 130 });
  const plot = new uPlot(
    {
      ...size(),
      padding: [8, 14, 0, 0],
      scales: { x: { time: false }, y: { range: [0, Math.max(most * 1.1, 1)] } },
      axes: [
        { ...axis, size: 22, grid: { show: false } },
        { ...axis, size: 38 },
      ],
      cursor: { y: false, drag: { x: false } },
      legend: { markers: { show: false } },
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
    },
    [generations, populations],
    element,
  );
  plot.root.role = "img";
  plot.root.ariaLabel = `Between ${fewest} and ${most} cells, from generation 0 to ${generations.at(-1)}`;
  new ResizeObserver(() => plot.setSize(size())).observe(element);
  theme.subscribe(() => plot.redraw(false));
}
