/** What has been said in the room, and how much of it we have yet to read. */

/** @import { Signal } from "@preact/signals" */
/** @import { ChatMessage } from "./types.js" */
import { effect, signal } from "@preact/signals";
import { toast } from "../../shared/toasts.js";
import { on, send } from "../session/connection.js";
import { can } from "../session/state.js";
import { headcount, isMe, people } from "./people.js";

export const LONGEST_MESSAGE = 500;
const MOST_MESSAGES = 300;
const LONGEST_PREVIEW = 90;

/** @type {Signal<ChatMessage[]>} */
export const messages = signal([]);
export const unread = signal(0);
export const isReading = signal(false);
/** What is typed and not yet sent. It outlives the panel. */
export const unsent = signal("");

/** Our messages that have not come back yet. They go one at a time, so that each keeps its place when the server asks
 * us to slow down. @type {Signal<string[]>} */
export const outgoing = signal([]);
/** Those that the server would not take. They are shown until we say something else. @type {Signal<string[]>} */
export const failed = signal([]);

let hasHistory = false;
let isUnderWay = false;
let isReconnecting = false;
let retry = 0;

function sendNext() {
  clearTimeout(retry);
  isUnderWay = outgoing.value.length > 0 && send({ type: "chat", text: outgoing.value[0] });
}

export function sendMessage() {
  const text = unsent.value.replaceAll("\0", "").trim();
  if (!text || !can("chat")) return;
  [outgoing.value, failed.value, unsent.value] = [[...outgoing.value, text], [], ""];
  if (outgoing.value.length === 1) sendNext();
}

/** @param {ChatMessage} message */
function preview({ name, text }) {
  const letters = [...text];
  const shown = letters.length > LONGEST_PREVIEW ? `${letters.slice(0, LONGEST_PREVIEW).join("")}…` : text;
  toast(`${name}: ${shown}`, { topic: "chat" });
}

on("chat", (/** @type {{messages: ChatMessage[]}} */ { messages: heard }) => {
  // History comes again after every reconnection.
  const known = new Set(messages.value.map(({ id }) => id));
  const fresh = heard.filter(({ id }) => !known.has(id));
  messages.value = [...messages.value, ...fresh].sort((a, b) => a.id - b.id).slice(-MOST_MESSAGES);
  const fromOthers = fresh.filter(({ by }) => !isMe(by));
  // Whether a message got through before the connection dropped, the history tells.
  const hasArrived = fresh.some(({ by, text }) => isMe(by) && text === outgoing.value[0]);
  if (hasArrived) outgoing.value = outgoing.value.slice(1);
  if (hasArrived || isReconnecting) sendNext();
  isReconnecting = false;
  if (hasHistory && !isReading.value && fromOthers.length) {
    unread.value += fromOthers.length;
    // A crowd's chatter would cover the board for good.
    const isWorthIt = (/** @type {ChatMessage} */ { by }) =>
      headcount.value === people.value.size || people.value.has(by);
    const last = fromOthers.findLast(isWorthIt);
    if (last) preview(last);
  }
  hasHistory = true;
});

on("refused", ({ id, code, retry_after }) => {
  if (id !== null || !isUnderWay) return;
  isUnderWay = false;
  if (code === "throttled") retry = setTimeout(sendNext, 1000 * retry_after);
  else [failed.value, outgoing.value] = [outgoing.value, []];
});

on("close", () => {
  clearTimeout(retry);
  isReconnecting = true;
});

effect(() => {
  if (isReading.value) unread.value = 0;
});
