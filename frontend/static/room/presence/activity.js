/** Who did what since we came. */

/** @import { Signal } from "@preact/signals" */
/** @import { Box } from "../../life/geometry.js" */
/** @import { StepFrame } from "../session/protocol.js" */
/** @import { Activity } from "./types.js" */
import { signal } from "@preact/signals";
import { on } from "../session/connection.js";
import { status } from "../session/state.js";
import { nameOf, onPeople } from "./people.js";

/** @typedef {Activity & {key: number, at: number, times: number}} Entry */

const MOST_ENTRIES = 200;
const SAME_DRAWING_MILLISECONDS = 20_000;
const EXPLANATION_MILLISECONDS = 200;

/** Oldest first. @type {Signal<Entry[]>} */
export const activity = signal([]);

let entryCount = 0;
let isCatchingUp = true;
/** Authors of patches that no command has accounted for yet. @type {Set<number>} */
const unexplained = new Set();

/** A repeat joins the entry before it. So does a stroke, even while others draw in between. @param {Activity} event */
function record(event) {
  const [at, last] = [Date.now(), activity.value.at(-1)];
  const earlier = activity.value.findLast(({ by }) => by === event.by);
  const isSameDrawing = event.action === "paint" && at - (earlier?.at ?? 0) < SAME_DRAWING_MILLISECONDS;
  if (earlier?.action === event.action && (earlier === last || isSameDrawing)) {
    const joined = { ...earlier, at, place: event.place, times: earlier.times + Number(event.action !== "paint") };
    activity.value = activity.value.map((entry) => (entry === earlier ? joined : entry));
  } else activity.value = [...activity.value, { ...event, at, key: entryCount++, times: 1 }].slice(-MOST_ENTRIES);
}

on("activity", (/** @type {{events: (Activity & {box: Box | null})[]}} */ { events }) => {
  for (const { box, ...event } of events) {
    unexplained.delete(event.by);
    record(box ? { ...event, place: [box.x + box.width / 2, box.y + box.height / 2] } : event);
  }
});

// Whoever connects gets a key frame and, at once, steps from before they came. Those are no news.
on("open", () => {
  isCatchingUp = true;
});
for (const type of ["people", "presence", "heartbeat"]) {
  on(type, () => {
    isCatchingUp &&= status.value !== "live";
  });
}

// The server reports every command but `paint`, just after its frame. A patch with no such report was drawn by hand.
on("step", (/** @type {StepFrame} */ { patches = [] }) => {
  if (isCatchingUp) return;
  for (const { by, on: born, off: killed } of patches) {
    const [x, y] = born.length ? born : killed;
    if (x === undefined || unexplained.has(by)) continue;
    unexplained.add(by);
    const drawn = () => unexplained.delete(by) && record({ by, name: nameOf(by), action: "paint", place: [x, y] });
    setTimeout(drawn, EXPLANATION_MILLISECONDS);
  }
});

on("ping", ({ by, x, y }) => record({ by, name: nameOf(by), action: "ping", place: [x, y] }));
onPeople("joined", ({ id, name }) => record({ by: id, name, action: "join" }));
onPeople("left", ({ id, name }) => record({ by: id, name, action: "leave" }));
