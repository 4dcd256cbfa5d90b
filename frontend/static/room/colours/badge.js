/** Each colour has a mark too, for those who cannot tell colours apart: a shape for the first few, and then a number. */

import { FIRST_COLOUR } from "../../life/engine/rules.js";
import { html } from "../../shared/ui.js";
import { colourOfState } from "./owners.js";

const SIDE = 10;
const SHAPES = [
  "M2.4 5a2.6 2.6 0 1 0 5.2 0a2.6 2.6 0 1 0-5.2 0",
  "M2.8 1.6L5 3.8l2.2-2.2 1.2 1.2L6.2 5l2.2 2.2-1.2 1.2L5 6.2 2.8 8.4 1.6 7.2 3.8 5 1.6 2.8z",
  "M5 1.6L8.4 8H1.6z",
  "M1.5 3.9h7v2.2h-7z",
  "M3.9 1.5h2.2v7H3.9z",
  "M1.8 1.8h6.4v6.4H1.8zM3.4 3.4v3.2h3.2V3.4z",
  "M7.2 1.4l1.4 1.4-5.8 5.8-1.4-1.4z",
  "M4.1 1.5h1.8v2.6h2.6v1.8H5.9v2.6H4.1V5.9H1.5V4.1h2.6z",
  "M1.6 2h6.8L5 8.4z",
  "M2.8 1.4L1.4 2.8l5.8 5.8 1.4-1.4z",
];

/** Nobody's cells have neither. @param {number} state @returns {{shape?: string, number?: string, size?: number}} */
function markOf(state) {
  const place = state - FIRST_COLOUR;
  if (place < SHAPES.length) return { shape: SHAPES[place] };
  return { number: String(place + 1), size: place + 1 < 100 ? 7 : 5 };
}

/** Black or white, whichever shows better. @param {string} colour As #rrggbb */
function inkOn(colour) {
  const [red, green, blue] = [1, 3, 5].map(
    (start) => (Number.parseInt(colour.slice(start, start + 2), 16) / 255) ** 2.2,
  );
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue < 0.18 ? "#fff" : "#000";
}

/** A state's mark alone, on a square canvas. @param {number} state @param {number} pixels @param {string} [ink] */
export function markImage(state, pixels, ink = inkOn(colourOfState(state))) {
  const canvas = Object.assign(document.createElement("canvas"), { width: pixels, height: pixels });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const { shape, number, size } = markOf(state);
  context.scale(pixels / SIDE, pixels / SIDE);
  Object.assign(context, { fillStyle: ink, font: `700 ${size}px sans-serif`, textAlign: "center" });
  if (shape) context.fill(new Path2D(shape));
  if (number && size) context.fillText(number, SIDE / 2, SIDE / 2 + 0.36 * size);
  return canvas;
}

/** A cell of that state, as the board shows it. @param {{state: number}} props */
export function Badge({ state }) {
  const [colour, { shape, number, size = 0 }] = [colourOfState(state), markOf(state)];
  return html`
    <svg class="colour-badge" viewBox="0 0 ${SIDE} ${SIDE}" aria-hidden="true" fill=${inkOn(colour)} style=${{ background: colour }}>
      ${shape && html`<path d=${shape} />`}
      ${number && html`<text x=${SIDE / 2} y=${SIDE / 2 + 0.36 * size} text-anchor="middle" font-size=${size}>${number}</text>`}
    </svg>`;
}
