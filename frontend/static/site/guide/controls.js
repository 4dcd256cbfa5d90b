/** A room's gestures and keys. */
/** @import { ComponentChildren } from "preact" */
import { html } from "../../shared/ui.js";

/** @typedef {[string, string][]} Rows */

/** @type {Rows} */
const MOUSE = [
  ["Click or drag", "Draw. A stroke that starts on a live cell erases"],
  ["Wheel", "Zoom in or out at the pointer"],
  ["Right-drag", "Pan. So does the middle button"],
  ["Paste or drop", "Stamp a pattern from text or a file"],
];

/** @type {Rows} */
const TOUCH = [
  ["One finger", "Draw"],
  ["Two fingers", "Pan, and pinch to zoom"],
];

/** @type {Rows} */
const KEYS = [
  ["Space", "Play or pause"],
  ["S", "Step one generation"],
  ["R", "Randomize the board"],
  ["C", "Clear the board"],
  ["P", "Pick a pattern to stamp"],
  ["B", "Select a box, to inspect or export it"],
  ["E", "Import, export and share"],
  ["G", "Phosphor glow"],
  ["? H", "This guide"],
  ["Esc", "Cancel a stamp or selection, or close a dialog"],
];

/** @param {{title: string, rows: Rows, keys?: boolean}} props */
function Table({ title, rows, keys }) {
  const term = (/** @type {string} */ words) => (keys ? words.split(" ").map((key) => html`<kbd>${key}</kbd>`) : words);
  return html`<section>
    <h3>${title}</h3>
    <dl>${rows.map(([how, what]) => html`<div><dt>${term(how)}</dt><dd>${what}</dd></div>`)}</dl>
  </section>`;
}

/** @param {{allKeys?: ComponentChildren}} props */
export const Controls = ({ allKeys }) => html`<div class="controls">
  <${Table} title="Keys" rows=${KEYS} keys />
  <${Table} title="Mouse" rows=${MOUSE} />
  <${Table} title="Touch" rows=${TOUCH} />
</div>${allKeys}`;
