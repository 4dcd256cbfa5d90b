/** The page that an invitation opens, /join#KEY: become someone, join, and go to the room. */

import { api, request } from "../../shared/api.js";
import { find } from "../../site/dom.js";
import { setUnnamed } from "./newcomer.js";

/** A heading and advice, by the code of the refusal. @type {Record<string, [string, string]>} */
const EXPLANATIONS = {
  incomplete: ["This invitation is incomplete", "Its end is missing. Scan the code again, or ask for the whole link."],
  not_found: ["This invitation no longer works", "It has been replaced, or its room deleted. Ask for a new link."],
  locked: ["This room is locked", "Nobody new can join for now. Ask its owner to unlock it, and try again."],
  removed: ["You were removed from this room", "Only its owner can let you back in."],
};

async function join() {
  // Chat programs like to take the punctuation after a link for a part of it.
  const [key] = location.hash.match(/[\w-]+/) ?? [];
  if (!key) return explain("incomplete");
  const { status } = await request("POST", "me/", { body: {} });
  if (status === 201) setUnnamed(true);
  const { slug } = await api("POST", "rooms/join/", { body: { key } });
  location.replace(`/r/${slug}`);
}

/** @param {string} code @param {string} [detail] */
function explain(code, detail = "") {
  const [heading, advice] = EXPLANATIONS[code] ?? ["You could not join", detail];
  find("#joining h1", HTMLElement).textContent = heading;
  find("#joining p", HTMLElement).textContent = advice;
  find("#joining .row", HTMLElement).hidden = false;
  find("#again", HTMLElement).hidden = code === "incomplete" || code === "not_found";
}

addEventListener("hashchange", () => location.reload());
find("#again", HTMLElement).addEventListener("click", () => location.reload());
join().catch((error) => explain(error.code, error.message));
