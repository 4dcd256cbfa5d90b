/** What the owner does to the room and the people in it. The socket brings the outcome. */

/** @import { Room } from "../session/protocol.js" */
/** @import { Person } from "./types.js" */
import { signal } from "@preact/signals";
import { api } from "../../shared/api.js";
import { attempt, toast } from "../../shared/toasts.js";
import { revert } from "../editing/history.js";
import { command, on } from "../session/connection.js";
import { room, slug } from "../session/state.js";
import { ask } from "../ui/messages.js";
import { listed } from "../ui/words.js";
import { headcount, people } from "./people.js";

const ROOM = `rooms/${slug}/`;
const REMOVE_AND_LOCK = "Remove, and lock the room";

/** Counts our changes to members, of which the socket says nothing if they are away. */
export const memberChanges = signal(0);

/** @param {number} pages @param {AbortSignal} [signal] @returns {Promise<{members: Person[], hasMore: boolean}>} */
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

/** @param {{id: number}} person @param {Partial<Person>} changes */
export async function changeMember({ id }, changes) {
  await api("PATCH", `${ROOM}members/${id}/`, { body: changes });
  memberChanges.value++;
}

/** @param {{id: number, name: string}} person */
export async function remove(person) {
  const mayReturn = room.value?.locked
    ? ""
    : " From another browser they would be someone new, unless you lock the room.";
  const text = `${person.name} leaves at once, and stays out until you let them back in.${mayReturn}`;
  const choice = await ask("Remove from the room?", text, ["Remove", ...(mayReturn ? [REMOVE_AND_LOCK] : [])]);
  if (choice === REMOVE_AND_LOCK) await changeRoom({ locked: true });
  if (choice) await changeMember(person, { removed: true });
}

/** For the author of a message, whom a crowd's list leaves out. @param {{id: number, name: string}} person @param {string} said */
export async function muteOrRemove(person, said) {
  const choice = await ask(`Mute or remove ${person.name}?`, `They said: “${said}”`, ["Mute", "Remove"]);
  if (choice === "Remove") await remove(person);
  if (choice !== "Mute") return;
  await changeMember(person, { muted: true });
  const run = () => attempt(() => changeMember(person, { muted: false }));
  toast(`Muted ${person.name}.`, { action: { label: "Undo", run } });
}

/** A role given by name is what lets someone without an invitation into a private room. @param {Person} person */
export function letBackIn(person) {
  const needsRole = room.value?.visibility === "private" && !person.invited;
  return changeMember(person, { removed: false, ...(needsRole && { role: person.role }) });
}

/** @param {Person} person */
export async function takeBack({ id, name }) {
  const text = `The board becomes what it would be if ${name} had not drawn on it. Everyone else’s work stays, and ${name} is told.`;
  if (!(await ask("Take back their drawing?", text, ["Take back"]))) return;
  const ack = await command({ type: "take_back", person: id });
  if (ack) toast(`Took back what ${name} drew.`, { action: { label: "Undo", run: () => revert("undo", ack.seq) } });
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

/** It shows at once, so that a second change builds on the first.
 * @param {Partial<Room>} changes @param {() => Promise<unknown>} request */
export async function changeRoom(changes, request = () => api("PATCH", ROOM, { body: changes })) {
  const before = room.value;
  unanswered.push(changes);
  showUnanswered();
  const answer = previous.then(request).finally(() => unanswered.shift());
  previous = answer.catch(() => {
    room.value = before;
    showUnanswered();
  });
  await answer;
  memberChanges.value++;
}

/** @param {Room["drawing"]} drawing */
export function setDrawing(drawing) {
  return changeRoom({ drawing }, () => api("PUT", `${ROOM}drawing/`, { body: { drawing } }));
}

/** Who stays of those who have no invitation. @returns {Promise<number[] | null>} Null if the owner thinks again */
async function askWhoStays() {
  const uninvited = (await loadMembers(Infinity)).members.filter(({ invited, removed }) => !invited && !removed);
  if (!uninvited.length) return [];
  // A crowd's list does not tell who is here.
  const isCrowd = headcount.value > people.value.size;
  const here = uninvited.filter(({ id }) => people.value.has(id));
  const isMixed = !isCrowd && here.length > 0 && here.length < uninvited.length;
  const away = isMixed
    ? ` Of them, ${listed(here.map(({ name }) => name))} ${here.length > 1 ? "are" : "is"} here now.`
    : "";
  const text = `${listed(uninvited.map(({ name }) => name))} came by the room’s address, which will let nobody in.${away}`;
  const [all, present, none] = [isMixed ? "Let all stay" : "Let them stay", "Only those here", "Send them out"];
  const choice = await ask("Do they stay?", text, isMixed ? [all, present, none] : [all, none]);
  if (!choice) return null;
  if (choice === none) return [];
  // Others may have come while the question was open.
  return [...people.value.keys(), ...(choice === all ? uninvited.map(({ id }) => id) : [])];
}

/** @param {Room["visibility"] | "locked"} entry Who can get in */
export async function setEntry(entry) {
  if (entry === "locked") return changeRoom({ locked: true });
  const changes = { visibility: entry, locked: false };
  if (entry !== "private" || room.value?.visibility === "private") return changeRoom(changes);
  const stay = await askWhoStays();
  if (stay) await changeRoom(changes, () => api("PATCH", ROOM, { body: { ...changes, stay } }));
}

export async function deleteRoom() {
  const text = "Its board, history, snapshots and chat go for good, and everyone in it is sent out.";
  if (!(await ask("Delete this room?", text, ["Delete the room"]))) return;
  await api("DELETE", ROOM);
  location.replace("/");
}
