/** @import { Speed } from "../session/protocol.js" */

const WATCHABLE = [1, 2, 3, 5, 8, 10, 15, 20, 30, 45, 60];
const FIRST_POWER = 7;
const LAST_POWER = { finite: 12, infinite: 40 };

/** The stops of the speed control. Only HashLife, on the plane, gains much from the high ones.
 * @param {boolean} isInfinite @returns {Speed[]} */
export function speeds(isInfinite) {
  const length = LAST_POWER[isInfinite ? "infinite" : "finite"] - FIRST_POWER + 1;
  return [...WATCHABLE, ...Array.from({ length }, (_, index) => 2 ** (FIRST_POWER + index)), "max"];
}

/** The first stop that is at least this fast. @param {Speed[]} stops @param {Speed} speed */
export function stopOf(stops, speed) {
  return stops.findIndex((stop) => stop === "max" || (speed !== "max" && stop >= speed));
}

/** @param {Speed} speed */
export function speedLabel(speed) {
  if (speed === "max") return "Max";
  const power = Math.log2(speed);
  if (power < 13 || !Number.isInteger(power))
    return `${speed.toLocaleString("en", { notation: speed > 9999 ? "compact" : "standard" })}/s`;
  return `2${[...String(power)].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)]).join("")}/s`;
}
