/** What has been said in the room, and how much of it we have yet to read. */

/** @import { Signal } from "@preact/signals" */
/** @import { ChatMessage } from "./types.js" */
import { effect, signal } from "@preact/signals";
import { toast, toastError } from "../../shared/toasts.js";
import { on, send } from "../session/connection.js";
import { isMe } from "./people.js";

export const LONGEST_MESSAGE = 500;
const MOST_MESSAGES = 300;
const LONGEST_PREVIEW = 90;

/** @type {Signal<ChatMessage[]>} */
export const messages = signal([]);
export const unread = signal(0);
export const isReading = signal(false);
/** What is typed and not yet sent. It outlives the panel. */
export const unsent = signal("");

let hasHistory = false;
/** Sent, and not yet heard back. @type {string[]} */
let underWay = [];

export function sendMessage() {
  const text = unsent.value.trim();
  if (!text) return;
  if (!send({ type: "chat", text })) return toastError("There is no connection. Send it again when the room is back.");
  underWay.push(text);
  unsent.value = "";
}

/** What did not get through goes back into the field. */
function giveBack() {
  unsent.value = [...underWay, unsent.value].join(" ").trim();
  underWay = [];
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
  underWay = underWay.slice(fresh.length - fromOthers.length);
  if (hasHistory && !isReading.value && fromOthers.length) {
    unread.value += fromOthers.length;
    preview(fromOthers[fromOthers.length - 1]);
  }
  hasHistory = true;
});

on("refused", ({ id }) => id === null && underWay.length && giveBack());
on("close", () => underWay.length && giveBack());

effect(() => {
  if (isReading.value) unread.value = 0;
});
