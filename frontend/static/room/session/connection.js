/** The room's socket, and commands over it. It reconnects by itself, unless we were turned away for good. */

/** @import { Ack, Answer, Command } from "./protocol.js" */
import ReconnectingWebSocket from "partysocket/ws";
import { ABILITIES } from "../../life/engine/kernels/index.js";
import { api, ensurePerson } from "../../shared/api.js";
import { toast, toastError } from "../../shared/toasts.js";
import { Emitter } from "./emitter.js";
import { BATCH_CHARACTERS, Outbox } from "./outbox.js";
import { closeReason, guestId, isEmbed, PROMPT, pace, room, slug, status, you } from "./state.js";

const FOR_GOOD = [4401, 4403, 4404];
const TOO_FAST = 4429;
const SILENCE_MILLISECONDS = 10_000; // a still room has a heartbeat every two seconds
const SILENCE_ON_WAKING_MILLISECONDS = 4000;

const events = new Emitter();
let heardAt = Date.now();
let lastCloseCode = 0;
let secondsWhileFull = 0; // to wait before the next try, if the last found the server full
let lastError = { code: "forbidden", detail: "The server has closed this room to you." };

const socket = new ReconnectingWebSocket(address, null, {
  startClosed: true,
  maxEnqueuedMessages: 0,
  minReconnectionDelay: 300,
  maxReconnectionDelay: 5000,
  reconnectionDelayGrowFactor: 1.6,
  connectionTimeout: 20_000, // in a crowd, giving up sooner would only lose our place in the queue
  shouldReconnectOnClose: ({ code }) => !FOR_GOOD.includes(code),
});
socket.binaryType = "arraybuffer";

/** Listen for messages of one type. "open", "close" and "binary" are there as well. */
export const on = events.on.bind(events);

/** Dropped while there is no connection. @param {object} message @returns {boolean} Whether it was sent */
export function send(message) {
  return socket.send(JSON.stringify(message));
}

export const outbox = new Outbox((batch) => {
  if (batch.length === 1 && JSON.stringify(batch).length > BATCH_CHARACTERS) upload(batch[0]);
  else send(batch);
});

let isUploading = false;

/** A long command goes over HTTP, which takes more than a socket message does. @param {Command & {id: string}} order */
async function upload(order) {
  if (isUploading) return;
  isUploading = true;
  const answer = await api("POST", `rooms/${slug}/commands/`, { body: order }).catch(({ status, body }) =>
    // Without a clear refusal it may or may not have applied, so the outbox sends it again.
    status >= 400 && status < 500 ? { ...body, type: "refused", id: order.id } : null,
  );
  isUploading = false;
  if (answer) outbox.receive(answer);
}

/** Have a command carried out, and show its notices or why it was refused.
 * @param {Command} order @returns {Promise<Ack | null>} */
export async function command(order) {
  return report(await outbox.post(order));
}

/** @param {Answer} answer @returns {Ack | null} */
export function report(answer) {
  if (answer.type === "refused") {
    // A stroke is many commands, which would each bring their own figures.
    toast(answer.detail, { isError: true, topic: answer.code === "over_budget" ? answer.code : answer.detail });
    return null;
  }
  for (const notice of answer.notices ?? []) toast(notice);
  return answer;
}

export function connect() {
  socket.reconnect();
  const wake = () => reconnectIfSilent(SILENCE_ON_WAKING_MILLISECONDS);
  setInterval(() => socket.readyState === socket.OPEN && reconnectIfSilent(SILENCE_MILLISECONDS), 1000);
  document.addEventListener("visibilitychange", wake);
  addEventListener("online", wake);
}

async function address() {
  // The jitter keeps a whole class from coming back in the same instant, and lets those who draw in before a crowd.
  const jitter = 500 + 10_000 * pace.value.seconds;
  const pause = (lastCloseCode === TOO_FAST ? 5000 : 0) + (lastCloseCode ? Math.random() * jitter : 0);
  await new Promise((resolve) => setTimeout(resolve, pause + 1000 * secondsWhileFull));
  secondsWhileFull = 0;
  if (!you.value && !isEmbed) {
    const { id, is_guest } = await ensurePerson();
    guestId.value = is_guest ? id : null;
  }
  return `${location.origin.replace(/^http/, "ws")}/ws/rooms/${slug}/${isEmbed ? "embed/" : ""}?replays=${ABILITIES}`;
}

/** A phone that slept may hold a socket that is long dead. Unlike `performance`, Date counts time asleep.
 * @param {number} milliseconds */
function reconnectIfSilent(milliseconds) {
  if (document.hidden || closeReason.value || Date.now() - heardAt < milliseconds) return;
  heardAt = Date.now();
  socket.reconnect();
}

socket.addEventListener("open", () => {
  heardAt = Date.now();
  pace.value = PROMPT;
  outbox.resend();
  events.emit("open");
});

socket.addEventListener("message", ({ data }) => {
  heardAt = Date.now();
  if (data instanceof ArrayBuffer) return events.emit("binary", data);
  const message = JSON.parse(data);
  events.emit(message.type, message);
});

socket.addEventListener("close", ({ code }) => {
  lastCloseCode = code;
  if (FOR_GOOD.includes(code)) closeReason.value = lastError;
  status.value = closeReason.value ? "refused" : secondsWhileFull ? "full" : "reconnecting";
  events.emit("close");
});

addEventListener("beforeunload", (event) => {
  if (!outbox.isEmpty && !closeReason.value) event.preventDefault();
});

on("ack", (ack) => outbox.receive(ack));
on("refused", (refusal) => (refusal.id === null ? toastError(refusal.detail) : outbox.receive(refusal)));

on("error", (error) => {
  lastError = error;
  if (error.code === "full") secondsWhileFull = error.retry_after * (1 + Math.random());
});

on("welcome", (welcome) => {
  you.value = welcome.you;
  room.value = welcome.room;
});

on("pace", (told) => {
  pace.value = told;
});

on("status", ({ live }) => {
  status.value = live ? "live" : "stalled";
});
