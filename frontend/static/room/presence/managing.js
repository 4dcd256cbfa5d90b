/** What the owner does to the room and the people in it. The socket brings the outcome. */

/** @import { Role, Room } from "../session/protocol.js" */
/** @import { Person } from "./types.js" */
import { signal } from "@preact/signals";
import { api } from "../../shared/api.js";
import { toast } from "../../shared/toasts.js";
import { revert } from "../editing/history.js";
import { command, on } from "../session/connection.js";
import { room, slug } from "../session/state.js";
import { ask } from "../ui/messages.js";

const ROOM = `rooms/${slug}/`;

/** Counts our changes to members, of which the socket says nothing if they are away. */
export const memberChanges = signal(0);

/** @param {number} pages @param {AbortSignal} signal @returns {Promise<{members: Person[], hasMore: boolean}>} */
export async function loadMembers(pages, signal) {
  const members = [];
  /** @type {string | null} */
  let query = "?page_size=200";
  for (let page = 0; query && page < pages; page++) {
    /** @type {{results: Person[], next: string | null}} */
    const { results, next } = await api("GET", `${ROOM}members/${query}`, { signal });
    members.push(...results);
    query = next && new URL(next).search;
  }
  return { members, hasMore: query !== null };
}

/** @param {Person} person @param {Partial<Person>} changes */
export async function changeMember({ id }, changes) {
  await api("PATCH", `${ROOM}members/${id}/`, { body: changes });
  memberChanges.value++;
}

/** @param {Role} role */
export async function giveEveryone(role) {
  await api("PATCH", `${ROOM}members/`, { body: { role } });
  memberChanges.value++;
  toast(role === "viewer" ? "Everyone else is view-only." : "Everyone can draw.", { topic: "role" });
}

/** @param {Person} person */
export async function remove(person) {
  const text = `${person.name} leaves at once, and stays out until you let them back in.`;
  if (await ask("Remove from the room?", text, ["Remove"])) await changeMember(person, { removed: true });
}

/** @param {Person} person */
export async function takeBack({ id, name }) {
  const text = `The board becomes what it would be if ${name} had not drawn on it. Everyone else’s work stays.`;
  if (!(await ask("Take back their drawing?", text, ["Take back"]))) return;
  if (!(await command({ type: "take_back", person: id }))) return;
  toast(`Took back what ${name} drew.`, { action: { label: "Undo", run: () => revert("undo") } });
}

/** Changes on their way. They go one at a time, so that the last one wins. @type {Partial<Room>[]} */
const unanswered = [];
/** @type {Promise<unknown>} */
let previous = Promise.resolve();

function showUnanswered() {
  room.value = room.value && Object.assign({ ...room.value }, ...unanswered);
}

// The news of one change must not take back the next.
on("welcome", showUnanswered);

/** It shows at once, so that a second change builds on the first. @param {Partial<Room>} changes */
export async function changeRoom(changes) {
  const before = room.value;
  unanswered.push(changes);
  showUnanswered();
  const answer = previous.then(() => api("PATCH", ROOM, { body: changes })).finally(() => unanswered.shift());
  previous = answer.catch(() => {
    room.value = before;
    showUnanswered();
  });
  await answer;
}

export async function deleteRoom() {
  const text = "Its board, history, snapshots and chat go for good, and everyone in it is sent out.";
  if (!(await ask("Delete this room?", text, ["Delete the room"]))) return;
  await api("DELETE", ROOM);
  location.replace("/");
}
