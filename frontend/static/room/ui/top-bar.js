import { effect } from "@preact/signals";
import { html, Icon } from "../../shared/ui.js";
import { board, can, room, status, you } from "../session/state.js";
import { ActionButton, isCompact } from "./controls.js";
import { Slot } from "./slots.js";

const LOGO = new URL("../../favicon.svg", import.meta.url).pathname;
const STATUS = {
  connecting: "Connecting…",
  live: "Live",
  reconnecting: "Reconnecting…",
  stalled: "Waiting for the room…",
  full: "Waiting for a place…",
  refused: "Disconnected",
};

effect(() => {
  if (room.value) document.title = `${room.value.name} · Lifeserver`;
});

export function TopBar() {
  return html`
    <header class="top-bar">
      <div class="bar panel title">
        <a class="button quiet square" href="/" aria-label="Lifeserver's front page" data-tip="Front page" data-tip-side="right">
          <img src=${LOGO} alt="" width="26" height="26" />
        </a>
        <h1>${room.value?.name ?? "Room"}</h1>
        <span class="connection" data-status=${status} role="status"><span>${STATUS[status.value]}</span></span>
      </div>
      <div class="bar panel">
        <${Slot} name="topBar" />
        ${!isCompact.value && html`<${ActionButton} id="settings" side="bottom" /><${ActionButton} id="help" side="bottom" />`}
        <${ActionButton} id="share" kind="primary" text=${isCompact.value ? "" : "Share"} side="bottom" />
      </div>
    </header>`;
}

export function Banners() {
  const isAway = status.value === "reconnecting" || status.value === "stalled";
  const isWatching = you.value && status.value !== "refused" && !can("draw");
  return html`
    <div class="banners" role="status">
      ${isAway && html`<p class="notice warning"><${Icon} name="wifi-off" /> ${STATUS[status.value]} ${can("draw") && "Your edits are kept, and will be sent."}</p>`}
      ${status.value === "full" && html`<p class="notice warning"><${Icon} name="users" /> This server is full. Leave this page open, and it takes you in when there is a place.</p>`}
      ${board.value?.notice && html`<p class="notice warning"><${Icon} name="gauge" /> ${board.value.notice}</p>`}
      ${isWatching && html`<p class="badge"><${Icon} name="eye" /> View only</p>`}
      <${Slot} name="banners" />
    </div>`;
}
