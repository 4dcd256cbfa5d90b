import { reducedMotion } from "../../shared/theme.js";
import { pace } from "../session/state.js";

/** Fills in the frames between places that are heard of a few times a second, or by a spectator less often. */
export class Tween {
  #request = 0;

  /** @param {number} milliseconds A little longer than the time between two places, so that it never stands still */
  constructor(milliseconds) {
    this.milliseconds = milliseconds;
  }

  /** @param {number[]} from @param {number[]} to @param {(place: number[]) => void} show */
  start(from, to, show) {
    this.stop();
    const [began, length] = [performance.now(), this.milliseconds + 1000 * pace.peek().seconds];
    const advance = () => {
      const part = reducedMotion.matches ? 1 : (performance.now() - began) / length;
      this.#request = part < 1 ? requestAnimationFrame(advance) : 0;
      show(part < 1 ? from.map((number, index) => number + (to[index] - number) * part) : to);
    };
    this.#request = requestAnimationFrame(advance);
  }

  stop() {
    cancelAnimationFrame(this.#request);
  }
}
