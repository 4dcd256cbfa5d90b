/**
 * Following someone's view. It starts when the person chooses to, or once for each summons by the owner, and ends when
 * they pan, zoom or stop it. A reload or a lost connection, theirs or the leader's, neither starts nor ends it.
 */

/** @import { Signal } from "@preact/signals" */
/** @import { Box } from "../../life/geometry.js" */
/** @import { Camera } from "../../life/view/camera.js" */
import { batch, computed, effect, signal } from "@preact/signals";
import { toast } from "../../shared/toasts.js";
import { camera, onNavigate, stage } from "../board/view.js";
import { preview } from "../editing/state.js";
import { scene } from "../replica/client.js";
import { on, send } from "../session/connection.js";
import { uniqueId } from "../session/outbox.js";
import { slug } from "../session/state.js";
import { others } from "./others.js";
import { isMe, nameOf } from "./people.js";
import { keptOverReload } from "./storage.js";
import { Tween } from "./tween.js";

const MIDDLE_OF_VIEW = 0.8;
const WOBBLE_PIXELS = 10;

/** The owner's standing request that everyone follow. @type {Signal<{by: number, id: string} | null>} */
const summons = signal(null);
/** Whom we chose to follow. */
const chosen = keptOverReload(`${slug}.following`, /** @type {number | null} */ (null));
/** The ids of the summons that we have turned away from, and of our own. */
const declined = keptOverReload(`${slug}.declined`, /** @type {string | null} */ (null));
const issued = keptOverReload(`${slug}.issued`, /** @type {string | null} */ (null));

export const summoner = computed(() => summons.value?.by ?? null);
export const isLeading = computed(() => isMe(summoner.value));
const isSummoned = computed(() => summons.value !== null && !isLeading.value && summons.value.id !== declined.value);
/** Whom we follow. */
export const leader = computed(() => (isSummoned.value ? summoner.value : chosen.value));

/** Our leader, their leader, and so on. */
const chain = computed(() => {
  /** @type {Set<number>} */
  const ids = new Set();
  for (let id = leader.value; id !== null && !ids.has(id); id = others.following.value.get(id) ?? null) ids.add(id);
  return [...ids];
});
export const leadersView = computed(() => others.view.value.get(chain.value[chain.value.length - 1]));

const tween = new Tween(160);
const windowSize = computed(() => `${camera.value.width} ${camera.value.height}`);
/** The camera as it was when the press under way began. @type {Signal<Camera | null>} */
const pressedAt = signal(null);
const isMidGesture = computed(() => pressedAt.value !== null || preview.value !== null);
const hasBoard = computed(() => scene.value !== null);

/** @param {number | null} id */
export function follow(id) {
  const isToSummoner = id !== null && id === summoner.value;
  batch(() => {
    chosen.value = isToSummoner ? null : id;
    // While the owner is reloading there is no summons, and the last one may yet come back.
    if (summons.value) declined.value = isToSummoner ? null : summons.value.id;
  });
  if (id !== null && isLeading.value) toggleSummons();
}

export function toggleSummons() {
  send({ type: "summon", follow: !isLeading.value, summons: uniqueId() });
}

/** An upright phone would show a wide view very small, so it gives up the sides, where the leader has their bars.
 * @param {Box} view */
function cameraFor(view) {
  const { width, height } = stage.camera;
  const covering = Math.max(width / view.width, height / view.height);
  return stage.camera.with({ hexagonal: false }).fitted(view, { fill: 1 / MIDDLE_OF_VIEW, maxScale: covering });
}

on("summon", ({ by, follow: isAsked, summons: id = "" }) =>
  batch(() => {
    summons.value = isAsked ? { by, id } : null;
    issued.value = isLeading.value ? id : null;
    // A script's summonses have no id, so only the end of one tells it from the next.
    if (!isAsked && declined.value === "") declined.value = null;
    if (isLeading.value || isSummoned.value) chosen.value = null;
  }),
);

// The server forgets an owner's request when their socket drops, and repeats a standing one to everybody else.
on("open", () => {
  if (issued.value) send({ type: "summon", follow: true, summons: issued.value });
  else summons.value = null;
});

// Of people who would follow each other in a ring, the one who chose last has their way.
let followedBefore = others.following.value;
others.following.subscribe((followed) => {
  const [before, last] = [followedBefore, chain.peek().at(-2)];
  followedBefore = followed;
  const hasChosenAnew = (/** @type {number} */ id) => followed.get(id) !== before.get(id);
  if (last === undefined || !chain.peek().some(isMe) || !chain.peek().some(hasChosenAnew)) return;
  toast(`${nameOf(last)} follows you now, so you lead.`, { topic: "following" });
  follow(null);
});

stage.canvas.addEventListener("pointerdown", () => {
  pressedAt.value ??= stage.camera;
});

// A finger wobbles, and a tap should not lose the teacher. So a press is judged when it ends.
for (const type of ["pointerup", "pointercancel"]) {
  stage.canvas.addEventListener(type, () => {
    const [before, { x, y, scale }] = [pressedAt.value ?? stage.camera, stage.camera];
    if (scale !== before.scale || scale * Math.hypot(x - before.x, y - before.y) > WOBBLE_PIXELS) follow(null);
    pressedAt.value = null;
  });
}

// The page fits itself to the first board that it gets, which is not the person's own doing.
hasBoard.subscribe((has) => has && queueMicrotask(() => onNavigate(() => pressedAt.value || follow(null))));

effect(() => {
  const view = leadersView.value;
  // A camera that moved under someone's hand would bend their stroke.
  if (!view || !hasBoard.value || !windowSize.value || isMidGesture.value) return;
  const [from, to] = [stage.camera, cameraFor(view)].map(({ x, y, scale }) => [x, y, Math.log(scale)]);
  if (from.every((number, index) => Math.abs(number - to[index]) < 1e-9)) return;
  tween.start(from, to, ([x, y, zoom]) => stage.moveTo(stage.camera.with({ x, y, scale: Math.exp(zoom) })));
  return () => tween.stop();
});
