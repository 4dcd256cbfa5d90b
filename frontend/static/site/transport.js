/** Buttons for a Player. */
import { signal } from "@preact/signals";
import { Player } from "../life/player.js";
import { reducedMotion } from "../shared/theme.js";
import { html, Icon } from "../shared/ui.js";

const SPEEDS = [2, 5, 15, 60, 300];
const LARGEST_SIDE = 4096;
const MOST_CELLS = 500_000;

/** @param {{width: number, height: number, population: number}} pattern */
export const fitsPlayer = ({ width, height, population }) =>
  Math.max(width, height) <= LARGEST_SIDE && population <= MOST_CELLS;

/** A Player whose state can be watched. */
export class Playback {
  running = signal(false);
  frame = signal({ generation: 0, population: 0, clipped: false });

  /** @param {HTMLCanvasElement} canvas @param {ConstructorParameters<typeof Player>[1]} options */
  constructor(canvas, options) {
    this.player = new Player(canvas, {
      ...options,
      onFrame: (frame) => {
        this.frame.value = frame;
      },
    });
  }

  /** @param {boolean} running */
  run(running) {
    this.running.value = running;
    if (running) this.player.play();
    else this.player.pause();
  }

  /** Play unasked, except for someone who wants less motion. */
  autoplay() {
    this.run(!reducedMotion.matches);
  }

  step() {
    this.run(false);
    this.player.step();
  }
}

/** @param {{icon: string, label: string, onClick: () => void, look?: string}} props */
export const Tool = ({ icon, label, onClick, look = "quiet" }) => html`
  <button type="button" class="button square ${look}" aria-label=${label} data-tip=${label} onClick=${onClick}>
    <${Icon} name=${icon} />
  </button>
`;

/** @param {{playback: Playback, look?: string}} props */
export function PlayButton({ playback, look = "primary" }) {
  const running = playback.running.value;
  const [icon, label] = running ? ["pause", "Pause"] : ["play", "Play"];
  return Tool({ icon, label, look, onClick: () => playback.run(!running) });
}

/** @param {{playback: Playback}} props */
export function Counters({ playback }) {
  const { generation, population } = playback.frame.value;
  return html`<p class="counters">
    <span>Generation <b class="generation">${generation.toLocaleString()}</b></span>
    <span>Cells <b class="population">${population.toLocaleString()}</b></span>
  </p>`;
}

/** @param {{playback: Playback}} props */
export function Transport({ playback }) {
  const { player } = playback;
  /** @param {{currentTarget: HTMLSelectElement}} event */
  const setSpeed = ({ currentTarget }) => {
    player.speed = Number(currentTarget.value);
  };
  return html`
    <${PlayButton} playback=${playback} />
    <${Tool} icon="step-forward" label="Step" onClick=${() => playback.step()} />
    <${Tool} icon="rotate-ccw" label="Restart" onClick=${() => player.reset(player.setup)} />
    <select aria-label="Generations a second" value=${player.speed} onChange=${setSpeed}>
      ${SPEEDS.map((speed) => html`<option value=${speed}>${speed}/s</option>`)}
    </select>
    <${Counters} playback=${playback} />
    <${Tool} icon="zoom-out" label="Zoom out" onClick=${() => player.zoom(1 / 1.5)} />
    <${Tool} icon="zoom-in" label="Zoom in" onClick=${() => player.zoom(1.5)} />
    <${Tool} icon="maximize" label="Fit" onClick=${() => player.fit()} />
  `;
}
