/** What Life is, and its four rules as neighbourhoods to click on. */
import { useState } from "preact/hooks";
import { html, Icon } from "../../shared/ui.js";
import { Playground } from "./playground.js";

const CENTRE = 4;
const PLACES = ["North-west", "North", "North-east", "West", "Centre", "East", "South-west", "South", "South-east"];
const RULES = [
  { title: "Loneliness", words: "A live cell with fewer than two live neighbours dies.", start: "O.. .O. ..." },
  { title: "Survival", words: "A live cell with two or three live neighbours lives on.", start: "..O .O. O.." },
  { title: "Crowding", words: "A live cell with more than three live neighbours dies.", start: "OO. .OO .O." },
  { title: "Birth", words: "An empty cell with exactly three live neighbours comes alive.", start: "O.O ... .O." },
];

/** @param {{title: string, words: string, start: string}} props */
function Rule({ title, words, start }) {
  const [cells, setCells] = useState([...start.replaceAll(" ", "")].map((mark) => mark === "O"));
  const isAlive = cells[CENTRE];
  const neighbours = cells.filter((alive, place) => alive && place !== CENTRE).length;
  const willLive = neighbours === 3 || (isAlive && neighbours === 2);
  const fate = isAlive ? (willLive ? "lives on" : "dies") : willLive ? "is born" : "stays empty";

  const buttons = cells.map(
    (alive, place) => html`<button type="button" class="cell" aria-label=${PLACES[place]} aria-pressed=${alive}
      onClick=${() => setCells(cells.with(place, !alive))} />`,
  );
  return html`<li class="rule">
    <h4>${title}</h4>
    <p>${words}</p>
    <div class="example">
      <div class="neighbourhood" role="group" aria-label=${title}>${buttons}</div>
      <${Icon} name="arrow-right" />
      <span class="cell outcome ${willLive ? "alive" : ""}" />
    </div>
    <p class="fate" role="status">${neighbours} neighbour${neighbours === 1 ? "" : "s"}: it <b>${fate}</b></p>
  </li>`;
}

export const Rules = () => html`
  <h3>A game with no players</h3>
  <p>
    The mathematician John Conway devised the Game of Life in 1970. It is played on a grid of cells, each alive or
    empty. You choose which cells start alive, and that is your only move: from then on the board changes by itself,
    one generation at a time. Nobody wins. The pleasure is in how much comes of so little.
  </p>
  <h3>The four rules</h3>
  <p>
    Each cell looks at the eight around it, and all cells change at once. Click any cell below and watch what becomes
    of the one in the middle.
  </p>
  <ul class="rules">${RULES.map((rule) => html`<${Rule} ...${rule} />`)}</ul>
  <h3>Try it</h3>
  <${Playground} />
`;
