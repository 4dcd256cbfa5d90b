/** Our own edits, shown at once and until the replica has them too. */

/** @import { Signal } from "@preact/signals" */
/** @import { Cell } from "../../life/geometry.js" */
/** @import { Ack, FrameName } from "../session/protocol.js" */
import { effect, signal } from "@preact/signals";
import { bitmap, shown } from "./client.js";

/** @typedef {{cells: Cell[], alive: boolean, until?: FrameName}} Echo */

/** Oldest first. @type {Signal<Echo[]>} */
export const echoes = signal([]);

/** @param {Cell[]} cells @param {boolean} alive @param {Promise<Ack | null>} answer */
export async function echo(cells, alive, answer) {
  const entry = { cells, alive };
  echoes.value = [...echoes.value, entry];
  const until = await answer;
  echoes.value = echoes.value.flatMap((other) => (other !== entry ? [other] : until ? [{ ...entry, until }] : []));
}

/** As the person sees it. @param {number} x @param {number} y */
export function isAlive(x, y) {
  const newest = echoes.value.findLast(({ cells }) => cells.some((cell) => cell[0] === x && cell[1] === y));
  return newest?.alive ?? bitmap.value?.get(x, y) ?? false;
}

effect(() => {
  const { epoch, frame } = shown.value;
  const early = echoes.value.filter(({ until }) => !until || (until.epoch - epoch || until.frame - frame) > 0);
  if (early.length < echoes.value.length) echoes.value = early;
});
