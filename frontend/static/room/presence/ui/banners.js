/** What stands over the board: whom we follow, and the way to a copy. */

import { html, Icon } from "../../../shared/ui.js";
import { can, closeReason, you } from "../../session/state.js";
import { isCompact, keepFocus } from "../../ui/controls.js";
import { panel } from "../../ui/slots.js";
import { TakeCopy } from "../../ui/take-copy.js";
import { follow, isLeading, leader, leadersView, summoner, toggleSummons } from "../follow.js";
import { isAway, nameOf } from "../people.js";
import { tint } from "./parts.js";

const isWatching = () => Boolean(you.value) && !closeReason.value && !can("draw");

export function CopyBanner() {
  return isWatching() && !isCompact.value && html`<${TakeCopy} />`;
}

/** On a phone it lies under the thumb. */
export function CopyWithinReach() {
  return isWatching() && isCompact.value && !panel.value && html`<${TakeCopy} kind="primary within-reach" />`;
}

/** @param {number} id */
function followingWords(id) {
  const name = html`<bdi>${nameOf(id)}</bdi>`;
  if (leadersView.value) return html`Following ${name}`;
  return isAway(id) ? html`Waiting for ${name} to come back` : html`Waiting for ${name} to look around`;
}

export function FollowBanner() {
  const id = leader.value ?? summoner.value;
  if (id === null || closeReason.value) return null;
  const [words, label, act] = isLeading.value
    ? ["Everyone is asked to follow you", "Stop", toggleSummons]
    : leader.value === null
      ? [html`<bdi>${nameOf(id)}</bdi> is presenting`, "Follow", () => follow(id)]
      : [followingWords(id), "Stop", () => follow(null)];
  return html`
    <div class="panel following tinted" style=${tint(id)}>
      <${Icon} name="presentation" /><span>${words}</span>
      <button type="button" class="button quiet" onMouseDown=${keepFocus} onClick=${act}>${label}</button>
    </div>`;
}
