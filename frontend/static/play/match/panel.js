/** What stands round the board: the players, the clock, what to do next, and the buttons for it. */

/** @import { Match, Move, Player } from "./types.js" */
import { useEffect, useLayoutEffect, useReducer, useRef } from "preact/hooks";
import { isMe } from "../../room/presence/people.js";
import { ActionButton, CopyField, isCompact } from "../../room/ui/controls.js";
import { TakeCopy } from "../../room/ui/take-copy.js";
import { attempt } from "../../shared/toasts.js";
import { html, Icon } from "../../shared/ui.js";
import { canJoin } from "./actions.js";
import { keepBoardIn, view } from "./board.js";
import { useLink } from "./dialogs.js";
import { count, MISSES, owed, ROUNDS, STATES } from "./moves.js";
import { Legend, Piece } from "./pieces.js";
import { goTo, place, reviewed } from "./review.js";
import { isMyTurn, isSent, match, me, nameOfPlayer, playerWith, tried } from "./state.js";

const HURRY_SECONDS = 10;
/** A phone's clock may be minutes out. */
const serverAhead = Number(document.querySelector("meta[name=server-time]")?.getAttribute("content")) - answeredAt();

function answeredAt() {
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  return (performance.timeOrigin + navigation.responseStart) / 1000;
}

/** @param {{player?: Player}} props */
const Name = ({ player }) => html`<bdi>${nameOfPlayer(player)}</bdi>`;

/** @param {{deadline: number, most: number}} props */
function Clock({ deadline, most }) {
  const [, redraw] = useReducer((/** @type {number} */ ticks) => ticks + 1, 0);
  useEffect(() => {
    const timer = setInterval(redraw, 250);
    return () => clearInterval(timer);
  }, []);
  const left = Math.max(0, Math.min(most, Math.ceil(deadline - serverAhead - Date.now() / 1000)));
  return html`
    <span class="match-clock ${left <= HURRY_SECONDS ? "hurry" : ""}" role="timer" aria-label="${left} seconds left">
      <${Icon} name="clock" />${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}
    </span>`;
}

/** @param {{match: Match, state: number}} props */
function Seat({ match, state }) {
  const player = match.players.find((seated) => seated.state === state);
  const { cells, next, turn } = /** @type {NonNullable<typeof view.value>} */ (view.value);
  const isToMove = (match.state === "playing" || reviewed.value) && STATES[turn % 2] === state;
  const hasNext = match.state !== "over" || reviewed.value;
  return html`
    <li class="panel match-seat" aria-current=${Boolean(isToMove)}>
      <${Piece} state=${state} />
      <span class="who">${player ? html`<${Name} player=${player} />${isMe(player.id) && html`<small>you</small>`}` : "Empty seat"}</span>
      <span class="cells">
        <strong>${count(cells, state)}</strong>${hasNext && html`<span title="In the next generation"> → ${count(next, state)}</span>`}
      </span>
      ${Boolean(player?.missed) && html`<span class="missed" title="Turns that the clock has passed">${player?.missed}/${MISSES} missed</span>`}
      ${isToMove && match.deadline && html`<${Clock} deadline=${match.deadline} most=${match.clock} />`}
    </li>`;
}

/** @param {Move} move */
function inWords({ kill, birth }) {
  return kill ? "killed a cell" : birth ? "gave up two cells for a new one" : "passed";
}

/** @param {Match} match A headline, and a sentence under it */
function ending({ winner, ending, players }) {
  if (winner === null)
    return ["A draw", ending === "rounds" ? `Both have lasted ${ROUNDS} rounds.` : "Both ran out of cells at once."];
  const loser = players.find(({ id }) => id !== winner);
  const who = isMe(loser?.id ?? null) ? "You" : html`<${Name} player=${loser} />`;
  const why = { no_cells: "ran out of cells", resigned: "resigned", timed_out: "ran out of time three times" };
  return [
    isMe(winner) ? "You win!" : html`<${Name} player=${playerWith(winner)} /> wins`,
    html`${who} ${why[/** @type {keyof typeof why} */ (ending)]}.`,
  ];
}

function advice() {
  const move = tried.value;
  if (owed(move)) return `Now tap ${owed(move) === 2 ? "two" : "one more"} of your own cells to give up.`;
  if (move.kill || move.birth) return "The board shows what would follow. Play it, or try another.";
  return "Tap a cell to kill it, or an empty square to bring it to life.";
}

