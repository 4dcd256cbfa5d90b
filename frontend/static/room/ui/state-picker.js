/** The palette of a rule's states. A two-state rule has none. */

import { html, Icon } from "../../shared/ui.js";
import { chooseState } from "../actions/states.js";
import { isHistoryOn } from "../editing/configuring.js";
import { drawingState, selection, stamp, tool } from "../editing/state.js";
import { rule } from "../replica/client.js";
import { can } from "../session/state.js";
import { ActionButton, isCompact, keepFocus } from "./controls.js";
import { dialog, openDialog } from "./slots.js";

/** How many states fit in the bar, and how many with all their names. */
const [COMPACT, ROOMY] = [
  { most: 4, mostNamed: 2 },
  { most: 9, mostNamed: 4 },
];

/** Those that can be drawn in. */
const states = () => Array.from({ length: rule.value.states - 1 }, (_, index) => index + 1);

/** @param {{state: number, named: boolean}} props */
function StateButton({ state, named }) {
  const { names, colours } = rule.value;
  function choose() {
    chooseState(state);
    dialog.value = null;
  }
  return html`
    <button type="button" class="button quiet state" aria-label="${state}: ${names[state]}" title=${names[state]}
      aria-pressed=${state === drawingState.value && !tool.value.ink} onMouseDown=${keepFocus} onClick=${choose}>
      <span class="swatch" style=${{ backgroundColor: colours[state] ?? "var(--cell)" }} />
      <span class="number">${state}</span>${named && html`<bdi>${names[state]}</bdi>`}
    </button>`;
}

const allStates = {
  title: "States",
  wide: true,
  View: () =>
    html`<div class="all-states">${states().map((state) => html`<${StateButton} state=${state} named />`)}</div>`,
};

export function StatePicker() {
  if (rule.value.states <= 2 || !can("draw") || stamp.value || selection.value) return null;
  const [all, chosen] = [states(), drawingState.value];
  const hasMarker = isHistoryOn();
  const { most: places, mostNamed } = isCompact.value ? COMPACT : ROOMY;
  const most = places - Number(hasMarker);
  // The chosen state is always in the bar.
  const shown = chosen > most ? [...all.slice(0, most - 1), chosen] : all.slice(0, most);
  const areNamed = all.length <= mostNamed;
  return html`
    <div class="bar panel states" role="group" aria-label="State to draw in">
      ${hasMarker && html`<${ActionButton} id="marker" side="top" />`}
      ${shown.map((state) => html`<${StateButton} key=${state} state=${state} named=${areNamed || state === chosen} />`)}
      ${
        all.length > most &&
        html`<button type="button" class="button quiet square" aria-label="All ${all.length} states" data-tip="All states"
          onMouseDown=${keepFocus} onClick=${() => openDialog(allStates)}><${Icon} name="palette" /></button>`
      }
    </div>`;
}
