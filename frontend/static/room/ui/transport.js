/** The bar that runs the board, and the figures beside it. */

import { computed, useSignal } from "@preact/signals";
import { useId } from "preact/hooks";
import { html, Icon } from "../../shared/ui.js";
import { actions } from "../actions/registry.js";
import { camera } from "../board/view.js";
import { running, setSpeed, speed } from "../editing/running.js";
import { speedLabel, speeds, stopOf } from "../editing/speeds.js";
import { cursorCell } from "../editing/state.js";
import { generation, population } from "../replica/client.js";
import { can, isInfinite } from "../session/state.js";
import { ActionButton, ActionGroup, grouped, isCompact, keepFocus } from "./controls.js";

const IN_MENU = [
  "last-edit",
  "history",
  "randomize",
  "clear",
  "paste",
  "identify",
  "zoom-in",
  "zoom-out",
  "glow",
  "neighbours",
  "graph",
  "settings",
  "help",
];

/** @param {number} number */
function figure(number) {
  return number < (isCompact.value ? 1e9 : 1e13) ? grouped(number) : number.toExponential(4).replace("+", "");
}

/** @param {number} number */
function coordinate(number) {
  return Math.abs(number) < (isCompact.value ? 1e6 : 1e9) ? number : number.toExponential(1).replace("+", "");
}

// Signals in a template change their own text, so that nothing is rendered anew sixty times a second.
const generationText = computed(() => grouped(generation.value)); // in full, or it would seem to stand still
const populationText = computed(() => figure(population.value));
const placeText = computed(() =>
  (cursorCell() ?? [camera.value.x, camera.value.y].map(Math.floor)).map(coordinate).join(", "),
);
const zoomText = computed(() => {
  const { scale } = camera.value;
  const compact = (/** @type {number} */ number) => number.toLocaleString("en", { notation: "compact" });
  return scale >= 1 ? `${compact(scale)}:1` : `1:${compact(1 / scale)}`;
});

export function Transport() {
  const [icon, label] = running.value ? ["pause", "Pause"] : ["play", "Play"];
  const play = html`<${ActionButton} id="play" kind="primary" icon=${icon} label=${label} />`;
  if (isCompact.value) {
    return html`
      <div class="bar panel transport" role="group" aria-label="Run">
        <${ActionButton} id="undo" /><${ActionButton} id="redo" /><${ActionButton} id="step-back" />
        ${play}<${ActionButton} id="step" /><${ActionButton} id="fit" /><${Menu} />
      </div>`;
  }
  return html`
    <div class="bar panel transport" role="group" aria-label="Run">
      <${ActionGroup} ids=${["undo", "redo"]} />
      <div class="group">
        <${ActionButton} id="history" /><${ActionButton} id="last-edit" /><${ActionButton} id="step-back" />
        ${play}<${ActionButton} id="step" />
      </div>
      ${can("run") && html`<div class="group"><${SpeedControl} /></div>`}
      <div class="group"><${Figures} /></div>
    </div>`;
}

export function Figures() {
  return html`
    <dl class="figures">
      <div><dt>Generation</dt><dd id="generation">${generationText}</dd></div>
      <div><dt>Population</dt><dd id="population">${populationText}</dd></div>
      ${isCompact.value && html`<div><dt>Position</dt><dd id="place">${placeText}</dd></div>`}
    </dl>`;
}

export function ViewBar() {
  return html`
    <div class="view-bar">
      <div class="bar panel" role="group" aria-label="View">
        <${ActionGroup} side="left" ids=${["zoom-in", "zoom-out", "fit"]} />
        <${ActionGroup} side="left" ids=${["glow", "neighbours", "graph", "identify"]} />
      </div>
    </div>
    <p class="place"><span id="place">${placeText}</span> <span title="Pixels to cells">${zoomText}</span></p>`;
}

/** The room hears of a speed when the slider is let go. */
export function SpeedControl() {
  const stops = speeds(isInfinite.value);
  const held = useSignal(/** @type {number | null} */ (null));
  const shown = held.value === null ? speed.value : stops[held.value];
  /** @param {Event & {currentTarget: HTMLInputElement}} event */
  function slide({ type, currentTarget: { valueAsNumber } }) {
    held.value = type === "input" ? valueAsNumber : null;
    if (type === "change") setSpeed(stops[valueAsNumber]);
  }
  return html`
    <div class="speed" data-tip="Generations a second  ·  [ and ]">
      <input type="range" aria-label="Speed" min="0" max=${stops.length - 1} value=${stopOf(stops, shown)}
        aria-valuetext=${shown === "max" ? "As fast as it goes" : `${shown} generations a second`}
        onInput=${slide} onChange=${slide} />
      <span>${speedLabel(shown)}</span>
    </div>`;
}

/** What a small screen has no room for. */
function Menu() {
  const id = useId();
  /** @param {Event & {currentTarget: HTMLElement}} event */
  function close({ target, currentTarget }) {
    if (target instanceof Element && target.closest("button:not([data-action^=zoom])")) currentTarget.hidePopover();
  }
  return html`
    <button type="button" class="button quiet square" popovertarget=${id} aria-label="More" onMouseDown=${keepFocus}>
      <${Icon} name="ellipsis" />
    </button>
    <div id=${id} popover="auto" class="panel more" onClick=${close}>
      ${can("run") && html`<${SpeedControl} />`}
      ${IN_MENU.map((action) => html`<${ActionButton} id=${action} text=${actions.get(action)?.label} />`)}
    </div>`;
}
