/** Undo and time travel, and the question that comes before anyone else's work is discarded. */

/** @import { Ack, Command, Refusal } from "../session/protocol.js" */
import { toast, toastError } from "../../shared/toasts.js";
import { isMe, nameOf } from "../presence/people.js";
import { generation } from "../replica/client.js";
import { command, outbox, report } from "../session/connection.js";
import { can, isRunning } from "../session/state.js";
import { ask } from "../ui/messages.js";
import { lossesInWords } from "./losses.js";
import { undoInDraft } from "./paint.js";
import { selection } from "./state.js";

/** What someone did who replaced the whole board. @type {Record<string, string>} */
export const SWEEPING = {
  clear: "cleared the board",
  randomize: "randomized the board",
  restore: "restored a snapshot",
  configure: "changed the board's settings",
};
/** Actions that leave the cells alone. */
export const HARMLESS = ["pause", "play", "speed"];

const GO_BACK = "Go back";
/** A question's title and its yes, by the type of the command. @type {Record<string, string[]>} */
const QUESTIONS = {
  clear: ["Clear the board?", "Clear"],
  randomize: ["Randomize the board?", "Randomize"],
  restore: ["Restore the snapshot?", "Restore"],
};

/** @param {boolean} pauses */
const aftermath = (pauses) => `${pauses && isRunning.value ? "The room would pause. " : ""}You can undo it.`;

/** Like `command`, but it asks first if other people's work would go. Send whatever replaces the board through here.
 * @param {Command} order @returns {Promise<Ack | null>} */
export async function carefully(order) {
  const answer = await outbox.post({ ...order, careful: true });
  if (answer.type === "ack" || !answer.loses) return report(answer);
  const [title, yes] = QUESTIONS[order.type] ?? ["Go back in time?", GO_BACK];
  const text = `This ${lossesInWords(answer.loses)}. ${aftermath(order.type === "rewind" || order.type === "restore")}`;
  return (await ask(title, text, [yes])) ? command(order) : null;
}

/** @param {"undo" | "redo"} type @param {number} [of] The `seq` of a gesture, if it is not our latest */
export async function revert(type, of) {
  if (type === "undo" && of === undefined && undoInDraft()) return;
  selection.value = null;
  const answer = await outbox.post({ type, of, careful: true });
  if (answer.type === "ack" || !answer.loses) report(answer);
  else if (can("rewind")) await offerWaysBack({ type, of }, answer);
  else toastError(`${obstacle({ type, of }, answer)} Only the owner may take this room back in time.`);
}

/** Why the cells cannot simply be put back. @param {Command & {type: "undo" | "redo"}} order @param {Refusal} refusal */
function obstacle({ type, of }, { replaced, loses }) {
  const since = of !== undefined ? "since that change" : type === "undo" ? "since your last change" : "since your undo";
  if (!replaced) return `${loses?.generations ? "Generations have run" : "The board has changed"} ${since}.`;
  const who = isMe(replaced.by) ? "You" : nameOf(replaced.by);
  return `${who} ${SWEEPING[replaced.action] ?? "replaced the board"} ${since}.`;
}

/** @param {Command & {type: "undo" | "redo"}} order @param {Refusal} refusal */
async function offerWaysBack(order, refusal) {
  const { replaced, loses = { edits: [], generations: 0 } } = refusal;
  const bringBack = `Bring the ${replaced?.action === "clear" ? "cleared" : "old"} board back`;
  const cost = `Going back to just before it ${lossesInWords(loses, ["the change itself"])}.`;
  const text = `${obstacle(order, refusal)} ${cost} ${aftermath(true)}`;
  const choice = await ask("Go back in time?", text, replaced ? [bringBack, GO_BACK] : [GO_BACK]);
  if (choice === bringBack) await revert("undo", replaced?.seq);
  else if (choice) await command({ ...order, rewind: true });
}

/** @param {number} target */
export function goToGeneration(target) {
  const generations = target - generation.value;
  if (generations <= 0) return carefully({ type: "rewind", generation: target });
  return advanceTo(target);
}

/** Only a paused room says exactly where it is. @param {number} target */
async function advanceTo(target) {
  const paused = await command({ type: "pause" });
  if (!paused || paused.generation === target) return paused;
  const generations = target - paused.generation;
  return carefully(generations > 0 ? { type: "step", generations } : { type: "rewind", generation: target });
}

let isSteppingBack = false;

export async function stepBack() {
  if (isSteppingBack) return;
  isSteppingBack = true;
  const now = can("run") ? (await command({ type: "pause" }))?.generation : generation.value;
  if (now === 0) toast("This is generation 0.");
  else if (now) await carefully({ type: "rewind", generation: now - 1 });
  isSteppingBack = false;
}
