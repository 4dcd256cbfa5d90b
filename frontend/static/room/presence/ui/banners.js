/** What stands over the board: whom we follow, the way to a copy, and the question of our name. */

import { html, Icon } from "../../../shared/ui.js";
import { can, closeReason, you } from "../../session/state.js";
import { isCompact, keepFocus } from "../../ui/controls.js";
import { panel } from "../../ui/slots.js";
import { TakeCopy } from "../../ui/take-copy.js";
import { follow, isLeading, leader, summoner, toggleSummons } from "../follow.js";
import { isUnnamed, setUnnamed } from "../newcomer.js";
import { others } from "../others.js";
import { nameOf } from "../people.js";
import { NameForm, tint } from "./parts.js";

const isWatching = () => Boolean(you.value) && !closeReason.value && !can("draw");

export function CopyBanner() {
  return isWatching() && !isCompact.value && html`<${TakeCopy} />`;
}

/** On a phone it lies under the thumb. */
export function CopyWithinReach() {
  return isWatching() && isCompact.value && !panel.value && html`<${TakeCopy} kind="primary within-reach" />`;
}

export function FollowBanner() {
  const id = leader.value ?? summoner.value;
  if (id === null || closeReason.value) return null;
  const name = html`<bdi>${nameOf(id)}</bdi>`;
  const following = others.view.value.has(id) ? html`Following ${name}` : html`Waiting for ${name} to look around`;
  const [words, label, act] = isLeading.value
    ? ["Everyone is asked to follow you", "Stop", toggleSummons]
    : leader.value === null
      ? [html`${name} is presenting`, "Follow", () => follow(id)]
      : [following, "Stop", () => follow(null)];
  return html`
    <div class="panel following tinted" style=${tint(id)}>
      <${Icon} name="presentation" /><span>${words}</span>
      <button type="button" class="button quiet" onMouseDown=${keepFocus} onClick=${act}>${label}</button>
    </div>`;
}

export function NamePrompt() {
  if (!isUnnamed.value || !you.value || closeReason.value || panel.value) return null;
  return html`
    <div class="panel name-prompt">
      <p>You are here as <bdi>${you.value.name}</bdi>.</p>
      <button type="button" class="button quiet square" aria-label="Keep this name" onClick=${() => setUnnamed(false)}>
        <${Icon} name="x" />
      </button>
      <${NameForm} asksAfresh />
    </div>`;
}
