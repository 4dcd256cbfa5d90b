/** A challenge's area and target, as they look on any board. They differ in line and label as well as in colour. */

/** @import { Box } from "../../life/geometry.js" */
/** @import { Pen } from "../../life/view/pen.js" */

/** @typedef {{area: Box | null, goal: {type: string, box?: Box | null}}} Marks */

/** @param {Pen} pen @param {Marks} marks @param {{small?: boolean}} options */
export function drawMarks(pen, { area, goal }, { small = false } = {}) {
  /** @param {Box} box @param {string} colour @param {string} label @param {boolean} dashed */
  function mark(box, colour, label, dashed) {
    pen.fillBox(box, colour, dashed ? 0.08 : 0.2);
    pen.strokeBox(box, colour, { dashed, width: small ? 1 : 2 });
    if (small) return;
    // An area's label is below it and a target's above, since they may be side by side.
    const [left, top] = pen.camera.toScreen(box.x + box.width / 2, box.y + (dashed ? box.height : 0));
    Object.assign(pen.context, { fillStyle: colour, font: "600 12px Inter, sans-serif", textAlign: "center" });
    pen.context.fillText(label, left, top + (dashed ? 16 : -6));
  }
  if (area) mark(area, pen.palette.accent, "Draw here", true);
  if (goal.type === "reaches" && goal.box) mark(goal.box, pen.palette.colour("--warning"), "Target", false);
}
