/** The room's rule and grid, in Settings. */

/** @import { BoardState, Configuration, Topology } from "../../session/protocol.js" */
import { untracked, useSignal } from "@preact/signals";
import { submitting, useWork, WorkError } from "../../../shared/forms.js";
import { missingTable, TableField } from "../../../shared/rule-files.js";
import { html, Icon } from "../../../shared/ui.js";
import { configure, isHistoryOn, otherSideOfHistory, toggleHistory } from "../../editing/configuring.js";
import { boardSizeFor, LARGEST_SIDE } from "../../exchange/reading.js";
import { colouredRule, patternBounds } from "../../replica/client.js";
import { can, space } from "../../session/state.js";
import { rulePicker } from "../dialogs/rules.js";
import { openDialog } from "../slots.js";

/** @typedef {Event & {currentTarget: HTMLInputElement}} Change */

/** @type {Record<Topology, string>} */
const EDGES = {
  torus: "Wrap around (a torus)",
  bounded: "Dead edges",
  infinite: "None (an infinite plane)",
  klein: "Wrap, one pair twisted (a Klein bottle)",
  "cross-surface": "Wrap, both twisted (a cross-surface)",
  sphere: "Each joined to the next (a sphere)",
};

export function HistorySwitch() {
  const work = useWork();
  if (!otherSideOfHistory() || colouredRule.value || !can("settings")) return null;
  /** It moves only when the rule has changed. @param {Event} event */
  function toggle(event) {
    event.preventDefault();
    work.run(toggleHistory);
  }
  return html`
    <label class="check">
      <input type="checkbox" role="switch" checked=${isHistoryOn()} onClick=${toggle} />History: show where cells have been
    </label>
    <${WorkError} work=${work} />`;
}

/** @param {{state: BoardState}} props */
export function BoardForm({ state }) {
  const work = useWork();
  const topology = useSignal(state.topology);
  const rule = useSignal(state.rule);
  const missing = useSignal("");
  const namesGrid = rule.value.includes(":");

  /** @param {Configuration} configuration */
  async function send(configuration) {
    await configure(configuration).catch((error) => {
      missing.value = missingTable(error) ?? missing.value;
      throw error;
    });
  }
  /** A rule that is left alone is not sent, since a table's name would not be enough. @param {Record<string, string>} fields */
  function apply({ width, height }) {
    const [across, down] = [width, height].map((side) => Number(side) || undefined);
    const grid = namesGrid ? {} : { topology: topology.value, width: across, height: down };
    missing.value = "";
    work.run(() => send({ ...(rule.value.trim() !== state.rule && { rule: rule.value }), ...grid }));
  }
  const isChanged = useSignal(false);
  const noteChange = (/** @type {{target: Element}} */ { target }) => {
    isChanged.value = true;
    target.scrollIntoView({ block: "nearest" });
  };
  const setRule = (/** @type {Change} */ { currentTarget }) => {
    rule.value = currentTarget.value;
  };
  const setTopology = (/** @type {Change} */ { currentTarget }) => {
    topology.value = /** @type {Topology} */ (currentTarget.value);
  };
  const fitting = boardSizeFor(untracked(patternBounds) ?? { width: 0, height: 0 });
  /** @param {string} label @param {"width" | "height"} name */
  function side(label, name) {
    const isEndless = state[name] === 0 && topology.value === state.topology;
    return html`
      <label class="field">${label}
        <input type="number" name=${name} required=${!isEndless} min="3" max=${LARGEST_SIDE}
          placeholder=${isEndless ? "No end" : null} defaultValue=${isEndless ? "" : state[name] || fitting[name]} />
      </label>`;
  }
  const sides =
    topology.value === "sphere" ? [side("Side", "width")] : [side("Width", "width"), side("Height", "height")];
  const { suffix = "" } = space.value;
  return html`
    <form class=${isChanged.value ? "changed" : ""} onInput=${noteChange} onSubmit=${submitting(apply)}>
      <fieldset class="stack" disabled=${!can("settings")}>
        <div class="field">
          <label for="rule">Rule</label>
          <div class="joined">
            <input id="rule" class="mono" required spellcheck="false" autocapitalize="off" value=${rule.value} onInput=${setRule} />
            <button type="button" class="button" onClick=${() => openDialog(rulePicker)}><${Icon} name="sparkles" />Browse</button>
          </div>
        </div>
        ${missing.value && html`<${TableField} label="${missing.value}.rule" wanted=${missing.value} take=${(/** @type {string} */ text) => send({ rule: text })} run=${work.run} />`}
        ${
          namesGrid
            ? html`<p class="hint">What follows the colon gives the edges and the size.</p>`
            : html`
              <label class="field">Edges
                <select value=${topology.value} onChange=${setTopology}>
                  ${Object.entries(EDGES).map(([value, label]) => html`<option value=${value}>${label}</option>`)}
                </select>
              </label>
              ${topology.value !== "infinite" && html`<div class="fields">${sides}</div>`}
              ${/[*+-]/.test(suffix) && html`<p class="hint">The grid is now <span class="mono">${suffix}</span>. For another twist or shift, type its suffix after the rule.</p>`}`
        }
        <div class="stack apply">
          <${WorkError} work=${work} />
          ${can("settings") && html`<button class="button primary">Apply to the board</button>`}
        </div>
      </fieldset>
    </form>`;
}
