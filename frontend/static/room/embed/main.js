/** A room's board alone, for other sites to frame. */

import "../board/position.js";
import "../board/viewport.js";
import "../colours/marks.js";
import { computed, effect } from "@preact/signals";
import { render } from "preact";
import { watchGestures } from "../../life/view/gestures.js";
import { html } from "../../shared/ui.js";
import { find } from "../../site/dom.js";
import { Counters, IconButton } from "../../site/player-controls.js";
import { canvas, stage } from "../board/view.js";
import { generation, population } from "../replica/client.js";
import { connect } from "../session/connection.js";
import { closeReason, isRunning, status } from "../session/state.js";
import { isFollowing } from "./framing.js";

const ZOOM_STEP = 1.5;
const WAITING = {
  connecting: "Connecting…",
  reconnecting: "Reconnecting…",
  stalled: "Reconnecting…",
  full: "Server full",
  refused: "",
};
const NO_STROKE = { move() {}, finish() {}, cancel() {} };

const frame = computed(() => ({ generation: generation.value, population: population.value }));

function takeHold() {
  isFollowing.value = false;
}

function letGo() {
  takeHold(); // so that it frames the pattern anew even if it was following
  isFollowing.value = true;
}

/** @param {number} factor */
function zoom(factor) {
  takeHold();
  stage.moveTo(stage.camera.zoomed(factor));
}

function Controls() {
  const words = status.value === "live" ? (isRunning.value ? "Live" : "Paused") : WAITING[status.value];
  return html`
    <div class="about"><p role="status">${words}</p><${Counters} player=${{ frame }} /></div>
    <${IconButton} icon="zoom-out" label="Zoom out" onClick=${() => zoom(1 / ZOOM_STEP)} />
    <${IconButton} icon="zoom-in" label="Zoom in" onClick=${() => zoom(ZOOM_STEP)} />
    <${IconButton} icon="maximize" label="Fit" onClick=${letGo} />`;
}

// A swipe or a bare wheel scrolls the page around the embed, until the person has taken hold of the board.
watchGestures(stage, {
  navigate: takeHold,
  press: (_, event) => (isFollowing.value && event.pointerType === "touch" ? NO_STROKE : null),
  takesWheel: (event) => event.ctrlKey || !isFollowing.value,
});

effect(() => {
  canvas.style.touchAction = isFollowing.value ? "pan-y" : "none";
});

effect(() => {
  if (!closeReason.value) return;
  const page = find(".embed", HTMLElement);
  page.replaceChildren();
  page.classList.add("missing");
  render(html`<h1>This room cannot be shown</h1><p class="muted" role="alert">${closeReason.value.detail}</p>`, page);
});

render(html`<${Controls} />`, find(".transport", HTMLElement));
connect();
