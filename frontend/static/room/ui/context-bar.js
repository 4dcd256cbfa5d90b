/** The buttons for what is in hand: a stamp, a selection or a draft. */

import { computed } from "@preact/signals";
import { html, Icon } from "../../shared/ui.js";
import { nudge } from "../actions/tools.js";
import { draft, selection, stamp } from "../editing/state.js";
import { bitmap, cellsWithin, generation, population } from "../replica/client.js";
import { can, isRunning } from "../session/state.js";
import { ActionButton, ActionGroup, grouped, isCompact, keepFocus } from "./controls.js";

/** @type {[string, number, number][]} */
const DIRECTIONS = [
  ["left", -1, 0],
  ["up", 0, -1],
  ["down", 0, 1],
  ["right", 1, 0],
];

const isBlank = computed(() => Boolean(bitmap.value) && !population.value && !generation.value && !isRunning.value);
const selectedText = computed(() => {
  const box = selection.value;
  const count = box ? cellsWithin(box)?.cells.length : undefined;
  return (
    box && `${grouped(box.width)} × ${grouped(box.height)}${count === undefined ? "" : `, ${grouped(count)} alive`}`
  );
});

export function ContextBar() {
  const [name, View] = stamp.value
    ? ["Stamp", StampBar]
    : selection.value
      ? ["Selection", SelectionBar]
      : draft.value
        ? ["Draft", DraftBar]
        : [];
  if (View) return html`<div class="bar panel context" role="group" aria-label=${name}><${View} /></div>`;
  return isBlank.value && can("draw") && html`<${Welcome} />`;
}

function Welcome() {
  return html`
    <div class="bar panel context welcome">
      <span>Draw some cells and press play, or</span>
      <div class="group">
        <${ActionButton} id="patterns" text="Pick a pattern" kind="" />
        <${ActionButton} id="randomize" text="Start at random" kind="" />
      </div>
    </div>`;
}

function StampBar() {
  const { name, advanced, mode } = stamp.value ?? {};
  return html`
    <span class="what">${name}${advanced ? ` +${advanced}` : ""}</span>
    <${ActionGroup} ids=${["turn-left", "turn-right", "mirror-across", "mirror-down", "advance"]} />
    <div class="group"><${ActionButton} id="mode" text=${isCompact.value ? mode : `Mode: ${mode}`} /></div>
    <${Arrows} />
    <div class="group"><${ActionButton} id="place" text=${isCompact.value ? "" : "Place"} kind="primary" /><${ActionButton} id="cancel" /></div>`;
}

function SelectionBar() {
  return html`
    <span class="what">${selectedText}</span>
    <div class="group"><${ActionButton} id="identify" text="Identify" /><${ActionButton} id="find" text=${isCompact.value ? "" : "Find"} /><${ActionButton} id="share" icon="download" label="Export" /></div>
    <${ActionGroup} ids=${["lift", "turn-left", "turn-right", "mirror-across", "mirror-down"]} />
    <${ActionGroup} ids=${["copy", "cut", "paste", "delete", "isolate", "fill", "cancel"]} />`;
}

function DraftBar() {
  const count = draft.value?.length ?? 0;
  return html`
    <span class="what">${count ? `Draft of ${grouped(count)} cell${count > 1 ? "s" : ""}` : "Mark cells, then place them"}</span>
    <div class="group"><${ActionButton} id="place-draft" text="Place" kind="primary" /><${ActionButton} id="cancel" /></div>`;
}

/** For those with no arrow keys. */
function Arrows() {
  return (
    isCompact.value &&
    html`
    <div class="group">
      ${DIRECTIONS.map(
        ([name, dx, dy]) => html`
        <button type="button" class="button quiet square" aria-label="Nudge ${name}" onMouseDown=${keepFocus}
          onClick=${() => nudge(dx, dy)}><${Icon} name="arrow-${name}" /></button>`,
      )}
    </div>`
  );
}
