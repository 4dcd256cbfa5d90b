/** @import { Box } from "../geometry.js" */
/** @import { Pen } from "./pen.js" */
import { grown, overlap } from "../geometry.js";

const LEAST_PIXELS = 3; // round a mark, so that it shows from any distance

/** Outlines the places where an object was found. @param {Pen} pen @param {Box[]} boxes @param {{faint?: boolean, bold?: boolean}} look */
export function drawMarks(pen, boxes, { faint = false, bold = false } = {}) {
  const [colour, margin] = [pen.palette.colour("--born"), Math.max(0.5, LEAST_PIXELS / pen.camera.scale)];
  const view = pen.camera.box;
  for (const box of boxes) {
    const outline = grown(box, margin);
    if (!overlap(outline, view)) continue;
    if (!faint) pen.fillBox(outline, colour, bold ? 0.3 : 0.14);
    pen.strokeBox(outline, colour, { dashed: faint, width: bold ? 3 : faint ? 1 : 1.5 });
  }
}

/** The fragment with which a pattern's page shows these marks. @param {Box[]} boxes */
export const marksFragment = (boxes) =>
  `#marks=${boxes.map(({ x, y, width, height }) => [x, y, width, height]).join(";")}`;

/** @param {string} fragment @returns {Box[]} */
export function marksIn(fragment) {
  const found = fragment.startsWith("#marks=") ? [...fragment.matchAll(/(\d+),(\d+),(\d+),(\d+)/g)] : [];
  return found.map((match) => match.map(Number)).map(([, x, y, width, height]) => ({ x, y, width, height }));
}
