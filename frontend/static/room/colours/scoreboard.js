/** Who has how much of the board. Pressing a name picks that person's cells out. */

/** @import { Score } from "./scores.js" */
import { NOBODY } from "../../life/engine/rules.js";
import { html, Icon } from "../../shared/ui.js";
import { isMe } from "../presence/people.js";
import { colouredRule } from "../replica/client.js";
import { can, play } from "../session/state.js";
import { grouped, isCompact, keepFocus } from "../ui/controls.js";
import { panel, togglePanel } from "../ui/slots.js";
import { Badge } from "./badge.js";
import { colourOfState, ownState, spotlight } from "./owners.js";
import { leaders, nameOfState, nobodys, scores } from "./scores.js";

export const shownLeaders = () => leaders(isCompact.value ? 3 : 6);

/** A share that is not nothing never reads as 0%. @param {number} share */
function percent(share) {
  return share && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;
}

/** @param {{score: Score}} props */
function Row({ score: { id, state, population, share } }) {
  const toggle = () => {
    spotlight.value = spotlight.value === state ? 0 : state;
  };
  return html`
    <li>
      <button type="button" class="button quiet score" title="Pick out these cells" aria-pressed=${spotlight.value === state}
        onMouseDown=${keepFocus} onClick=${toggle}>
        <${Badge} state=${state} /><bdi>${isMe(id) ? "You" : nameOfState(state)}</bdi>
        <span class="cells">${grouped(population)}</span><b>${percent(share)}</b>
      </button>
    </li>`;
}

/** @param {{rows: Score[]}} props */
function Rows({ rows }) {
  return html`<ol class="scores">${rows.map((score) => html`<${Row} key=${score.state} score=${score} />`)}</ol>`;
}

const withNobodys = (/** @type {Score[]} */ rows) =>
  nobodys.value.population || spotlight.value === NOBODY ? [...rows, nobodys.value] : rows;

/** In the order of the states, so that nothing jumps when the lead changes. */
function ShareBar() {
  const parts = withNobodys(scores.value.toSorted((first, second) => first.state - second.state));
  return html`
    <div class="share-bar" aria-hidden="true">
      ${parts.map(({ state, share }) => share > 0 && html`<span key=${state} style=${{ flexGrow: share, background: colourOfState(state) }} />`)}
    </div>`;
}

/** What someone who has no colour yet should know. */
function Invitation() {
  if (!can("draw") || scores.value.some(({ id }) => isMe(id))) return null;
  const words =
    ownState.value === NOBODY ? "All colours are taken, so you draw as nobody." : "Draw to take this colour.";
  return html`<p class="hint"><${Badge} state=${ownState.value} />${words}</p>`;
}

const scoresPanel = {
  title: "Scores",
  View: () => html`
    <p class="hint">A newborn takes the colour of more than half of its live neighbours. Press a name to pick out those cells.</p>
    <${Rows} rows=${withNobodys(scores.value)} />`,
};

export function Scoreboard() {
  if (!colouredRule.value || play.value?.kind === "match") return null;
  const first = shownLeaders();
  // Whoever is picked out stays in view, so that the press can be taken back.
  const lit = scores.value.filter((score) => score.state === spotlight.value && !first.includes(score));
  const rows = isCompact.value && spotlight.value !== NOBODY ? [...first, ...lit] : withNobodys([...first, ...lit]);
  return html`
    <section class="panel scoreboard" aria-label="Scoreboard">
      <${ShareBar} />
      <div class="leaders">
        <${Rows} rows=${rows} />
        ${
          withNobodys(scores.value).length > rows.length &&
          html`
          <button type="button" class="button quiet" aria-label="All scores" aria-pressed=${panel.value === scoresPanel}
            onMouseDown=${keepFocus} onClick=${() => togglePanel(scoresPanel)}>
            <${Icon} name="list" />${!isCompact.value && `All ${scores.value.length}`}
          </button>`
        }
      </div>
      <${Invitation} />
    </section>`;
}
