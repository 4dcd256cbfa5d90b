/** The top bar's avatars and chat button. */

import { html, Icon } from "../../../shared/ui.js";
import { ActionButton, grouped, isCompact, keepFocus } from "../../ui/controls.js";
import { panel, togglePanel } from "../../ui/slots.js";
import { unread } from "../chat.js";
import { headcount, people } from "../people.js";
import { Avatar } from "./parts.js";
import { peoplePanel } from "./people.js";

const MOST_AVATARS = 4;

export function PresenceButtons() {
  const count = Math.max(headcount.value, 1);
  const avatars = isCompact.value ? [] : [...people.value.values()].slice(0, MOST_AVATARS);
  return html`
    <button type="button" class="button quiet avatars" data-action="people" aria-label="People: ${grouped(count)} here"
      aria-pressed=${panel.value === peoplePanel} data-tip="People  ·  W" data-tip-side="bottom"
      onMouseDown=${keepFocus} onClick=${() => togglePanel(peoplePanel)}>
      ${avatars.length ? html`<span>${avatars.map((person) => html`<${Avatar} key=${person.id} person=${person} />`)}</span>` : html`<${Icon} name="users" />`}
      ${count > avatars.length && grouped(count)}
    </button>
    <span class="counted">
      <${ActionButton} id="chat" side="bottom" label=${unread.value ? `Chat: ${unread.value} unread` : undefined} />
      ${unread.value > 0 && html`<span class="unread" aria-hidden="true">${unread.value > 99 ? "99+" : unread.value}</span>`}
    </span>`;
}
