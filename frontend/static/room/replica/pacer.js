/** @import { Speed } from "../session/protocol.js" */

const JITTER_SECONDS = 0.06;
const FRAME_SECONDS = 1 / 60;
const CATCH_UP_PER_SECOND = 5;

/** Frames bring generations in bursts. This spreads them evenly over the screen's frames, a little behind the server. */
export class Pacer {
  #credit = 0;
  #burst = 0;
  #ranDry = false;

  /** @param {number} generations How many the newest frame brought */
  noteBurst(generations) {
    this.#burst = Math.max(generations, this.#burst * 0.9);
  }

  /** How many generations to show now. @param {number} seconds Since the last call @param {number} backlog @param {Speed} speed
   * @param {number} gap The seconds between a spectator's batches of frames */
  allow(seconds, backlog, speed, gap = 0) {
    const rate = speed === "max" ? 0 : speed;
    const cushion = rate && 1.5 * this.#burst + rate * (JITTER_SECONDS + 1.2 * gap);
    // A wait for the server is not made up for. It becomes the delay that spares us the next one.
    const elapsed = this.#ranDry ? Math.min(seconds, FRAME_SECONDS) : seconds;
    const credit = this.#credit + elapsed * (rate + Math.max(backlog - cushion, 0) * CATCH_UP_PER_SECOND);
    // Rounding keeps a rate of one a frame at exactly one, although frames differ a little in length.
    const allowed = Math.min(Math.max(Math.round(credit), rate ? 0 : 1), backlog);
    this.#ranDry = allowed === backlog;
    // Out of generations: the next is due at once, with the credit left half a frame away from where it rounds.
    this.#credit = this.#ranDry ? Math.max(0.5 - (rate * FRAME_SECONDS) / 2, 0) : Math.max(credit - allowed, -0.5);
    return allowed;
  }
}
