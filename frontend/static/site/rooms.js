/** Rooms, seen from outside: making one, and lists of them. */
import { useEffect, useState } from "preact/hooks";
import { api, ensurePerson } from "../shared/api.js";
import { html, Icon } from "../shared/ui.js";

/**
 * @typedef {object} ListedRoom
 * @property {string} slug
 * @property {string} name
 * @property {string | null} thumbnail
 * @property {{name: string}} owner
 * @property {string} role
 * @property {string} topology
 * @property {number} width
 * @property {number} height
 * @property {number} generation
 * @property {number} viewers
 */

const REFRESH_MILLISECONDS = 15_000;
const FIRST_ROOMS = 4;

/** @param {object} settings as `POST rooms/` takes them @param {string} query for the room's page */
export async function openNewRoom(settings, query = "") {
  await ensurePerson();
  location.assign(`/r/${(await api("POST", "rooms/", { body: settings })).slug}${query}`);
}

/** @param {{room: ListedRoom}} props */
function RoomCard({ room }) {
  const size = room.topology === "infinite" ? "Infinite" : `${room.width} × ${room.height}`;
  return html`<li>
    <a class="card" href="/r/${room.slug}">
      <span class="picture">${room.thumbnail && html`<img src=${room.thumbnail} alt="" loading="lazy" />`}</span>
      <span class="caption">
        <strong>${room.name}</strong>
        <span>${size} · generation ${room.generation.toLocaleString()}</span>
        <span class="byline">${room.role === "owner" ? "Yours" : room.owner.name}</span>
      </span>
      ${room.viewers > 0 && html`<span class="badge live"><${Icon} name="users" />${room.viewers} here</span>`}
    </a>
  </li>`;
}

/**
 * A list of rooms that keeps itself fresh. Without rooms it shows `whenEmpty`, or nothing at all.
 * @param {{title: string, mine?: boolean, whenEmpty?: string}} props
 */
export function Rooms({ title, mine, whenEmpty }) {
  const [page, setPage] = useState(/** @type {{results: ListedRoom[], next: string | null} | null} */ (null));
  const [count, setCount] = useState(FIRST_ROOMS);
  useEffect(() => {
    // After a failure the list stays as it was until the next try.
    const load = () => api("GET", "rooms/", { query: { mine, page_size: count } }).then(setPage, () => {});
    load();
    const timer = setInterval(() => document.hidden || load(), REFRESH_MILLISECONDS);
    return () => clearInterval(timer);
  }, [count]);

  if (!page || !(page.results.length || whenEmpty)) return null;
  const hasMore = page.next && page.results.length === count;
  return html`<section aria-label=${title}>
    <header class="heading">
      <div><h2>${title}</h2>${!page.results.length && html`<p>${whenEmpty}</p>`}</div>
      ${hasMore && html`<button class="button" onClick=${() => setCount(count * 4)}>Show more</button>`}
    </header>
    <ul class="cards">${page.results.map((room) => html`<${RoomCard} key=${room.slug} room=${room} />`)}</ul>
  </section>`;
}
