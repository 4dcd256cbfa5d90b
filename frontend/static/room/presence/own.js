/** Tells the room where we point and look, and what we hold: only what has changed, and not too often. */

/** @import { Box } from "../../life/geometry.js" */
import { computed, effect } from "@preact/signals";
import { camera } from "../board/view.js";
import { cursor, draft, preview, selection, stamp } from "../editing/state.js";
import { on, send } from "../session/connection.js";
import { can, pace, status } from "../session/state.js";
import { isLeading, leader } from "./follow.js";
import { people } from "./people.js";

const MOST_CELLS = 2000; // that the server passes on
const SHORTEST_PAUSE_MILLISECONDS = 50;
const BYTES_PER_MILLISECOND = 40; // a large stamp moves less often than a cursor
const REMINDER_MILLISECONDS = 2000;

/** @param {number} number */
const rounded = (number) => Math.round(number * 100) / 100;

/** @param {Box} box */
function plainBox({ x, y, width, height }) {
  return { x: rounded(x), y: rounded(y), width: rounded(width), height: rounded(height) };
}

const mine = {
  cursor: computed(() => cursor.value?.map(rounded) ?? null),
  // A follower has no view of its own. If it echoed one, two who follow each other would zoom out for ever.
  view: computed(() => (leader.value === null ? plainBox(camera.value.with({ hexagonal: false }).box) : null)),
  following: leader,
  selection: computed(() => {
    const edit = preview.value;
    if (edit?.kind === "move") return { ...edit.box, x: edit.box.x + edit.dx, y: edit.box.y + edit.dy };
    return edit?.kind === "select" ? edit.box : selection.value;
  }),
  draft: computed(() => {
    const edit = preview.value;
    const cells = [...(draft.value ?? []), ...(edit?.kind === "paint" && edit.alive ? edit.cells : [])];
    return cells.length ? cells.slice(-MOST_CELLS).flat() : null;
  }),
  stamp: computed(() => {
    const held = stamp.value;
    const cells = held?.cells && held.cells.length <= MOST_CELLS ? held.cells.flat() : undefined;
    return held && { ...plainBox(held), cells };
  }),
};

const isShown = computed(() => status.value === "live" && can("chat") && !pace.value.spectator);
/** Each field as it was last sent, in JSON. @type {Map<string, string>} */
const told = new Map();
let timer = 0;

function tell() {
  if (timer || document.hidden || !isShown.value) return;
  const changes = Object.entries(mine)
    .map(([name, { value }]) => ({ name, value, json: JSON.stringify(value) }))
    .filter(({ name, json }) => json !== told.get(name));
  const fields = Object.fromEntries(changes.map(({ name, value }) => [name, value]));
  if (!changes.length || !send({ type: "presence", ...fields })) return;
  for (const { name, json } of changes) told.set(name, json);
  const bytes = changes.reduce((sum, { json }) => sum + json.length, 0);
  const crowding = isLeading.value ? 0 : 2 * people.value.size;
  timer = setTimeout(
    () => {
      timer = 0;
      tell();
    },
    Math.max(SHORTEST_PAUSE_MILLISECONDS, bytes / BYTES_PER_MILLISECOND, crowding),
  );
}

function tellAll() {
  told.clear();
  tell();
}

effect(() => {
  if (!isShown.value) return told.clear();
  for (const field of Object.values(mine)) field.value;
  queueMicrotask(tell);
});

// Two tabs are one person, and the one in use speaks for both.
addEventListener("focus", tellAll);
document.addEventListener("visibilitychange", tellAll);
addEventListener("pagehide", () => send({ type: "presence", cursor: null, selection: null, draft: null, stamp: null }));
on("open", () => told.clear());

// Presence is not kept for a phone that is asleep or behind, and it must find the teacher when it is back.
setInterval(() => isLeading.value && told.delete("view") && tell(), REMINDER_MILLISECONDS);
