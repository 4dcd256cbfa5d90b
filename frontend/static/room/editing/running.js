/** Play, pause and speed. Each goes by what we last asked for, so that two quick presses are not the same press. */

/** @import { Signal } from "@preact/signals" */
/** @import { BoardState, Command, Speed } from "../session/protocol.js" */
import { computed, signal } from "@preact/signals";
import { clamp } from "../../life/geometry.js";
import { command } from "../session/connection.js";
import { board, isInfinite } from "../session/state.js";
import { putDownSelection } from "./selection.js";
import { speeds, stopOf } from "./speeds.js";

const FRAME_GRACE_MILLISECONDS = 1000;

/** @type {Signal<Partial<BoardState>>} */
const asked = signal({});

export const running = computed(() => asked.value.running ?? board.value?.running ?? false);
export const speed = computed(() => asked.value.speed ?? board.value?.speed ?? 30);

/** @param {Partial<BoardState>} change @param {Command} order */
async function request(change, order) {
  const mine = { ...asked.value, ...change };
  asked.value = mine;
  const forget = () => {
    if (asked.value === mine) asked.value = {};
  };
  const ack = await command(order);
  const shows = Object.entries(change).every(([field, value]) => Reflect.get(board.value ?? {}, field) === value);
  if (!ack || shows) forget();
  else setTimeout(forget, FRAME_GRACE_MILLISECONDS);
}

export function togglePlay() {
  if (!running.value) putDownSelection();
  return request({ running: !running.value }, { type: running.value ? "pause" : "play" });
}

export function step() {
  putDownSelection();
  return command({ type: "step" });
}

/** @param {Speed} wanted */
export function setSpeed(wanted) {
  return request({ speed: wanted }, { type: "speed", generations_per_second: wanted });
}

/** @param {number} steps */
export function changeSpeed(steps) {
  const stops = speeds(isInfinite.value);
  return setSpeed(stops[clamp(stopOf(stops, speed.value) + steps, 0, stops.length - 1)]);
}
