/** Pointing at a place for everyone. */

/** @import { Signal } from "@preact/signals" */
/** @import { Tool } from "../tools/types.js" */
import { signal } from "@preact/signals";
import { camera, navigate } from "../board/view.js";
import { cursor } from "../editing/state.js";
import { on, send } from "../session/connection.js";
import { announcement } from "../ui/messages.js";
import { isMe, nameOf } from "./people.js";

/** @typedef {{by: number, x: number, y: number}} Ping */

const PING_MILLISECONDS = 6000;

/** Those on show: one for each person at most. @type {Signal<Ping[]>} */
export const pings = signal([]);
/** Someone else's, however old. @type {Signal<Ping | null>} */
export const lastPing = signal(null);

/** @type {Tool} */
export const pingTool = {
  id: "ping",
  label: "Ping a place",
  icon: "map-pin",
  key: "K",
  power: "chat",
  tap: ([x, y]) => void send({ type: "ping", x: x + 0.5, y: y + 0.5 }),
};

export function pingAtCursor() {
  const [x, y] = cursor.value ?? [camera.value.x, camera.value.y];
  send({ type: "ping", x, y });
}

/** @param {{x: number, y: number}} place */
export function lookAt({ x, y }) {
  navigate(camera.value.with({ x, y }));
}

on("ping", (/** @type {Ping} */ ping) => {
  pings.value = [...pings.value.filter(({ by }) => by !== ping.by), ping];
  setTimeout(() => {
    pings.value = pings.value.filter((other) => other !== ping);
  }, PING_MILLISECONDS);
  if (isMe(ping.by)) return;
  lastPing.value = ping;
  announcement.value = `${nameOf(ping.by)} points at ${Math.floor(ping.x)}, ${Math.floor(ping.y)}. J goes there.`;
});
