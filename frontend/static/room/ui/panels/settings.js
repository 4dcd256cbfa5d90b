/** @import { Signal } from "@preact/signals" */
import { api } from "../../../shared/api.js";
import { submitting, useWork, WorkError } from "../../../shared/forms.js";
import { setTheme, THEMES, theme } from "../../../shared/theme.js";
import { html } from "../../../shared/ui.js";
import { hasNeighbourCounts } from "../../board/neighbours.js";
import { BudgetSettings, ColoursSwitch } from "../../colours/settings.js";
import { preferences } from "../../preferences.js";
import { colouredRule } from "../../replica/client.js";
import { board, can, room, slug } from "../../session/state.js";
import { SpeedControl } from "../transport.js";
import { BoardForm, HistorySwitch } from "./board-settings.js";
import { Exploring } from "./exploring.js";

/** @typedef {Event & {currentTarget: HTMLInputElement}} Change */

/** @param {{label: string, preference: Signal<boolean>}} props */
function Check({ label, preference }) {
  const change = (/** @type {Change} */ { currentTarget }) => {
    preference.value = currentTarget.checked;
  };
  return html`<label class="check"><input type="checkbox" checked=${preference.value} onChange=${change} />${label}</label>`;
}

function Personal() {
  const percent = Math.round(preferences.density.value * 100);
  const changeDensity = (/** @type {Change} */ { currentTarget }) => {
    preferences.density.value = currentTarget.valueAsNumber / 100;
  };
  return html`
    <section class="stack">
      <h3>Just for you</h3>
      <label class="field">Theme
        <select value=${theme.value} onChange=${(/** @type {Change} */ event) => setTheme(event.currentTarget.value)}>
          ${Object.entries(THEMES).map(([name, label]) => html`<option value=${name}>${label}</option>`)}
        </select>
      </label>
      <div>
        <${Check} label="Phosphor glow and trails" preference=${preferences.glow} />
        <${Check} label="Grid lines" preference=${preferences.grid} />
        ${colouredRule.value ? html`<${Check} label="Marks that tell the colours apart" preference=${preferences.marks} />` : html`<${Check} label="Colour cells by age" preference=${preferences.age} />`}
        ${hasNeighbourCounts() && html`<${Check} label="Neighbour counts, births and deaths" preference=${preferences.neighbours} />`}
        <${Check} label="Population graph" preference=${preferences.graph} />
      </div>
      ${
        can("randomize") &&
        html`
        <label class="field">Density of random cells: ${percent}%
          <input type="range" min="5" max="95" step="5" value=${percent} onInput=${changeDensity} />
        </label>`
      }
    </section>`;
}

function RoomNameForm() {
  const work = useWork();
  const rename = (/** @type {Record<string, string>} */ body) =>
    work.run(() => api("PATCH", `rooms/${slug}/`, { body }));
  return html`
    <form class="field" onSubmit=${submitting(rename)}>
      <label for="room-name">Room name</label>
      <div class="joined">
        <input id="room-name" name="name" required maxlength="80" defaultValue=${room.value?.name} />
        <button class="button">Rename</button>
      </div>
      <${WorkError} work=${work} />
    </form>`;
}

function Settings() {
  const state = board.value;
  return html`
    <${Personal} />
    <section class="stack">
      <h3>For everyone here</h3>
      ${can("run") && html`<div class="field">Speed <${SpeedControl} /></div>`}
      <${HistorySwitch} />
      <${ColoursSwitch} />
      <${BudgetSettings} />
      ${state && html`<${BoardForm} key=${[state.rule, state.topology, state.width, state.height].join()} state=${state} />`}
      ${can("manage") && html`<${RoomNameForm} />`}
    </section>
    <${Exploring} />`;
}

export const settingsPanel = { title: "Settings", View: Settings };
