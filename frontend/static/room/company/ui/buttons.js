/** The top bar's faces and chat button. */

import { html, Icon } from "../../../shared/ui.js";
import { ActionButton, grouped, isCompact, keepFocus } from "../../ui/controls.js";
import { panel, togglePanel } from "../../ui/slots.js";
import { unread } from "../chat.js";
import { headcount, people } from "../people.js";
import { Face } from "./parts.js";
import { peoplePanel } from "./people.js";

const MOST_FACES = 4;

export function CompanyButtons() {
  const count = Math.max(headcount.value, 1);
  const faces = isCompact.value ? [] : [...people.value.values()].slice(0, MOST_FACES);
  return html`
    <button type="button" class="button quiet faces" data-action="people" aria-label="People: ${grouped(count)} here"
      aria-pressed=${panel.value === peoplePanel} data-tip="People  ·  W" data-tip-side="bottom"
      onMouseDown=${keepFocus} onClick=${() => togglePanel(peoplePanel)}>
      ${faces.length ? html`<span>${faces.map((person) => html`<${Face} key=${person.id} person=${person} />`)}</span>` : html`<${Icon} name="users" />`}
      ${count > faces.length && grouped(count)}
    </button>
    <span class="counted">
      <${ActionButton} id="chat" side="bottom" label=${unread.value ? `Chat: ${unread.value} unread` : undefined} />
      ${unread.value > 0 && html`<span class="unread" aria-hidden="true">${unread.value > 99 ? "99+" : unread.value}</span>`}
    </span>`;
}
