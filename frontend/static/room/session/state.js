/** What the server has said about this room and about us. */

/** @import { Signal } from "@preact/signals" */
/** @import { Box } from "../../life/geometry.js" */
/** @import { BoardState, Pace, Power, Room, You } from "./protocol.js" */
import { computed, signal } from "@preact/signals";
import { isPlainTorus, PLANE } from "../../life/engine/space.js";
import { encloses, partsOf } from "../../life/geometry.js";

const page = /** @type {Record<string, string>} */ (document.getElementById("room")?.dataset ?? {});

/** `address` is the one to pass on, which under --lan is not the one in the teacher's address bar. */
export const { slug, address, snippet } = page;
/** An embed only watches, and as nobody, so `you` and `room` stay null. */
export const isEmbed = "embed" in page;
/** Where nobody may draw, as in a match, there are no roles to show or hand out. */
export const hasDrawing = "drawing" in page;

/** @type {Signal<You | null>} */
export const you = signal(null);
/** Our id, if we came as a guest. @type {Signal<number | null>} */
export const guestId = signal(null);
/** @type {Signal<Room | null>} */
export const room = signal(null);
/** @type {Signal<BoardState | null>} */
export const board = signal(null);

/** @type {Signal<"connecting" | "live" | "reconnecting" | "stalled" | "full" | "refused">} */
export const status = signal("connecting");
/** Why we were turned away for good. @type {Signal<{code: string, detail: string} | null>} */
export const closeReason = signal(null);

/** @type {Pace} */
export const PROMPT = { spectator: false, seconds: 0, confirm: 1 };
/** In a crowd, whoever is not drawing is a spectator, and gets frames in batches. */
export const pace = signal(PROMPT);

export const play = computed(() => board.value?.play ?? null);
export const isRunning = computed(() => board.value?.running ?? false);
/** The board's shape, with its twists and shifts. */
export const space = signal(PLANE);
/** Whether it is endless in some direction, so that we see it through windows. */
export const isInfinite = computed(() => board.value !== null && !edges.value);
export const isTorus = computed(() => isPlainTorus(space.value));

/** A finite board's box. @param {Partial<BoardState> | null} state */
export function edgesOf(state) {
  const { topology, width, height } = state ?? {};
  return topology !== "infinite" && width && height ? { x: 0, y: 0, width, height } : null;
}

export const edges = computed(() => edgesOf(board.value));

/** @param {Box} box */
export function partsOnBoard(box) {
  return partsOf(box, edges.value, isTorus.value);
}

/** What a command or a query needs beside a box, so that it goes on across the edge of a torus. @param {Box | null} box */
export function wrapping(box) {
  return box && edges.value && isTorus.value && !encloses(edges.value, box) ? { wrap: true } : {};
}

/** @param {Power} power */
export function can(power) {
  const isReserved = play.value?.reserved?.includes(power) && you.value?.role !== "owner";
  return !closeReason.value && !isReserved && (you.value?.can.includes(power) ?? false);
}
