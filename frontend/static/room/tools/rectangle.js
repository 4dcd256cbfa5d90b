/** @import { Cell } from "../../life/geometry.js" */
/** @import { Tool } from "./types.js" */
import { boxBetween } from "../../life/geometry.js";

const LARGEST_FILL = 256 * 256;

/** An outline, or with Shift a solid block. @type {Tool} */
export const rectangle = {
  id: "rectangle",
  label: "Rectangle",
  icon: "square",
  key: "O",
  power: "draw",
  drag(from, to, { shift }) {
    const { x, y, width, height } = boxBetween(from, to);
    const isSolid = shift && width * height <= LARGEST_FILL;
    /** @type {Cell[]} */
    const cells = [];
    for (let row = 0; row < height; row++) {
      const step = isSolid || row === 0 || row === height - 1 ? 1 : Math.max(width - 1, 1);
      for (let column = 0; column < width; column += step) cells.push([x + column, y + row]);
    }
    return { kind: "paint", cells, alive: true };
  },
};
