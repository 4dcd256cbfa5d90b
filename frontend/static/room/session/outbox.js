/** @import { Answer, Command } from "./protocol.js" */

/** @typedef {{command: Command & {id: string}, resolve: (answer: Answer) => void}} PendingCommand */

const BATCH_COMMANDS = 16;
/** A longer command travels alone. */
export const BATCH_CHARACTERS = 200_000;
const RESEND_MILLISECONDS = 5000;

/** A name that nobody else will make up. crypto.randomUUID is missing on plain http. */
export function uniqueId() {
  return Array.from(crypto.getRandomValues(new Uint32Array(2)), (word) => word.toString(36)).join("");
}

/** Gets commands carried out once and in order: one batch is in flight, and is sent again until it is answered. */
export class Outbox {
  /** @type {PendingCommand[]} */
  #waiting = [];
  /** @type {PendingCommand[]} */
  #inFlight = [];
  #timer = 0;

  /** @param {(batch: (Command & {id: string})[]) => void} send May lose the batch */
  constructor(send) {
    this.send = send;
  }

  get isEmpty() {
    return !this.#waiting.length && !this.#inFlight.length;
  }

  /** Commands posted in one go travel together. @param {Command} command @returns {Promise<Answer>} */
  post(command) {
    queueMicrotask(() => this.#next());
    return new Promise((resolve) => this.#waiting.push({ command: { ...command, id: uniqueId() }, resolve }));
  }

  /** @param {Answer} answer */
  receive(answer) {
    const pending = this.#inFlight.find(({ command }) => command.id === answer.id);
    if (!pending) return;
    if (answer.type === "refused" && answer.code === "throttled") {
      this.#resendIn(1000 * (answer.retry_after ?? 1));
      return;
    }
    this.#inFlight = this.#inFlight.filter((other) => other !== pending);
    pending.resolve(answer);
    this.#next();
  }

  resend() {
    if (!this.#inFlight.length) return;
    this.send(this.#inFlight.map(({ command }) => command));
    this.#resendIn(RESEND_MILLISECONDS);
  }

  /** @param {number} milliseconds */
  #resendIn(milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.resend(), milliseconds);
  }

  #next() {
    if (this.#inFlight.length) return;
    clearTimeout(this.#timer);
    let characters = 0;
    for (const pending of this.#waiting.slice(0, BATCH_COMMANDS)) {
      characters += JSON.stringify(pending.command).length;
      if (this.#inFlight.length && characters > BATCH_CHARACTERS) break;
      this.#inFlight.push(pending);
    }
    this.#waiting.splice(0, this.#inFlight.length);
    this.resend();
  }
}
