/** @import { Tool } from "./types.js" */
import { lineBetween } from "../../life/geometry.js";

/** A stroke that starts on a cell of its own state erases. @type {Tool} */
export const pencil = {
  id: "pencil",
  label: "Pencil",
  icon: "pencil",
  key: "D",
  power: "draw",
  freehand: true,
  drag: (from, to, { isDrawn }) => ({ kind: "paint", cells: lineBetween(from, to), alive: !isDrawn }),
};
