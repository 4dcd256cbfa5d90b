/** The page that an invitation opens, /join#KEY: become someone, join, and go to the room. */

import { api, ensurePerson } from "../../shared/api.js";
import { find } from "../../site/dom.js";
import { leaveNotices } from "./arrival.js";

/** By the code of the refusal: a heading, and advice in place of the server's. @type {Record<string, string[]>} */
const EXPLANATIONS = {
  incomplete: ["This invitation is incomplete", "Its end is missing. Scan the code again, or ask for the whole link."],
  not_found: ["This invitation no longer works", "It has been replaced, or its room deleted. Ask for a new link."],
  locked: ["This room is locked"],
  removed: ["You were removed from this room"],
};

async function join() {
  // Chat programs like to take the punctuation after a link for a part of it.
  const [key] = location.hash.match(/[\w-]+/) ?? [];
  if (!key) return explain("incomplete");
  await ensurePerson();
  const { slug, notices } = await api("POST", "rooms/join/", { body: { key } });
  leaveNotices(notices);
  location.replace(`/r/${slug}`);
}

/** @param {string} code @param {string} [detail] */
function explain(code, detail = "") {
  const [heading, advice = detail] = EXPLANATIONS[code] ?? ["You could not join"];
  find("#joining h1", HTMLElement).textContent = heading;
  find("#joining p", HTMLElement).textContent = advice;
  find("#joining .row", HTMLElement).hidden = false;
  find("#again", HTMLElement).hidden = code === "incomplete" || code === "not_found";
}

addEventListener("hashchange", () => location.reload());
find("#again", HTMLElement).addEventListener("click", () => location.reload());
join().catch((error) => explain(error.code, error.message));