/** @param {Match} match A headline, and a sentence under it */
function news(match) {
  const { state, players, invited, last_move: last } = match;
  if (reviewed.value) {
    const mover = html`<${Name} player=${players[(place.value ?? 0) % 2]} />`;
    return [`Turn ${(place.value ?? 0) + 1} of ${match.generation}`, html`${mover} ${inWords(reviewed.value.move)}.`];
  }
  if (state === "over") return ending(match);
  if (state === "waiting") {
    if (canJoin.value)
      return [html`<${Name} player=${players[0]} /> invites you`, "Take the seat to play, or stay and watch."];
    if (invited) return ["Waiting for the rematch", "It starts when the other player accepts."];
    return ["Waiting for an opponent", me.value ? "Send this link to a friend." : "You can watch when someone comes."];
  }
  if (isMyTurn.value) return ["Your turn", advice()];
  if (isSent.value) return ["Playing your move…", ""];
  const other = players.find(({ id }) => id !== match.turn);
  const who = isMe(other?.id ?? null) ? "You" : html`<${Name} player=${other} />`;
  return [html`<${Name} player=${playerWith(match.turn)} /> to move`, last && html`${who} ${inWords(last)}.`];
}

/** @param {{match: Match}} props */
function Review({ match: { generation } }) {
  /** @param {{currentTarget: HTMLInputElement}} event */
  const slide = ({ currentTarget }) => attempt(() => goTo(currentTarget.valueAsNumber));
  return html`
    <div class="match-buttons" role="group" aria-label="Step through the match">
      <${ActionButton} id="to-opening" /><${ActionButton} id="earlier" />
      <input type="range" aria-label="Turn" min="0" max=${generation} value=${place.value ?? generation} onInput=${slide} />
      <${ActionButton} id="later" /><${ActionButton} id="to-end" />
    </div>`;
}

/** @param {{match: Match}} props */
function Afterwards({ match: { rematch } }) {
  const text = !rematch ? "Rematch" : isMe(rematch.by) ? "Go to the rematch" : "Accept the rematch";
  return html`
    <div class="match-buttons">
      ${me.value && html`<${ActionButton} id="rematch" kind="primary" text=${text} />`}
      ${!me.value && rematch && html`<a class="button primary" href="/r/${rematch.slug}">Watch the rematch</a>`}
      <${TakeCopy} />
    </div>`;
}

const Link = () => html`<${CopyField} label="Link to this match" value=${useLink().url} />`;

/** @param {{match: Match}} props */
function Buttons({ match }) {
  if (match.state === "over")
    return html`${match.generation > 0 && html`<${Review} match=${match} />`}<${Afterwards} match=${match} />`;
  if (canJoin.value)
    return html`<div class="match-buttons"><${ActionButton} id="join" kind="primary" text="Take the seat" /></div>`;
  if (match.state === "waiting" && me.value && !match.invited) return html`<${Link} />`;
  if (match.state === "waiting" || !me.value) return html`<${Legend} />`;
  return html`
    <${Legend} />
    <div class="match-buttons">
      <${ActionButton} id="play-move" kind="primary" text="Play" /><${ActionButton} id="drop-move" kind="" />
      <${ActionButton} id="pass" kind="" text="Pass" /><${ActionButton} id="resign" />
    </div>`;
}

export function MatchPanel() {
  const space = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => keepBoardIn(/** @type {HTMLElement} */ (space.current)), []);
  const shown = match.value;
  const [headline, sentence] = shown ? news(shown) : [];
  const round = reviewed.value ? 1 + ((place.value ?? 0) >> 1) : shown?.round;
  return html`
    <div class="match" data-state=${shown?.state}>
      <ul class="match-seats" aria-label="Players">
        ${shown && STATES.map((state) => html`<${Seat} key=${state} match=${shown} state=${state} />`)}
      </ul>
      <div class="match-space" ref=${space} />
      <section class="panel match-controls" aria-label="The match">
        <header>
          <div role="status"><h2>${headline}</h2><p>${sentence}</p></div>
          ${shown && shown.state !== "waiting" && html`<span class="match-round">Round ${round} of ${ROUNDS}</span>`}
          ${isCompact.value && html`<${ActionButton} id="help" />`}
        </header>
        ${shown && html`<${Buttons} match=${shown} />`}
      </section>
    </div>`;
}
