/** The page that an invitation opens, /join#KEY: become someone, join, and go to the room. */

import { ApiError, api, request } from "../../shared/api.js";
import { find, reasonOf } from "../../site/dom.js";
import { setUnnamed } from "./newcomer.js";

/** @type {Record<string, string>} */
const HEADINGS = {
  incomplete: "This invitation is incomplete",
  not_found: "This invitation no longer works",
  locked: "This room is locked",
  removed: "You were removed from this room",
};

async function join() {
  // Chat programs like to take the punctuation after a link for a part of it.
  const [key] = location.hash.match(/[\w-]+/) ?? [];
  if (!key) {
    const detail = "Its end, after the # sign, is missing. Scan the code again, or ask for the whole link.";
    throw new ApiError(400, { code: "incomplete", detail });
  }
  const { status } = await request("POST", "me/", { body: {} });
  if (status === 201) setUnnamed(true);
  const { slug } = await api("POST", "rooms/join/", { body: { key } });
  location.replace(`/r/${slug}`);
}

/** @param {unknown} error */
function explain(error) {
  const code = error instanceof ApiError ? error.code : "";
  find("#joining h1", HTMLElement).textContent = HEADINGS[code] ?? "You could not join";
  find("#joining p", HTMLElement).textContent = reasonOf(error);
  find("#joining .row", HTMLElement).hidden = false;
  find("#again", HTMLElement).hidden = code === "incomplete" || code === "not_found";
}

addEventListener("hashchange", () => location.reload());
find("#again", HTMLElement).addEventListener("click", () => location.reload());
join().catch(explain);
