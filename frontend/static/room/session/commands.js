/** @import { Ack, Command } from "./protocol.js" */
import { complain, toast } from "../ui/messages.js";
import { Outbox } from "./outbox.js";
import { on, send } from "./socket.js";
import { farewell } from "./state.js";

export const outbox = new Outbox(send);

on("open", () => outbox.resend());
on("ack", (ack) => outbox.receive(ack));
on("refused", (refusal) => (refusal.id === null ? complain(refusal.detail) : outbox.receive(refusal)));

addEventListener("beforeunload", (event) => {
  if (!outbox.isEmpty && !farewell.value) event.preventDefault();
});

/** Have a command carried out, and show its notices or why it was refused.
 * @param {Command} order @returns {Promise<Ack | null>} */
export async function command(order) {
  const answer = await outbox.post(order);
  if (answer.type === "refused") {
    complain(answer.detail);
    return null;
  }
  for (const notice of answer.notices ?? []) toast(notice);
  return answer;
}
