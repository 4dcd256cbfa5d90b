/**
 * The selected box. Once it is moved or turned it floats as a stamp, and the board does not change until it is put
 * down, so it neither harms nor picks up what it passes over.
 */

/** @import { Box } from "../../life/geometry.js" */
import { computed, effect, untracked } from "@preact/signals";
import { boxAroundOnTorus, overlap } from "../../life/geometry.js";
import { encodeRle } from "../../life/rle.js";
import { api } from "../../shared/api.js";
import { withTable } from "../../shared/rule-files.js";
import { toast } from "../../shared/toasts.js";
import { regionFile } from "../exchange/exporting.js";
import { ownTable } from "../exchange/own-table.js";
import { cellsWithin, generation, onResize, patternBounds, rule } from "../replica/client.js";
import { command } from "../session/connection.js";
import { board, edges, isTorus, slug, wrapping } from "../session/state.js";
import { changeStamp, float, letGo, nudgeStamp, placeStamp } from "./stamp.js";
import { drawingOf, refilled } from "./stamp-shape.js";
import { selection, stamp } from "./state.js";

/** @param {Box | null} box */
export function selectBox(box) {
  selection.value = box && edges.value ? overlap(box, edges.value) : box;
}

export function selectAll() {
  letGo();
  const torus = isTorus.value ? edges.value : null;
  const cells = torus && cellsWithin(torus)?.cells;
  selection.value = torus && cells?.length ? boxAroundOnTorus(cells, torus) : patternBounds();
}

onResize(() => selectBox(null)); // its cells may have moved

/** Have the selection float, unless something does already. */
export function liftSelection() {
  const lifted = selection.value;
  if (!lifted || stamp.value) return;
  float({ ...lifted, name: "Selection", source: null, cells: null, states: [] }, { ...lifted, lifted, follows: false });
}

/** @param {number} dx @param {number} dy */
export function moveSelection(dx, dy) {
  if (!dx && !dy) return;
  liftSelection();
  nudgeStamp(dx, dy);
}

/** Before generations run, which would carry the cells away from under it. */
export function putDownSelection() {
  if (stamp.value?.lifted) placeStamp();
}

/** Of a floating selection it is the cells in hand that go, and not those under them. @param {Box} box */
export function deleteSelection(box) {
  if (stamp.value?.lifted) stamp.value = null;
  return command({ type: "erase", box, ...wrapping(box) });
}

effect(() => {
  const lifted = stamp.value?.lifted;
  if (lifted && lifted !== selection.value) stamp.value = null;
});

/** A floating selection that is still the board's own cells. */
const moving = computed(() => (stamp.value?.source === null ? stamp.value.lifted : undefined));

// What floats is what will be moved, also after the board has changed under it.
effect(() => {
  if (!moving.value) return;
  const drawing = cellsWithin(moving.value);
  untracked(() => changeStamp((held) => refilled(held, drawing)));
});

generation.subscribe(() => {
  if (!stamp.value?.lifted || !stamp.value.source) return;
  stamp.value = null;
  toast("The board has run on, so the selection was put back.");
});

/** The cells that the person sees in a box, or has lifted from it, if we hold them all and they are few. @param {Box} box */
export function visibleRle(box) {
  const drawing = stamp.value?.lifted === box && stamp.value.cells ? drawingOf(stamp.value) : cellsWithin(box);
  if (!drawing || !board.value || ownTable.value === null) return null;
  return withTable(encodeRle(drawing, board.value.rule, rule.value.states), ownTable.value);
}

/** A box as the server has it: RLE, or macrocell if it is too large for that. @param {Box} box @returns {Promise<string>} */
export async function fetchRegion(box) {
  const { rle } = await api("GET", `rooms/${slug}/board/`, { query: { ...box, ...wrapping(box) } });
  return rle ?? regionFile(box, "mc");
}
