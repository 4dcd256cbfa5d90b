/** When the teacher shows one attempt, every pupil's page goes there, and afterwards back to its own. */

import { effect } from "@preact/signals";
import { stored } from "../../room/presence/storage.js";
import { closeReason, slug, you } from "../../room/session/state.js";
import { api } from "../../shared/api.js";
import { facts, isPupil, refresh } from "./attempt.js";

/** The showing that last took this tab away, so that a pupil who goes back to work is left there. */
const followed = stored("sessionStorage", "showing", "");

effect(() => {
  const shown = facts.value?.shown;
  if (!shown || !isPupil.value || shown.room === slug || followed.peek() === shown.since) return;
  followed.value = shown.since;
  location.replace(`/r/${shown.room}`);
});

effect(() => {
  if (!facts.value || you.value?.role !== "viewer") return;
  const { challenge, shown } = facts.value;
  if (closeReason.value || shown?.room !== slug) location.replace(`/c/${challenge.slug}`);
  else followed.value = shown.since;
});

/** @param {boolean} isWanted */
export async function showThisRoom(isWanted) {
  await api("PUT", `challenges/${facts.value?.challenge.slug}/shown/`, { body: { room: isWanted ? slug : null } });
  await refresh();
}
