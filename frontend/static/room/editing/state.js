/** What this person has in hand. None of it is on the board yet. */

/** @import { Signal } from "@preact/signals" */
/** @import { Drawing } from "../../life/drawing.js" */
/** @import { Box, Cell } from "../../life/geometry.js" */
/** @import { Edit, Tool } from "../tools/types.js" */
/** @import { Stamp } from "./stamp-shape.js" */
import { computed, signal } from "@preact/signals";
import { isHexagonal } from "../../life/engine/rules.js";
import { cellOf } from "../../life/view/hexagons.js";
import { tableName } from "../../shared/rule-files.js";
import { rule } from "../replica/client.js";
import { echoes } from "../replica/echo.js";
import { board, can, edgesOf, space } from "../session/state.js";
import { hand } from "../tools/hand.js";
import { pencil } from "../tools/pencil.js";

/** @type {Signal<Tool>} */
export const chosenTool = signal(pencil);
/** The chosen tool, if we may use it. */
export const tool = computed(() => (chosenTool.value.power && !can(chosenTool.value.power) ? hand : chosenTool.value));

export const chosenState = signal(1);
/** The state that the tools draw in: the chosen one, if the rule has it. */
export const drawingState = computed(() => (chosenState.value < rule.value.states ? chosenState.value : 1));

/** Where the pointer or the keyboard's cell cursor is, in cells with fractions. @type {Signal<[number, number] | null>} */
export const cursor = signal(null);
/** Whether the arrow keys last moved the cursor. */
export const isKeyboardCursor = signal(false);

/** On a torus it may hang over the edge. While its cells float, it stays where they came from. @type {Signal<Box | null>} */
export const selection = signal(null);
/** What is marked to be placed as one edit; null when not drafting. @type {Signal<Drawing | null>} */
export const drafted = signal(null);
/** Its cells, without their states. */
export const draft = computed(() => drafted.value?.cells ?? null);
/** @type {Signal<Stamp | null>} */
export const stamp = signal(null);
/** What the gesture under way would do, and has not sent. @type {Signal<Edit | null>} */
export const preview = signal(null);

const configuration = computed(
  () => stamp.value?.configuration ?? echoes.value.findLast((echo) => echo.configuration)?.configuration,
);
/** The board as it will be when the stamp has landed. It is shown that way meanwhile. */
export const plannedBoard = computed(() => {
  const planned = board.value && { ...board.value, ...configuration.value, ...stamp.value?.space };
  return planned && { ...planned, rule: tableName(planned.rule) ?? planned.rule.split(":")[0] };
});
export const plannedEdges = computed(() => edgesOf(plannedBoard.value));
export const plannedSpace = computed(() => {
  const { topology, width } = configuration.value ?? {};
  return stamp.value?.space ?? (((topology || width) && plannedBoard.value) || space.value);
});
export const plannedRule = computed(() => stamp.value?.definition ?? rule.value);

/** @returns {Cell | null} */
export function cursorCell() {
  return cursor.value && cellOf(cursor.value, isHexagonal(plannedRule.value));
}
