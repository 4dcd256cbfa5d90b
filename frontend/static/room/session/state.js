/** What the server has said about this room and about us. */

/** @import { Signal } from "@preact/signals" */
/** @import { BoardState, Power, Room, You } from "./protocol.js" */
import { computed, signal } from "@preact/signals";

const page = /** @type {{slug: string, address: string}} */ (document.getElementById("room")?.dataset ?? {});

/** `address` is the one to pass on, which under --lan is not the one in the teacher's address bar. */
export const { slug, address } = page;

/** @type {Signal<You | null>} */
export const you = signal(null);
/** @type {Signal<Room | null>} */
export const room = signal(null);
/** @type {Signal<BoardState | null>} */
export const board = signal(null);

/** @type {Signal<"connecting" | "live" | "reconnecting" | "stalled" | "refused">} */
export const status = signal("connecting");
/** Why we were turned away for good. @type {Signal<{code: string, detail: string} | null>} */
export const closeReason = signal(null);

export const isRunning = computed(() => board.value?.running ?? false);
export const isInfinite = computed(() => board.value?.topology === "infinite");

/** A finite board's box. */
export const edges = computed(() => {
  const { width, height } = board.value ?? {};
  return width && height ? { x: 0, y: 0, width, height } : null;
});

/** @param {Power} power */
export function can(power) {
  return !closeReason.value && (you.value?.can.includes(power) ?? false);
}
