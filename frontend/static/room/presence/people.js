/** Who is here. */

/** @import { Signal } from "@preact/signals" */
/** @import { Palette } from "../../life/view/palette.js" */
/** @import { Person } from "./types.js" */
import { batch, signal } from "@preact/signals";
import { toast } from "../../shared/toasts.js";
import { cellColourOf, hueOfColour } from "../colours/owners.js";
import { on } from "../session/connection.js";
import { Emitter } from "../session/emitter.js";
import { you } from "../session/state.js";

const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;
const [FIRST_HUE, HUES] = [200, 280]; // all but the greens, which belong to the cells

/** By id. A crowd's list is cut short. @type {Signal<Map<number, Person>>} */
export const people = signal(new Map());
export const headcount = signal(0);

/** Of everyone whom this page has seen. @type {Map<number, string>} */
const names = new Map();
const events = new Emitter();

/** @param {"joined" | "left"} change @param {(person: Person) => void} listener */
export function onPeople(change, listener) {
  return events.on(change, listener);
}

/** @param {number | null} id */
export function isMe(id) {
  return id === you.value?.id;
}

/** @param {number} id @param {string} [lastKnown] */
export function nameOf(id, lastKnown) {
  return people.value.get(id)?.name ?? names.get(id) ?? lastKnown ?? "Someone";
}

/** @param {number} id */
export function isAway(id) {
  return !people.value.has(id) && headcount.value === people.value.size;
}

/** That of their cells, if those have a colour. It is the same on every screen, and otherwise far apart for people who
 * signed up one after another. @param {number} id */
export function hueOf(id) {
  const own = cellColourOf(id);
  if (own) return hueOfColour(own);
  return Math.round(FIRST_HUE + HUES * ((id * GOLDEN_RATIO) % 1)) % 360;
}

/** For the canvas; the class `tinted` gives the same in CSS. @param {number} id @param {Palette} palette */
export function colourOf(id, palette) {
  return `oklch(${palette.colour("--person-tone")} ${hueOf(id)})`;
}

on("people", (/** @type {{count: number, people: Person[]}} */ { count, people: listed }) => {
  const [before, now] = [people.value, new Map(listed.map((person) => [person.id, person]))];
  const areBothWhole = before.size > 0 && before.size === headcount.value && now.size === count;
  for (const { id, name } of listed) names.set(id, name);
  batch(() => {
    people.value = now;
    headcount.value = count;
  });
  if (!areBothWhole) return;
  for (const person of now.values()) if (!before.has(person.id) && !isMe(person.id)) events.emit("joined", person);
  for (const person of before.values()) if (!now.has(person.id) && !isMe(person.id)) events.emit("left", person);
});

let previous = you.value;
you.subscribe((now) => {
  if (previous && now && previous.role !== now.role) {
    toast(now.role === "viewer" ? "The room is now view-only for you." : "You can draw now.", { topic: "role" });
  }
  if (previous && now && previous.muted !== now.muted) {
    toast(now.muted ? "The owner has muted you." : "You can chat again.", { topic: "muted" });
  }
  previous = now;
});
