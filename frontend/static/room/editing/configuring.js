/** Changing the room's rule or grid. */

/** @import { Configuration } from "../session/protocol.js" */
import { baseOf, historyOf } from "../../life/history.js";
import { ApiError } from "../../shared/api.js";
import { tableName } from "../../shared/rule-files.js";
import { toast } from "../../shared/toasts.js";
import { outbox } from "../session/connection.js";
import { board } from "../session/state.js";
import { ask } from "../ui/messages.js";
import { revert } from "./history.js";

/**
 * Ask first if cells would be lost, and offer to undo a change of rule. A refusal is thrown.
 * @param {Configuration} configuration @param {(cells: string) => string} [loss] Says what they are
 * @returns {Promise<boolean>} False if the person thought better of it
 */
export async function configure(configuration, loss) {
  if (configuration.rule === board.value?.rule && Object.keys(configuration).length === 1) return true;
  let answer = await outbox.post({ type: "configure", ...configuration, careful: true });
  if (answer.type === "refused" && answer.code === "would_lose_cells") {
    const what = loss?.((answer.cells ?? 0).toLocaleString("en")) ?? `${answer.detail} They would be emptied.`;
    if (!(await ask("Lose these cells?", `${what} Undo brings them back.`, ["Change the rule"]))) return false;
    answer = await outbox.post({ type: "configure", ...configuration });
  }
  if (answer.type === "refused") throw new ApiError(400, answer);
  const { rule } = configuration;
  const news = answer.notices?.length
    ? answer.notices.join(" ")
    : rule && `The rule is now ${tableName(rule) ?? rule}.`;
  const { seq } = answer;
  if (news) toast(news, { topic: "rule", action: { label: "Undo", run: () => revert("undo", seq) } });
  return true;
}

export function isHistoryOn() {
  return baseOf(board.value?.rule ?? "") !== null;
}

/** The rule that the History switch leads to, if this one has the switch. */
export function otherSideOfHistory() {
  const rule = board.value?.rule ?? "";
  return baseOf(rule) ?? historyOf(rule);
}

export async function toggleHistory() {
  const rule = otherSideOfHistory();
  const loss = (/** @type {string} */ cells) =>
    `The live cells stay, and ${cells} cells of trails, marks and boundaries go.`;
  if (rule) await configure({ rule }, loss);
}
