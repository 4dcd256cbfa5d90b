/** The owner's say over who gets in, and what editors may do. */

import { attempt } from "../../../shared/toasts.js";
/** @import { Power, Role, Room } from "../../session/protocol.js" */
import { html, Icon } from "../../../shared/ui.js";
import { room } from "../../session/state.js";
import { changeRoom, deleteRoom } from "../managing.js";
import { Choice } from "./parts.js";

const VISIBILITIES = { public: "Public", unlisted: "Unlisted", private: "Private" };
const MEANINGS = {
  public: "Anyone can find it on the front page, and come in.",
  unlisted: "Anyone who has its address can come in.",
  private: "The address lets nobody in. It takes an edit link, a view link, or a role from you.",
};
/** @type {[Power, string][]} */
const RESERVABLE = [
  ["run", "Play, pause, step and set the speed"],
  ["clear", "Clear the board"],
  ["randomize", "Randomize"],
  ["rewind", "Go back in time"],
  ["settings", "Change the rule, size and edges"],
];

/** @param {Partial<Room>} changes */
const change = (changes) => attempt(() => changeRoom(changes));

/** @param {string} label @param {boolean} checked @param {() => unknown} toggle */
function check(label, checked, toggle) {
  return html`<label class="check"><input type="checkbox" checked=${checked} onChange=${toggle} />${label}</label>`;
}

export function Access() {
  if (!room.value) return null;
  const { visibility, default_role, reserved, locked } = room.value;
  /** @param {Power} power */
  const toggled = (power) =>
    reserved.includes(power) ? reserved.filter((kept) => kept !== power) : [...reserved, power];
  return html`
    <div class="stack access">
      <div class="field">
        <${Choice} legend="This room is" options=${VISIBILITIES} value=${visibility}
          onChoose=${(/** @type {Room["visibility"]} */ chosen) => change({ visibility: chosen })} />
        <p class="hint">${MEANINGS[visibility]}</p>
      </div>
      ${
        visibility !== "private" &&
        html`<${Choice} legend="Those who come by its address" options=${{ editor: "Can draw", viewer: "View only" }}
          value=${default_role} onChoose=${(/** @type {Role} */ role) => change({ default_role: role })} />`
      }
      ${check("Lock the room: nobody new can join", locked, () => change({ locked: !locked }))}
      <fieldset>
        <legend>Only you may</legend>
        ${RESERVABLE.map(([power, label]) => check(label, reserved.includes(power), () => change({ reserved: toggled(power) })))}
      </fieldset>
      <button type="button" class="button danger" onClick=${() => attempt(deleteRoom)}><${Icon} name="trash-2" />Delete the room</button>
    </div>`;
}
