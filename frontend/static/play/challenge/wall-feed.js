/** The wall's socket, and what it has said. */

/** @import { Signal } from "@preact/signals" */
/** @import { Picture } from "./miniature.js" */
import { batch, signal } from "@preact/signals";
import ReconnectingWebSocket from "partysocket/ws";

/** @typedef {{id: number, name: string, room: string | null, solved: boolean, tries: number, detail: string, here: boolean}} Pupil */
/** @typedef {Picture & {generation: number}} Board */

const FOR_GOOD = [4401, 4403, 4404];
const SILENCE_MILLISECONDS = 10_000; // the list of pupils comes every second

/** Null until it has come. @type {Signal<Pupil[] | null>} */
export const pupils = signal(null);
/** The id of the pupil whose board all are shown. @type {Signal<number | null>} */
export const shown = signal(null);
/** Why the wall is not live, if it is not. */
export const trouble = signal("");

/** @type {Map<number, Signal<Board | null>>} */
const boards = new Map();

/** @param {number} id */
export function boardOf(id) {
  const board = boards.get(id) ?? signal(null);
  boards.set(id, board);
  return board;
}

/** @param {string} slug */
export function connect(slug) {
  const socket = new ReconnectingWebSocket(`${location.origin.replace(/^http/, "ws")}/ws/challenges/${slug}/`, null, {
    maxEnqueuedMessages: 0,
    minReconnectionDelay: 500,
    maxReconnectionDelay: 5000,
    shouldReconnectOnClose: ({ code }) => !FOR_GOOD.includes(code),
  });
  let [silence, reason] = [0, ""];

  socket.addEventListener("message", ({ data }) => {
    const message = JSON.parse(data);
    clearTimeout(silence);
    reason = message.type === "error" ? message.detail : "";
    if (reason) return;
    batch(() => {
      trouble.value = "";
      if (message.pupils) shown.value = message.shown;
      if (message.pupils && JSON.stringify(message.pupils) !== JSON.stringify(pupils.value))
        pupils.value = message.pupils;
      for (const [id, board] of Object.entries(message.boards ?? {})) boardOf(Number(id)).value = board;
    });
    // A hidden tab has no animation frames, so it asks for nothing, and the rooms may sleep.
    requestAnimationFrame(() => {
      if (socket.send('{"type": "seen"}')) silence = setTimeout(() => socket.reconnect(), SILENCE_MILLISECONDS);
    });
  });

  socket.addEventListener("close", () => {
    clearTimeout(silence);
    trouble.value = reason || "Reconnecting…";
  });
}
