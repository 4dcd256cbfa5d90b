/** The leaders' shares over the generations that this page has seen. Each line ends in its person's mark. */

/** @import uPlot from "uplot" */
import { computed, effect } from "@preact/signals";
import { html } from "../../shared/ui.js";
import { census } from "../replica/client.js";
import { LiveGraph } from "../ui/graph.js";
import { markImage } from "./badge.js";
import { colourOfState } from "./owners.js";
import { shownLeaders } from "./scoreboard.js";
import { shareOf } from "./scores.js";

const MOST_POINTS = 600;
const MARK_PIXELS = 13;

/** Percentages by state. @type {{generation: number, shares: Float32Array}[]} */
const samples = [];

effect(() => {
  if (!census.value) return;
  const { generation, populations } = census.value;
  const shares = Float32Array.from(populations, (_, state) => 100 * shareOf(populations, state));
  samples.splice(samples.findLastIndex((earlier) => earlier.generation < generation) + 1, Infinity, {
    generation,
    shares,
  });
  if (samples.length > MOST_POINTS) samples.shift();
});

/** As text, so that it changes only when someone else comes into the lead. */
const plotted = computed(() =>
  JSON.stringify(
    shownLeaders()
      .map(({ state }) => state)
      .sort(),
  ),
);

/** @param {number[]} states @returns {Partial<uPlot.Options>} */
function linesOf(states) {
  const side = Math.round(MARK_PIXELS * devicePixelRatio);
  const marks = states.map((state) => markImage(state, side));
  /** @param {uPlot} plot */
  function drawMarks({ ctx, data, bbox, valToPos }) {
    const ends = states.map((state, line) => ({ state, line, y: valToPos(data[line + 1].at(-1) ?? 0, "y", true) }));
    const left = bbox.left + bbox.width;
    let top = Infinity;
    // From the lowest up, each is moved clear of the one below, and leaves room for those above.
    for (const [rank, { state, line, y }] of ends.sort((first, second) => second.y - first.y).entries()) {
      top = Math.max(Math.min(Math.round(y - side / 2), top - side), (ends.length - 1 - rank) * side);
      ctx.fillStyle = colourOfState(state);
      ctx.fillRect(left, top, side, side);
      ctx.drawImage(marks[line], left, top);
    }
  }
  return {
    series: [{}, ...states.map((state) => ({ stroke: colourOfState(state), width: 2, points: { show: false } }))],
    scales: { x: { time: false }, y: { range: (_, __, most) => [0, Math.min(Math.max(1.1 * most, 10), 100)] } },
    plugins: [{ hooks: { draw: drawMarks } }],
  };
}

export function SharesGraph() {
  /** @type {number[]} */
  const states = JSON.parse(plotted.value);
  const points = () => [
    samples.map(({ generation }) => generation),
    ...states.map((state) => samples.map(({ shares }) => shares[state] ?? 0)),
  ];
  return html`
    <${LiveGraph} key=${plotted.value} label="Each person's share by generation" points=${points} changes=${census}
      unit="%" lines=${() => linesOf(states)} />`;
}
