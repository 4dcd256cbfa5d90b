/** What the invitation's page has to tell someone, which the room shows when they get there. */

import { stored } from "./storage.js";

const notices = stored("sessionStorage", "notices", /** @type {string[]} */ ([]));

/** @param {string[]} sentences */
export function leaveNotices(sentences) {
  notices.value = sentences;
}

export function takeNotices() {
  const sentences = notices.value;
  notices.value = [];
  return sentences;
}
