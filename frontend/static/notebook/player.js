/** Brings templates/notebook.html to life. It has no server, so its pattern runs in the page itself, and its controls are plain. */

/** @import { Setup } from "../life/engine/sandbox.js" */
import { serve } from "../life/playback.js";
import { Player } from "../life/player.js";

/** @param {Setup} setup @param {string} firstGeneration It may be past what a number holds */
export function mount(setup, firstGeneration) {
  const [canvas, form] = [document.getElementsByTagName("canvas")[0], document.forms[0]];
  const { port1, port2 } = new MessageChannel();
  serve(port1);
  const player = new Player(canvas, { ...setup, port: port2, interactive: true, follow: true });
  form.play.onclick = () => (player.running.value ? player.pause() : player.play());
  form.step.onclick = () => player.step();
  form.restart.onclick = () => player.reset(setup);
  form.fit.onclick = () => player.fit();
  form.speed.onchange = () => Object.assign(player, { speed: Number(form.speed.value) });
  player.running.subscribe((running) => Object.assign(form.play, { textContent: running ? "Pause" : "Play" }));
  player.frame.subscribe(({ generation, population, clipped }) => {
    const now = (BigInt(firstGeneration) + BigInt(generation)).toLocaleString();
    const note = clipped ? " · Cells have run off this player’s edge" : "";
    form.counters.value = `Generation ${now} · Cells ${population.toLocaleString()}${note}`;
  });
}
