/** Pieces in the page's text, as the board draws them. */

import { html } from "../../shared/ui.js";
import { STATES } from "./moves.js";
import { me, position } from "./state.js";

/** @param {{state: number, fate?: string}} props */
export function Piece({ state, fate }) {
  const shape = state === STATES[0] ? "square" : "disc";
  return html`<span class="piece ${shape}" data-fate=${fate} style=${{ color: position.value?.rule.colours[state] }}
    role="img" aria-label=${shape} />`;
}

export function Legend() {
  const state = me.value?.state ?? STATES[0];
  return html`
    <ul class="match-legend" aria-label="In the next generation">
      ${["lives", "dies", "is born"].map((fate) => html`<li><${Piece} state=${state} fate=${fate} />${fate}</li>`)}
    </ul>`;
}
