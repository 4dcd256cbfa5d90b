/** What a command discards, in words. */

/** @import { Losses } from "../session/protocol.js" */
import { isMe, nameOf } from "../presence/people.js";
import { counted, listed } from "../ui/words.js";

const MOST_NAMED = 5;

/** @type {Record<string, string>} */
const NOUNS = {
  paint: "stroke",
  stamp: "placed pattern",
  erase: "erasure",
  move: "move",
  randomize: "random fill",
  configure: "settings change",
  restore: "restored snapshot",
};

/** "2 strokes and 1 move". @param {Losses["edits"]} edits */
export function editsInWords(edits) {
  return listed(edits.map(({ action, count }) => counted(count, NOUNS[action] ?? "edit")));
}

/** "This would discard: 2 strokes by Ben; 1 stroke of yours; the last 8 generations."
 * @param {Losses} losses @param {string[]} besides Whatever else goes */
export function lossesInWords({ edits, generations }, besides = []) {
  const others = [...new Set(edits.map(({ by }) => by))].filter((id) => !isMe(id));
  const named = others.length > MOST_NAMED ? others.slice(0, MOST_NAMED - 1) : others;
  const parts = named.map((id) => `${editsInWords(edits.filter(({ by }) => by === id))} by ${nameOf(id, "someone")}`);
  if (named !== others) parts.push(`the work of ${counted(others.length - named.length, "other")}`);
  const own = edits.filter(({ by }) => isMe(by));
  if (own.length) parts.push(`${editsInWords(own)} of yours`);
  parts.push(...besides);
  if (generations) parts.push(counted(generations, "generation"));
  return `would discard ${parts.length > 2 ? parts.join("; ") : parts.join(", and ")}`;
}
