/** @import { Cell } from "../../life/geometry.js" */
/** @import { Tool } from "./types.js" */
import { lineBetween } from "../../life/geometry.js";

/** The nearest end that makes the line level, upright or diagonal. @param {Cell} from @param {Cell} to @returns {Cell} */
function straightened([x0, y0], [x1, y1]) {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const length = Math.max(Math.abs(dx), Math.abs(dy));
  return length ? [x0 + Math.round(dx / length) * length, y0 + Math.round(dy / length) * length] : [x0, y0];
}

/** @type {Tool} */
export const line = {
  id: "line",
  label: "Line",
  icon: "slash",
  key: "L",
  power: "draw",
  drag: (from, to, { shift }) => ({
    kind: "paint",
    cells: lineBetween(from, shift ? straightened(from, to) : to),
    alive: true,
  }),
};
