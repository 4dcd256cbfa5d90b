/** Following someone's view, by choice or because the owner asks. Panning or zooming ends it. */

/** @import { Signal } from "@preact/signals" */
/** @import { Box } from "../../life/geometry.js" */
/** @import { Camera } from "../../life/view/camera.js" */
import { computed, effect, signal } from "@preact/signals";
import { camera, onNavigate, stage } from "../board/view.js";
import { preview } from "../editing/state.js";
import { scene } from "../replica/client.js";
import { on, send } from "../session/connection.js";
import { others } from "./others.js";
import { isMe, onPeople } from "./people.js";
import { Tween } from "./tween.js";

const MIDDLE_OF_VIEW = 0.8;
const WOBBLE_PIXELS = 10;

/** Whom we follow. @type {Signal<number | null>} */
export const leader = signal(null);
/** Who asks everyone to follow. @type {Signal<number | null>} */
export const summoner = signal(null);
export const isLeading = computed(() => isMe(summoner.value));

const tween = new Tween(160);
const leadersView = computed(() => (leader.value === null ? undefined : others.view.value.get(leader.value)));
const windowSize = computed(() => `${camera.value.width} ${camera.value.height}`);
/** The camera as it was when the press under way began. @type {Signal<Camera | null>} */
const pressedAt = signal(null);
const isMidGesture = computed(() => pressedAt.value !== null || preview.value !== null);
const hasBoard = computed(() => scene.value !== null);

/** @param {number | null} id */
export function follow(id) {
  leader.value = id;
  if (id !== null && isLeading.value) toggleSummons();
}

export function toggleSummons() {
  send({ type: "summon", follow: !isLeading.value });
}

/** An upright phone would show a wide view very small, so it gives up the sides, where the leader has their bars.
 * @param {Box} view */
function cameraFor(view) {
  const { width, height } = stage.camera;
  const covering = Math.max(width / view.width, height / view.height);
  return stage.camera.fitted(view, { fill: 1 / MIDDLE_OF_VIEW, maxScale: covering });
}

function endSummons() {
  if (leader.value === summoner.value) leader.value = null;
  summoner.value = null;
}

on("summon", ({ by, follow: isAsked }) => {
  if (!isAsked) return endSummons();
  summoner.value = by;
  leader.value = isMe(by) ? null : by;
});

// The server forgets an owner's request when their socket drops, and repeats a standing one to everybody else.
on("open", () => (isLeading.value ? send({ type: "summon", follow: true }) : endSummons()));

onPeople("left", ({ id }) => id === leader.value && follow(null));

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
