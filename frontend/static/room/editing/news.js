/** Tells everyone when the whole board has been replaced, and tells each person when their work has gone. */

/** @import { ActivityEvent } from "../session/protocol.js" */
/** @import { Toast } from "../../shared/toasts.js" */
import { dismiss, toast } from "../../shared/toasts.js";
import { isMe } from "../presence/people.js";
import { on } from "../session/connection.js";
import { can } from "../session/state.js";
import { revert, SWEEPING } from "./history.js";
import { editsInWords } from "./losses.js";

/** The latest offer to undo a change of the whole board. @type {Toast | null} */
let offer = null;

/** @param {ActivityEvent} event @returns {string | null} Null if it is no news to us */
function newsOf({ by, name, action, box, person, loses, paused }) {
  if (action === "take_back") return isMe(person) && !isMe(by) ? `${name} took back your drawing.` : null;
  const isSweeping = action in SWEEPING && action !== "configure" && !box;
  if (isMe(by)) return isSweeping ? `You ${SWEEPING[action]}.` : null;
  const own = loses?.edits.filter((edit) => isMe(edit.by)) ?? [];
  if (!isSweeping && !own.length && !paused) return null;
  const cost = own.length ? `, which discarded ${editsInWords(own)} of yours` : "";
  return `${name} ${SWEEPING[action] ?? "went back in time"}${cost}.${paused ? " The room is paused." : ""}`;
}

on("activity", (/** @type {{events: ActivityEvent[]}} */ { events }) => {
  for (const event of events) {
    const { by, action, seq } = event;
    // An undo by somebody else may be of the very thing on offer.
    if (offer && action === "undo") dismiss(offer);
    const text = newsOf(event);
    if (!text) continue;
    const mayUndo = action !== "take_back" && (isMe(by) || can("rewind"));
    offer = toast(text, {
      topic: "sweeping",
      ...(mayUndo && { action: { label: "Undo", run: () => revert("undo", seq) } }),
    });
  }
});
