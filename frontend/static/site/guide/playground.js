/** A small board of one's own, with a few things to start from. */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Player } from "../../life/player.js";
import { html } from "../../shared/ui.js";
import { Counters, IconButton, PlayButton } from "../player-controls.js";

const TORUS = { width: 36, height: 18 };
const STARTS = [
  { name: "Glider", rle: "bo$2bo$3o!", words: "A spaceship: every four generations it is back, one cell further on." },
  { name: "Blinker", rle: "3o!", words: "An oscillator: it repeats itself, here every two generations." },
  { name: "Beehive", rle: "b2o$o2bo$b2o!", words: "A still life: it never changes. Add one cell and see it go." },
  { name: "R-pentomino", rle: "b2o$2o$bo!", words: "A methuselah: five cells that take a long time to calm down." },
  { name: "Empty", rle: "", words: "Click a few cells that touch each other, then press play." },
];

export function Playground() {
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const [player, setPlayer] = useState(/** @type {Player | null} */ (null));
  const [start, setStart] = useState(STARTS[0]);

  useLayoutEffect(() => {
    if (!canvas.current) return;
    const made = new Player(canvas.current, {
      rle: start.rle,
      torus: TORUS,
      speed: 5,
      interactive: "toggle",
      cover: true,
    });
    made.autoplay();
    setPlayer(made);
    return () => made.destroy();
  }, []);

  /** @param {(typeof STARTS)[number]} chosen */
  function choose(chosen) {
    setStart(chosen);
    player?.reset({ rle: chosen.rle, torus: TORUS });
    if (chosen.rle) player?.autoplay();
    else player?.pause();
  }

  const choices = STARTS.map(
    (choice) => html`<button type="button" class="button" aria-pressed=${choice === start}
      onClick=${() => choose(choice)}>${choice.name}</button>`,
  );
  const controls =
    player &&
    html`
      <${PlayButton} player=${player} />
      <${IconButton} icon="step-forward" label="Step" onClick=${() => player.step()} />
      <${Counters} player=${player} />
    `;
  return html`<div class="playground">
    <div class="row">${choices}</div>
    <p role="status">${start.words}</p>
    <canvas ref=${canvas} role="img" aria-label="A small board. Click a cell to flip it." />
    <div class="row">${controls}</div>
  </div>`;
}
