/** The panel of chat and activity. */

/** @import { ComponentChildren } from "preact" */
/** @import { Entry } from "../activity.js" */
import { useLayoutEffect, useRef } from "preact/hooks";
import { submitting } from "../../../shared/forms.js";
import { attempt } from "../../../shared/toasts.js";
import { html, Icon } from "../../../shared/ui.js";
import { carefully, HARMLESS, SWEEPING } from "../../editing/history.js";
import { can } from "../../session/state.js";
import { Tabs } from "../../ui/controls.js";
import { activity } from "../activity.js";
import { failed, isReading, LONGEST_MESSAGE, messages, outgoing, sendMessage, unsent } from "../chat.js";
import { muteOrRemove } from "../managing.js";
import { isAway, people } from "../people.js";
import { lookAt } from "../pings.js";
import { Name } from "./parts.js";

const SAME_GROUP_MILLISECONDS = 5 * 60_000;
const NEAR_END_PIXELS = 40;

/** @type {Record<string, string>} */
const DESCRIPTIONS = {
  ...SWEEPING,
  erase: "erased an area",
  join: "came in",
  leave: "left",
  move: "moved a selection",
  paint: "drew",
  pause: "paused",
  ping: "pinged a place",
  play: "pressed play",
  randomize: "randomized",
  redo: "redid an edit",
  resign: "resigned",
  rewind: "went back in time",
  speed: "changed the speed",
  stamp: "placed a pattern",
  step: "stepped",
  take_back: "took back someone’s drawing",
  turn: "took a turn",
  undo: "undid an edit",
};

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const calendar = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

/** @param {{at: string | number}} props */
function When({ at }) {
  const date = new Date(at);
  const format = date.toDateString() === new Date().toDateString() ? clock : calendar;
  return html`<time datetime=${date.toISOString()}>${format.format(date)}</time>`;
}

/** Keeps its end in sight, unless the reader has scrolled back and `toEnd` has not changed.
 * @param {{label: string, toEnd?: unknown, children: ComponentChildren}} props */
function Log({ label, toEnd, children }) {
  const element = useRef(/** @type {HTMLElement | null} */ (null));
  const isAtEnd = useRef(true);
  useLayoutEffect(() => {
    isAtEnd.current = true;
  }, [toEnd]);
  useLayoutEffect(() => {
    // A crowd's chat would carry a button away from under the pointer.
    if (isAtEnd.current && !element.current?.querySelector("button:hover"))
      element.current?.scrollTo(0, element.current.scrollHeight);
  });
  /** @param {{currentTarget: HTMLElement}} event */
  function onScroll({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) {
    isAtEnd.current = scrollHeight - scrollTop - clientHeight < NEAR_END_PIXELS;
  }
  return html`<div class="log" role="log" aria-label=${label} tabindex="0" ref=${element} onScroll=${onScroll}>${children}</div>`;
}

/** @param {{text: string, state: string}} props */
function Unsent({ text, state }) {
  return html`<p class="unsent"><bdi>${text}</bdi> <span>${state}</span></p>`;
}

/** For the owner, where People has no row for the author. @param {{id: number, name: string, text: string}} props */
function Moderate({ id, name, text }) {
  if (!can("manage") || people.value.has(id) || isAway(id)) return null;
  return html`
    <button type="button" class="button quiet square" aria-label="Mute or remove ${name}"
      onClick=${() => attempt(() => muteOrRemove({ id, name }, text))}><${Icon} name="ellipsis" /></button>`;
}

function Messages() {
  const list = messages.value;
  return html`
    <${Log} label="Messages" toEnd=${outgoing.value}>
      ${!list.length && !outgoing.value.length && html`<p class="hint nothing">Nobody has said anything yet.</p>`}
      ${list.map(({ id, by, name, text, at }, index) => {
        const last = list[index - 1];
        const goesOn = last?.by === by && Date.parse(at) - Date.parse(last.at) < SAME_GROUP_MILLISECONDS;
        return html`
          <div key=${id} class="message">
            ${!goesOn && html`<p class="byline"><${Name} id=${by} lastKnown=${name} /><${When} at=${at} /><${Moderate} id=${by} name=${name} text=${text} /></p>`}
            <p class="message-text" dir="auto">${text}</p>
          </div>`;
      })}
      ${failed.value.map((text) => html`<${Unsent} text=${text} state="Not sent" />`)}
      ${outgoing.value.map((text) => html`<${Unsent} text=${text} state="Sending…" />`)}
    <//>`;
}

function Chat() {
  const field = useRef(/** @type {HTMLInputElement | null} */ (null));
  useLayoutEffect(() => {
    // A phone's keyboard would cover the messages, and someone who is moving along the tabs stays on them.
    const isOnTabs = document.activeElement?.matches("[role=tab]");
    // The panel moves the focus as it opens, so this waits for that.
    if (!isOnTabs && matchMedia("(pointer: fine)").matches) queueMicrotask(() => field.current?.focus());
    isReading.value = true;
    return () => {
      isReading.value = false;
    };
  }, []);
  /** @param {{currentTarget: HTMLInputElement}} event */
  function onInput({ currentTarget }) {
    unsent.value = currentTarget.value;
  }
  // A disabled field would lose the focus, and the rest of the sentence would go to the board.
  const isMuted = !can("chat");
  return html`
    <${Messages} />
    <form class="field" onSubmit=${submitting(sendMessage)}>
      ${isMuted && html`<p class="hint" role="status">The owner has muted you.</p>`}
      <div class="joined">
        <input ref=${field} aria-label="Message" placeholder="Say something" dir="auto" readonly=${isMuted} aria-disabled=${isMuted}
          maxlength=${LONGEST_MESSAGE} autocomplete="off" enterkeyhint="send" value=${unsent.value} onInput=${onInput} />
        <button class="button primary square" aria-label="Send" aria-disabled=${isMuted}><${Icon} name="send" /></button>
      </div>
    </form>`;
}

/** @param {{entry: Entry}} props */
function ActivityEntry({ entry: { by, name, action, times, at, place, before } }) {
  /** @param {string} icon @param {string} label @param {() => unknown} act */
  const button = (icon, label, act) => html`
    <button type="button" class="button quiet square" aria-label=${label} data-tip=${label} data-tip-side="left"
      onClick=${act}><${Icon} name=${icon} /></button>`;
  const canGoBack = before && can("rewind") && !HARMLESS.includes(action);
  return html`
    <div class="activity-entry">
      <p><${Name} id=${by} lastKnown=${name} /> ${DESCRIPTIONS[action] ?? action}${times > 1 && ` ×${times}`} <${When} at=${at} /></p>
      ${place && button("locate-fixed", "Show where", () => lookAt({ x: place[0], y: place[1] }))}
      ${canGoBack && button("history", "Go back to before this", () => carefully({ type: "rewind", ...before }))}
    </div>`;
}

function Activity() {
  return html`
    <${Log} label="Who did what">
      ${!activity.value.length && html`<p class="hint nothing">What people do from now on shows here.</p>`}
      ${activity.value.map((entry) => html`<${ActivityEntry} key=${entry.key} entry=${entry} />`)}
    <//>`;
}

export const chatPanel = { title: "Chat and activity", View: () => html`<${Tabs} tabs=${{ Chat, Activity }} />` };
