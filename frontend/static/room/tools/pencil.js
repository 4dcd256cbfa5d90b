/** @import { Tool } from "./types.js" */
import { lineBetween } from "../../life/geometry.js";

/** A stroke that starts on a live cell erases. @type {Tool} */
export const pencil = {
  id: "pencil",
  label: "Pencil",
  icon: "pencil",
  key: "D",
  power: "draw",
  freehand: true,
  drag: (from, to, { alive }) => ({ kind: "paint", cells: lineBetween(from, to), alive: !alive }),
};
