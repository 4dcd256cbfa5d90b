/** Our own edits, shown at once and until the replica has them too. */

/** @import { Signal } from "@preact/signals" */
/** @import { Drawing } from "../../life/drawing.js" */
/** @import { Cell } from "../../life/geometry.js" */
/** @import { Ack, Configuration, FrameName } from "../session/protocol.js" */
import { effect, signal } from "@preact/signals";
import { stateIn } from "../../life/drawing.js";
import { bitmap, shown } from "./client.js";

/** @typedef {Drawing & {configuration?: Configuration, until?: FrameName}} Echo */

/** Oldest first. @type {Signal<Echo[]>} */
export const echoes = signal([]);

/** @param {Echo} entry @param {Promise<Ack | null>} answer */
export async function echo(entry, answer) {
  echoes.value = [...echoes.value, entry];
  const until = await answer;
  echoes.value = echoes.value.flatMap((other) => (other !== entry ? [other] : until ? [{ ...entry, until }] : []));
}

/** A cell's state as the person sees it. @param {Cell} cell */
export function stateAt(cell) {
  const echoed = echoes.value.map((drawing) => stateIn(drawing, cell));
  return echoed.findLast((state) => state !== undefined) ?? bitmap.value?.stateAt(...cell) ?? 0;
}

effect(() => {
  const { epoch, frame } = shown.value;
  const early = echoes.value.filter(({ until }) => !until || (until.epoch - epoch || until.frame - frame) > 0);
  if (early.length < echoes.value.length) echoes.value = early;
});
