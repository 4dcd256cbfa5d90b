/** Buttons for a Player. */
/** @import { Player } from "../life/player.js" */
import { html, Icon } from "../shared/ui.js";

const SPEEDS = [2, 5, 15, 60, 300];
const LARGEST_SIDE = 4096;
const MOST_CELLS = 500_000;

/** @param {{width: number, height: number, population: number}} pattern */
export const fitsPlayer = ({ width, height, population }) =>
  Math.max(width, height) <= LARGEST_SIDE && population <= MOST_CELLS;

/** @param {{icon: string, label: string, onClick: () => void, look?: string}} props */
export const IconButton = ({ icon, label, onClick, look = "quiet" }) => html`
  <button type="button" class="button square ${look}" aria-label=${label} data-tip=${label} onClick=${onClick}>
    <${Icon} name=${icon} />
  </button>
`;

/** @param {{player: Player, look?: string}} props */
export function PlayButton({ player, look = "primary" }) {
  const running = player.running.value;
  const [icon, label] = running ? ["pause", "Pause"] : ["play", "Play"];
  return IconButton({ icon, label, look, onClick: () => (running ? player.pause() : player.play()) });
}

/** @param {{player: {frame: {value: {generation: number, population: number}}}}} props */
export function Counters({ player }) {
  const { generation, population } = player.frame.value;
  return html`<p class="counters">
    <span>Generation <b class="generation">${generation.toLocaleString()}</b></span>
    <span>Cells <b class="population">${population.toLocaleString()}</b></span>
  </p>`;
}

/** @param {{player: Player}} props */
export function PlayerControls({ player }) {
  /** @param {{currentTarget: HTMLSelectElement}} event */
  const setSpeed = ({ currentTarget }) => {
    player.speed = Number(currentTarget.value);
  };
  return html`
    <${PlayButton} player=${player} />
    <${IconButton} icon="step-forward" label="Step" onClick=${() => player.step()} />
    <${IconButton} icon="rotate-ccw" label="Restart" onClick=${() => player.reset(player.setup)} />
    <select aria-label="Generations a second" value=${player.speed} onChange=${setSpeed}>
      ${SPEEDS.map((speed) => html`<option value=${speed}>${speed}/s</option>`)}
    </select>
    <${Counters} player=${player} />
    <${IconButton} icon="zoom-out" label="Zoom out" onClick=${() => player.zoom(1 / 1.5)} />
    <${IconButton} icon="zoom-in" label="Zoom in" onClick=${() => player.zoom(1.5)} />
    <${IconButton} icon="maximize" label="Fit" onClick=${() => player.fit()} />
  `;
}
