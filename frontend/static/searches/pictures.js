/** Finds and soups as moving pictures, which the browser runs itself. */

/** @import { Rule } from "../life/engine/rules.js" */
/** @import { Setup } from "../life/engine/sandbox.js" */
/** @import { Find, Soup } from "./types.js" */
import { useEffect, useRef } from "preact/hooks";
import { Sandbox } from "../life/engine/sandbox.js";
import { boxAround } from "../life/geometry.js";
import { preview } from "../life/preview.js";
import { html } from "../shared/ui.js";

const MOST_PHASES = 400;
const MARGIN = 2; // cells on each side, so that nothing meets itself round the torus
const LEAST_HEIGHT = 9;
const LEAST_HEIGHT_TO_FLY = 12;
const SOUP_TORUS = { width: 96, height: 72 };

/**
 * A small torus that holds an object in every phase. A spaceship flies round it.
 * @param {Pick<Find, "kind" | "period">} find @param {string} rle @param {Rule} rule @returns {Setup}
 */
export function torusFor({ kind, period }, rle, rule) {
  const sandbox = new Sandbox({ rle, rule });
  const phases = Array.from({ length: Math.min(period, MOST_PHASES) }, () => {
    const bounds = sandbox.board.planes.bounds() ?? { x: 0, y: 0, width: 1, height: 1 };
    sandbox.step();
    return kind === "spaceship" ? { ...bounds, x: 0, y: 0 } : bounds;
  });
  const box =
    boxAround(
      phases.flatMap(({ x, y, width, height }) => [
        [x, y],
        [x + width - 1, y + height - 1],
      ]),
    ) ?? phases[0];
  const least = kind === "spaceship" ? LEAST_HEIGHT_TO_FLY : LEAST_HEIGHT;
  const tall = Math.max(least, box.height + 2 * MARGIN, Math.ceil(((box.width + 2 * MARGIN) * 3) / 4));
  const wide = Math.round((tall * 4) / 3);
  // Each side leaves an even number of cells over, so that the object is in the very middle.
  const [width, height] = [wide + ((wide - box.width) % 2), tall + ((tall - box.height) % 2)];
  const at = /** @type {[number, number]} */ ([(width - box.width) / 2 - box.x, (height - box.height) / 2 - box.y]);
  return { rle, rule, torus: { width, height }, at };
}

/** @param {HTMLCanvasElement} canvas @param {Find | Soup} item @param {string} rle @param {Rule} rule */
function play(canvas, item, rle, rule) {
  if ("soup" in item) return preview(canvas, () => ({ rle, rule, torus: SOUP_TORUS }));
  const setup = torusFor(item, rle, rule);
  const generations =
    item.period === 1 && item.kind !== "spaceship" ? 0 : item.period > MOST_PHASES ? MOST_PHASES : Infinity;
  return preview(canvas, () => setup, { generations, look: { grid: true } });
}

/** @param {{item: Find | Soup, rule: Rule}} props */
export function Picture({ item, rule }) {
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const { rle } = item;
  useEffect(() => (canvas.current && rle ? play(canvas.current, item, rle, rule) : undefined), [rle]);
  return html`<span class="picture">${rle ? html`<canvas ref=${canvas} />` : html`<span>Too large to show</span>`}</span>`;
}
