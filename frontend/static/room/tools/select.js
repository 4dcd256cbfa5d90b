/** @import { Tool } from "./types.js" */
import { boxBetween } from "../../life/geometry.js";

/** Dragging selects a box, or from inside one, moves its cells. A click outside it lets go. @type {Tool} */
export const select = {
  id: "select",
  label: "Select",
  icon: "square-dashed",
  key: "B",
  drag(from, to, { selection }) {
    const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
    if (selection) return { kind: "move", box: selection, dx, dy };
    return { kind: "select", box: dx || dy ? boxBetween(from, to) : null };
  },
};
