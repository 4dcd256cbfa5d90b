const SOONEST_MILLISECONDS = 700;

/** Tells the server how far we have got, which is what sets the pace of its frames. */
export class Confirmations {
  /** @type {number | null} */
  #newest = null;
  /** @type {number | null} */
  #key = null;
  #replayed = 0;
  #isResyncing = false;
  #timer = 0;
  #seconds = 1;
  /** When the frames that are still unconfirmed began to come. @type {number | null} */
  #since = null;

  /** @param {(message: object) => unknown} send */
  constructor(send) {
    this.send = send;
  }

  /** On a new connection. */
  reset() {
    this.#newest = this.#key = null;
  }

  /** @param {number} seconds Within which the server wants to hear of a step frame */
  allow(seconds) {
    if (seconds < this.#seconds && this.#timer) this.#confirmReplayed();
    this.#seconds = seconds;
  }

  /** @param {{type: "key" | "step", frame: number}} frame */
  received({ type, frame }) {
    if (type === "key") {
      this.#key = frame;
      this.#isResyncing = false;
    }
    this.#newest = frame;
    this.#since ??= Date.now();
  }

  /** @param {number} frame @param {boolean} needsKey */
  replayed(frame, needsKey) {
    if (this.#newest === null) return;
    if (this.#key !== null) this.#confirm(this.#key);
    this.#key = null;
    if (needsKey && !this.#isResyncing) this.send({ type: "resync" });
    this.#isResyncing ||= needsKey;
    this.#replayed = this.#isResyncing ? this.#newest : frame;
    this.#timer ||= setTimeout(() => this.#confirmReplayed(), this.#wait());
  }

  /** Well within the time allowed, and not at the same moment as the rest of a crowd. */
  #wait() {
    const waited = Date.now() - (this.#since ?? Date.now());
    return Math.max(SOONEST_MILLISECONDS, this.#seconds * 350 * (1 + Math.random()) - waited);
  }

  #confirmReplayed() {
    this.#confirm(this.#newest && this.#replayed);
  }

  /** @param {number | null} frame */
  #confirm(frame) {
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#since = null;
    if (frame !== null) this.send({ type: "seen", frame });
  }
}
