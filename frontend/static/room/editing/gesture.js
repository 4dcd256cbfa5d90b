/** One use of a tool, from press to release, by mouse, finger or keyboard. */

import { byState } from "../../life/drawing.js";
import { contains } from "../../life/geometry.js";
/** @import { Cell } from "../../life/geometry.js" */
/** @import { Tool } from "../tools/types.js" */
import { uniqueId } from "../session/outbox.js";
import { can, partsOnBoard } from "../session/state.js";
import { inked, paint, stateUnderTool } from "./paint.js";
import { moveSelection, selectBox } from "./selection.js";
import { drawingState, preview, selection } from "./state.js";

const SEND_MILLISECONDS = 50;
const LONGEST_STROKE = 16_384; // zooming out in the middle of one could make it a billion cells

export class Gesture {
  #id = uniqueId();
  #isSending = false;
  #isOver = false;

  /**
   * @param {Tool} tool @param {Cell} cell
   * @param {{held: boolean}} options A held stroke is sent only when it ends, since it may yet turn out to be a pinch
   */
  constructor(tool, cell, { held }) {
    this.tool = tool;
    this.held = held;
    this.first = this.last = cell;
    const box = can("draw") ? selection.value : null;
    const isInside = box && partsOnBoard(box).some((part) => contains(part, cell));
    this.state = drawingState.value;
    const first = stateUnderTool(cell);
    this.start = { isDrawn: tool.ink?.isOn(first) ?? first === this.state, selection: isInside ? box : null };
    this.#drag(cell, false);
  }

  /** @param {Cell} cell @param {boolean} shift */
  moveTo(cell, shift) {
    const hasMoved = cell[0] !== this.last[0] || cell[1] !== this.last[1];
    const length = Math.max(Math.abs(cell[0] - this.first[0]), Math.abs(cell[1] - this.first[1]));
    if (this.tool.power === "draw" && length > LONGEST_STROKE) return;
    if (!this.#isOver && (hasMoved || !this.tool.freehand)) this.#drag(cell, shift);
  }

  finish() {
    if (this.#isOver) return;
    const edit = preview.value;
    this.cancel();
    if (edit?.kind === "paint") this.#paint(edit);
    if (edit?.kind === "select") selectBox(edit.box);
    if (edit?.kind === "move") moveSelection(edit.dx, edit.dy);
  }

  cancel() {
    if (!this.#isOver) preview.value = null;
    this.#isOver = true;
  }

  /** @param {Cell} cell @param {boolean} shift */
  #drag(cell, shift) {
    const { tool } = this;
    const edit = tool.drag?.(tool.freehand ? this.last : this.first, cell, { ...this.start, shift }) ?? null;
    this.last = cell;
    if (tool.freehand && edit?.kind === "paint" && preview.value?.kind === "paint") {
      preview.value = { ...edit, cells: [...preview.value.cells, ...edit.cells.slice(1)] };
    } else preview.value = edit;
    if (tool.freehand && !this.held) this.#stream();
  }

  /** @param {{cells: Cell[], alive: boolean}} edit */
  #paint(edit) {
    const strokes = byState(inked(edit, this.tool, this.state));
    const mark = this.tool.ink && edit.alive;
    return Promise.all([...strokes].map(([state, cells]) => paint(cells, state, this.#id, mark)));
  }

  /** Others see a stroke as it grows. While one piece is on its way, the next gathers in the preview. */
  async #stream() {
    if (this.#isSending) return;
    this.#isSending = true;
    for (let edit = preview.value; !this.#isOver && edit?.kind === "paint" && edit.cells.length; edit = preview.value) {
      preview.value = { ...edit, cells: [] };
      const pause = new Promise((resolve) => setTimeout(resolve, SEND_MILLISECONDS));
      await Promise.all([this.#paint(edit), pause]);
    }
    this.#isSending = false;
  }
}
