/** @import { Signal } from "@preact/signals" */
/** @import { BoardState, Configuration, Topology } from "../../session/protocol.js" */
import { untracked, useSignal } from "@preact/signals";
import { api } from "../../../shared/api.js";
import { setTheme, THEMES, theme } from "../../../shared/theme.js";
import { toast } from "../../../shared/toasts.js";
import { html } from "../../../shared/ui.js";
import { boardSizeFor, LARGEST_SIDE } from "../../exchange/reading.js";
import { preferences } from "../../preferences.js";
import { patternBounds } from "../../replica/client.js";
import { outbox } from "../../session/connection.js";
import { board, can, room, slug } from "../../session/state.js";
import { submitting, useWork, WorkError } from "../controls.js";
import { SpeedControl } from "../transport.js";

const RULES = {
  Life: "B3/S23",
  HighLife: "B36/S23",
  "Day & Night": "B3678/S34678",
  Seeds: "B2/S",
  Maze: "B3/S12345",
  Coral: "B3/S45678",
  Diamoeba: "B35678/S5678",
  Morley: "B368/S245",
  Replicator: "B1357/S1357",
  "Life without Death": "B3/S012345678",
  "Just Friends": "B2-a/S12",
  tlife: "B3/S2-i34q",
  "Brian's Brain": "/2/3",
  "Star Wars": "345/2/4",
};
const EDGES = { torus: "Wrap around (a torus)", bounded: "Dead edges", infinite: "None (an infinite plane)" };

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
        <${Check} label="Colour cells by age" preference=${preferences.age} />
        <${Check} label="Neighbour counts, births and deaths" preference=${preferences.neighbours} />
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

/** @param {{state: BoardState}} props */
function BoardForm({ state }) {
  const work = useWork();
  const topology = useSignal(state.topology);
  const rule = useSignal(state.rule);
  /** @param {Record<string, string>} fields */
  const apply = ({ width, height }) =>
    work.run(async () => {
      /** @type {Configuration} */
      const size = width ? { width: Number(width), height: Number(height) } : {};
      const answer = await outbox.post({ type: "configure", rule: rule.value, topology: topology.value, ...size });
      if (answer.type === "refused") throw new Error(answer.detail);
      for (const notice of answer.notices ?? []) toast(notice);
    });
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
  const side = (/** @type {string} */ label, /** @type {"width" | "height"} */ name) => html`
    <label class="field">${label}
      <input type="number" name=${name} required min="3" max=${LARGEST_SIDE} defaultValue=${state[name] ?? fitting[name]} />
    </label>`;
  return html`
    <form class=${isChanged.value ? "changed" : ""} onInput=${noteChange} onSubmit=${submitting(apply)}>
      <fieldset class="stack" disabled=${!can("settings")}>
        <div class="fields">
          <label class="field">Named rule
            <select value=${Object.values(RULES).includes(rule.value) ? rule.value : ""} onChange=${setRule}>
              ${Object.entries(RULES).map(([name, spelling]) => html`<option value=${spelling}>${name}</option>`)}
              <option value="">Another</option>
            </select>
          </label>
          <label class="field">Rule <input class="mono" required spellcheck="false" autocapitalize="off" value=${rule.value} onInput=${setRule} /></label>
        </div>
        <label class="field">Edges
          <select value=${topology.value} onChange=${setTopology}>
            ${Object.entries(EDGES).map(([value, label]) => html`<option value=${value}>${label}</option>`)}
          </select>
        </label>
        ${topology.value !== "infinite" && html`<div class="fields">${side("Width", "width")}${side("Height", "height")}</div>`}
        <div class="stack apply">
          <${WorkError} work=${work} />
          ${can("settings") && html`<button class="button primary">Apply to the board</button>`}
        </div>
      </fieldset>
    </form>`;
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
      ${state && html`<${BoardForm} key=${[state.rule, state.topology, state.width, state.height].join()} state=${state} />`}
      ${can("manage") && html`<${RoomNameForm} />`}
    </section>`;
}

export const settingsPanel = { title: "Settings", View: Settings };
