/** @import { Tool } from "./types.js" */
import { lineBetween } from "../../life/geometry.js";

/** @type {Tool} */
export const eraser = {
  id: "eraser",
  label: "Eraser",
  icon: "eraser",
  key: "X",
  power: "draw",
  freehand: true,
  drag: (from, to) => ({ kind: "paint", cells: lineBetween(from, to), alive: false }),
};
