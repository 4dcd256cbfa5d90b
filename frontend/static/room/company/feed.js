/** Who did what since we came. */

/** @import { Signal } from "@preact/signals" */
/** @import { Box } from "../../life/geometry.js" */
/** @import { StepFrame } from "../session/protocol.js" */
/** @import { Deed } from "./types.js" */
import { signal } from "@preact/signals";
import { on } from "../session/socket.js";
import { status } from "../session/state.js";
import { nameOf, onPeople } from "./people.js";

/** @typedef {Deed & {key: number, at: number, times: number}} Entry */

const MOST_ENTRIES = 200;
const SAME_DRAWING_MILLISECONDS = 20_000;
const EXPLANATION_MILLISECONDS = 200;

/** Oldest first. @type {Signal<Entry[]>} */
export const feed = signal([]);

let entryCount = 0;
let isCatchingUp = true;
/** Authors of patches that no command has accounted for yet. @type {Set<number>} */
const unexplained = new Set();

/** A repeat joins the entry before it. So does a stroke, even while others draw in between. @param {Deed} deed */
function record(deed) {
  const [at, last] = [Date.now(), feed.value.at(-1)];
  const earlier = feed.value.findLast(({ by }) => by === deed.by);
  const isSameDrawing = deed.action === "paint" && at - (earlier?.at ?? 0) < SAME_DRAWING_MILLISECONDS;
  if (earlier?.action === deed.action && (earlier === last || isSameDrawing)) {
    const joined = { ...earlier, at, place: deed.place, times: earlier.times + Number(deed.action !== "paint") };
    feed.value = feed.value.map((entry) => (entry === earlier ? joined : entry));
  } else feed.value = [...feed.value, { ...deed, at, key: entryCount++, times: 1 }].slice(-MOST_ENTRIES);
}

on("activity", (/** @type {{events: (Deed & {box: Box | null})[]}} */ { events }) => {
  for (const { box, ...deed } of events) {
    unexplained.delete(deed.by);
    record(box ? { ...deed, place: [box.x + box.width / 2, box.y + box.height / 2] } : deed);
  }
});

// Whoever connects gets a key frame and, in the same breath, steps from before they came. Those are no news.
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
