/** The browser's Back button closes what lies over the board, and leaves the room only when nothing does. */

import { computed } from "@preact/signals";
import { isCompact } from "./controls.js";
import { question } from "./messages.js";
import { dialog, panel } from "./slots.js";

const isCovered = computed(() => Boolean(question.value ?? dialog.value ?? (isCompact.value && panel.value)));

/** One spare entry in the history takes the press. It stays after a dialog closes, since going back is asynchronous
 * and could undo a navigation that follows. This is its address while we are on it. @type {string | null} */
let spare = history.state?.isSpare ? location.href : null;

function addSpare() {
  if (!isCovered.value || history.state?.isSpare) return;
  history.pushState({ isSpare: true }, "");
  spare = location.href;
}

isCovered.subscribe(addSpare);

addEventListener("popstate", () => {
  const isBack = spare === location.href && !history.state?.isSpare;
  spare = history.state?.isSpare ? location.href : null;
  if (!isBack) return;
  if (!isCovered.value) history.back();
  else if (question.value) question.value.answer(null);
  else if (dialog.value) dialog.value = null;
  else panel.value = null;
  addSpare();
});
