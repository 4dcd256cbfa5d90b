/** One person in the list, with what can be done about them. */

/** @import { Person } from "../types.js" */
import { useSignal } from "@preact/signals";
import { attempt } from "../../../shared/toasts.js";
import { html, Icon } from "../../../shared/ui.js";
import { can, hasDrawing } from "../../session/state.js";
import { follow, leader } from "../follow.js";
import { changeMember, letBackIn, remove, takeBack } from "../managing.js";
import { isMe, people } from "../people.js";
import { Avatar } from "./parts.js";

const ROLES = { owner: "Owner", editor: hasDrawing && "Can draw", viewer: "View only" };

/** @param {{icon: string, label: string, tip: string, act: () => unknown, [state: string]: unknown}} props */
function Switch({ icon, label, tip, act, ...state }) {
  return html`
    <button type="button" class="button quiet square" aria-label=${label} data-tip=${tip} data-tip-side="left" ...${state}
      onClick=${() => attempt(act)}><${Icon} name=${icon} /></button>`;
}

/** @param {{person: Person}} props */
function PersonActions({ person }) {
  /** @param {string} icon @param {string} label @param {() => unknown} act */
  const button = (icon, label, act, kind = "") =>
    html`<button type="button" class="button quiet ${kind}" onClick=${() => attempt(act)}><${Icon} name=${icon} />${label}</button>`;
  return html`
    <div class="person-actions">
      ${hasDrawing && button("undo-2", "Take back their drawing", () => takeBack(person))}
      ${button("volume-x", person.muted ? "Unmute" : "Mute", () => changeMember(person, { muted: !person.muted }))}
      ${
        person.can_enter === false
          ? button("user-plus", "Let back in", () => letBackIn(person))
          : button("user-x", "Remove", () => remove(person), "danger")
      }
    </div>`;
}

/** @param {{person: Person}} props */
export function PersonRow({ person }) {
  const { id, name, role, muted, bot, removed } = person;
  const isOpen = useSignal(false);
  const [isFollowed, draws] = [leader.value === id, role === "editor"];
  const canFollow = !isMe(id) && people.value.has(id) && !muted;
  const canManage = !isMe(id) && can("manage");
  const isOut = person.can_enter === false;
  const standing = removed ? "Removed" : isOut ? "Out: has no invitation" : ROLES[role];
  const facts = [isMe(id) && "You", standing, muted && "Muted"].filter(Boolean);
  const toggleOpen = () => {
    isOpen.value = !isOpen.value;
  };
  return html`
    <li>
      <div class="person-row">
        <${Avatar} person=${person} />
        <p><span><bdi>${name}</bdi>${bot && html`<span class="tag">bot</span>`}</span><span class="hint">${facts.join(" · ")}</span></p>
        ${
          canFollow &&
          html`<${Switch} icon="locate-fixed" label="Follow ${name}" tip="Follow their view" aria-pressed=${isFollowed}
            act=${() => follow(isFollowed ? null : id)} />`
        }
        ${
          canManage &&
          hasDrawing &&
          !isOut &&
          html`<${Switch} icon="pencil" label="Let ${name} draw" tip=${draws ? "Make view-only" : "Let them draw"} aria-pressed=${draws}
            act=${() => changeMember(person, { role: draws ? "viewer" : "editor" })} />`
        }
        ${canManage && html`<${Switch} icon="ellipsis" label="More for ${name}" tip="More" aria-expanded=${isOpen.value} act=${toggleOpen} />`}
      </div>
      ${canManage && isOpen.value && html`<${PersonActions} person=${person} />`}
    </li>`;
}
