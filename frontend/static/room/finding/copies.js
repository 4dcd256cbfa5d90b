/** Find: the copies of an object on the board. The server finds them, and again after each change to a paused board. */

/** @import { Signal } from "@preact/signals" */
/** @import { Box } from "../../life/geometry.js" */
import { computed, effect, signal } from "@preact/signals";
import { drawMarks } from "../../life/view/marks.js";
import { api } from "../../shared/api.js";
import { attempt } from "../../shared/toasts.js";
import { addLayer, showBox } from "../board/view.js";
import { generation, onPatch, onResize, population } from "../replica/client.js";
import { isRunning, partsOnBoard, slug } from "../session/state.js";

const QUIET_MILLISECONDS = 600;

/** The file of the object. @type {Signal<string | null>} */
export const sought = signal(null);
/** @type {Signal<{matches: Box[], count: number, generation: number, moment: string} | null>} */
export const found = signal(null);
/** The index of the copy that the person has gone to. @type {Signal<number | null>} */
export const visited = signal(null);

const isAsking = signal(false);
const edits = signal(0);
const moment = computed(() => [generation.value, population.value, edits.value].join());
export const isStale = computed(() => Boolean(found.value) && found.value?.moment !== moment.value);

let asking = new AbortController();

onPatch(() => edits.value++);
onResize(() => edits.value++);

/** @param {string} file */
export async function findCopies(file) {
  asking.abort();
  asking = new AbortController();
  const [{ signal }, asked] = [asking, moment.value];
  if (file !== sought.value) found.value = null;
  [sought.value, isAsking.value] = [file, true];
  try {
    const answer = await api("POST", `rooms/${slug}/find/`, { body: file, signal });
    [found.value, visited.value, isAsking.value] = [{ ...answer, moment: asked }, null, false];
  } catch (error) {
    if (!signal.aborted) stopFinding();
    throw error;
  }
}

export function stopFinding() {
  asking.abort();
  [sought.value, found.value] = [null, null];
}

/** @param {1 | -1} step */
export function visit(step) {
  const matches = found.value?.matches ?? [];
  visited.value = ((visited.value ?? (step > 0 ? -1 : 0)) + step + matches.length) % matches.length;
  showBox(matches[visited.value]);
}

effect(() => {
  const file = sought.value;
  if (!file || !moment.value || !isStale.value || isRunning.value || isAsking.value) return;
  const timer = setTimeout(() => attempt(() => findCopies(file)), QUIET_MILLISECONDS);
  return () => clearTimeout(timer);
});

const outlines = computed(() => found.value?.matches.map(partsOnBoard) ?? []);
const allOutlines = computed(() => outlines.value.flat());

addLayer((pen) => {
  drawMarks(pen, allOutlines.value, { faint: isStale.value });
  if (visited.value !== null) drawMarks(pen, outlines.value[visited.value] ?? [], { bold: true, faint: isStale.value });
});
