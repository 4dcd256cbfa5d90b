/** Colours and the budget, in Settings. */

import { submitting, useWork, WorkError } from "../../shared/forms.js";
/** @import { Configuration } from "../session/protocol.js" */
import { html } from "../../shared/ui.js";
import { configure } from "../editing/configuring.js";
import { colouredRule, rule } from "../replica/client.js";
import { can, edges } from "../session/state.js";
import { budget } from "./budget.js";

const USUAL_BUDGET = { cells: 100, seconds: 60 };

/** It moves only when the room has changed. @param {{label: string, isOn: boolean, disabled?: boolean, change: Configuration}} props */
function Switch({ label, isOn, disabled, change }) {
  const work = useWork();
  /** @param {Event} event */
  function toggle(event) {
    event.preventDefault();
    work.run(() => configure(change));
  }
  return html`
    <label class="check"><input type="checkbox" role="switch" checked=${isOn} disabled=${disabled} onClick=${toggle} />${label}</label>
    <${WorkError} work=${work} />`;
}

export function ColoursSwitch() {
  if (!can("settings")) return null;
  const [isOn, isPossible] = [Boolean(colouredRule.value), Boolean(edges.value) && rule.value.states === 2];
  return html`
    <${Switch} label="Colours: cells belong to whoever drew them" isOn=${isOn} disabled=${!isPossible} change=${{ colours: !isOn }} />
    ${!isPossible && html`<p class="hint">Colours need a finite board and a rule of two states.</p>`}`;
}

export function BudgetSettings() {
  const [work, terms] = [useWork(), budget.value];
  if (!can("manage") || !can("settings") || !(colouredRule.value || terms)) return null;
  const apply = (/** @type {Record<string, string>} */ { cells, seconds }) =>
    work.run(() => configure({ budget: { cells: Number(cells), seconds: Number(seconds) } }));
  return html`
    <${Switch} label="Budget: so many cells a person" isOn=${Boolean(terms)} change=${{ budget: terms ? null : USUAL_BUDGET }} />
    ${
      terms &&
      html`
      <form class="stack" key="${terms.cells} ${terms.seconds}" onSubmit=${submitting(apply)}>
        <div class="fields">
          <label class="field">Cells<input type="number" name="cells" required min="1" max="1000000" defaultValue=${terms.cells} /></label>
          <label class="field">Seconds to refill<input type="number" name="seconds" required min="1" max="86400" defaultValue=${terms.seconds} /></label>
        </div>
        <p class="hint">It holds for you too. Meanwhile only you can clear, randomize, rewind or change settings.</p>
        <${WorkError} work=${work} />
        <button class="button">Set the budget</button>
      </form>`
    }`;
}
