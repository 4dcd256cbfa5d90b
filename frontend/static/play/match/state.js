/** The match as this page shows it, and the move that is being tried. */

/** @import { Signal } from "@preact/signals" */
/** @import { Drawing } from "../../life/drawing.js" */
/** @import { Rule } from "../../life/engine/rules.js" */
/** @import { Match, Move, Player } from "./types.js" */
import { batch, computed, effect, signal } from "@preact/signals";
import { isMe, nameOf } from "../../room/presence/people.js";
import { colouredCells, colouredRule, generation } from "../../room/replica/client.js";
import { play } from "../../room/session/state.js";

const LINGER_MILLISECONDS = 700; // or the computer's reply would hide what a move has done

/** @typedef {{match: Match, cells: Drawing, rule: Rule}} Position */

/** What the server said last, which may be a moment ahead of the board. */
export const latest = computed(() => /** @type {Match | null} */ (play.value));
/** @type {Signal<Position | null>} */
export const position = signal(null);
export const match = computed(() => position.value?.match ?? null);
/** @type {Signal<Move>} */
export const tried = signal({});
/** From when our turn is sent until the board shows it. */
export const isSent = signal(false);

export const me = computed(() => match.value?.players.find(({ id }) => isMe(id)));
export const isMyTurn = computed(() => match.value?.state === "playing" && isMe(match.value.turn) && !isSent.value);

/** @param {Player | undefined} player */
export const nameOfPlayer = (player) => (player ? nameOf(player.id, player.name) : "Someone");
/** @param {number | null | undefined} id */
export const playerWith = (id) => match.value?.players.find((player) => player.id === id);

let shownAt = -Infinity;
let timer = 0;

/** @param {Position} next */
function show(next) {
  clearTimeout(timer);
  const hasMoved = next.match.generation !== match.peek()?.generation;
  const wait = hasMoved ? shownAt + LINGER_MILLISECONDS - performance.now() : 0;
  if (wait > 0) {
    timer = setTimeout(show, wait, next);
    return;
  }
  if (hasMoved && position.peek()) shownAt = performance.now();
  batch(() => {
    position.value = next;
    if (hasMoved || next.match.state !== "playing") [tried.value, isSent.value] = [{}, false];
  });
}

effect(() => {
  const [said, planes, rule] = [latest.value, colouredCells.value, colouredRule.value];
  if (planes && rule && said?.generation === generation.value) show({ match: said, cells: planes.drawing(), rule });
});
