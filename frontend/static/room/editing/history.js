/** Undo and time travel. The journal is on the server; this asks for its moments. */

import { dismiss, toast, toastError } from "../../shared/toasts.js";
/** @import { Moment, StepFrame } from "../session/protocol.js" */
/** @import { Toast } from "../../shared/toasts.js" */
import { generation } from "../replica/client.js";
import { command, on, outbox } from "../session/connection.js";
import { can, you } from "../session/state.js";
import { ask } from "../ui/messages.js";
import { undoInDraft } from "./paint.js";
import { selection } from "./state.js";

/** @type {Record<string, string>} */
const SWEEPING = { clear: "cleared the board", randomize: "randomized the board" };
const GOING_BACK = ["undo", "rewind", "restore"];
/** Actions that leave the cells alone. */
export const HARMLESS = ["pause", "play", "speed"];

/** @param {"undo" | "redo"} type */
export async function revert(type) {
  if (type === "undo" && undoInDraft()) return;
  selection.value = null;
  const answer = await outbox.post({ type });
  if (answer.type === "ack") return;
  if (answer.code !== "generations_ran" || !can("rewind")) return toastError(answer.detail);
  const question = `${answer.detail} That goes for everyone here, and can be taken back in turn.`;
  if (await ask("Go back in time?", question, ["Go back"])) command({ type, rewind: true });
}

/** @param {number} target */
export function goToGeneration(target) {
  const generations = target - generation.value;
  if (generations <= 0) return command({ type: "rewind", generation: target });
  return advanceTo(target);
}

/** Only a paused room says exactly where it is. @param {number} target */
async function advanceTo(target) {
  const paused = await command({ type: "pause" });
  if (!paused || paused.generation === target) return paused;
  const generations = target - paused.generation;
  return command(generations > 0 ? { type: "step", generations } : { type: "rewind", generation: target });
}

let isSteppingBack = false;

export async function stepBack() {
  if (isSteppingBack) return;
  isSteppingBack = true;
  const now = can("run") ? (await command({ type: "pause" }))?.generation : generation.value;
  if (now === 0) toast("This is generation 0.");
  else if (now) await command({ type: "rewind", generation: now - 1 });
  isSteppingBack = false;
}

/** The offer to undo a clear or a randomize. @type {Toast | null} */
let offer = null;
let othersHaveWorked = false;

/** @param {Moment} moment */
async function goBackTo(moment) {
  const warning = "What others have done since goes too. That can be taken back in turn.";
  if (!othersHaveWorked || (await ask("Go back in time?", warning, ["Go back"])))
    command({ type: "rewind", ...moment });
}

/** @param {boolean} isMine @param {Moment} before */
function wayBack(isMine, before) {
  if (can("rewind")) return { label: "Undo", run: () => goBackTo(before) };
  return isMine ? { label: "Undo", run: () => revert("undo") } : undefined;
}

/** @param {number | null} by @param {string} action */
function noteWork(by, action) {
  if (by !== you.value?.id && !GOING_BACK.includes(action)) othersHaveWorked = true;
  else if (offer) dismiss(offer);
}

on("step", (/** @type {StepFrame} */ { patches = [] }) => {
  for (const { by } of patches) noteWork(by, "paint");
});

on("activity", ({ events }) => {
  for (const { by, name, action, before, box } of events) {
    const isMine = by === you.value?.id;
    if (action in SWEEPING && !box) {
      const text = `${isMine ? "You" : name} ${SWEEPING[action]}.`;
      [offer, othersHaveWorked] = [toast(text, { topic: "sweeping", action: wayBack(isMine, before) }), false];
    } else if (!HARMLESS.includes(action)) {
      noteWork(by, action);
    }
  }
});
