/** What this person has in hand. None of it is on the board yet. */

/** @import { Signal } from "@preact/signals" */
/** @import { Box, Cell } from "../../life/geometry.js" */
/** @import { Edit, Tool } from "../tools/types.js" */
/** @import { Stamp } from "./stamp-shape.js" */
import { computed, signal } from "@preact/signals";
import { can } from "../session/state.js";
import { hand } from "../tools/hand.js";
import { pencil } from "../tools/pencil.js";

/** @type {Signal<Tool>} */
export const chosenTool = signal(pencil);
/** The chosen tool, if we may use it. */
export const tool = computed(() => (chosenTool.value.power && !can(chosenTool.value.power) ? hand : chosenTool.value));

/** Where the pointer or the keyboard's cell cursor is, in cells with fractions. @type {Signal<[number, number] | null>} */
export const cursor = signal(null);
/** Whether the arrow keys last moved the cursor. */
export const isKeyboardCursor = signal(false);

/** @type {Signal<Box | null>} */
export const selection = signal(null);
/** Cells marked to be placed as one edit; null when not drafting. @type {Signal<Cell[] | null>} */
export const draft = signal(null);
/** @type {Signal<Stamp | null>} */
export const stamp = signal(null);
/** What the gesture under way would do, and has not sent. @type {Signal<Edit | null>} */
export const preview = signal(null);

/** @returns {Cell | null} */
export function cursorCell() {
  return cursor.value && [Math.floor(cursor.value[0]), Math.floor(cursor.value[1])];
}
