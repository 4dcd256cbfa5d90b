import { html } from "../../shared/ui.js";

/** @type {[string, unknown][]} */
const QUESTIONS = [
  [
    "What does B3/S23 mean?",
    html`It is the four rules in short. An empty cell is <b>b</b>orn with 3 live neighbours, and a live one <b>s</b>urvives
      with 2 or 3. Change the digits in a room’s settings and you have another world: B36/S23, called HighLife, has a
      small pattern that copies itself.`,
  ],
  [
    "Is it true that Life can compute anything?",
    `Yes: it is Turing complete. A stream of gliders can carry bits, and streams that collide act as logic gates. People
      have built adders, whole computers and even Life itself that way. It follows that no method can tell, for every
      pattern, whether it will die out in the end.`,
  ],
  [
    "What is wrap mode, and why is it called a torus?",
    `With wrap on, whatever leaves by one edge comes back by the opposite one. Glue a sheet’s left edge to its right and
      its top to its bottom and you get a doughnut, which mathematicians call a torus. With wrap off, all cells beyond
      the edge are dead for good, and things break up there. An infinite room has no edges at all.`,
  ],
  [
    "How does it stay at 60 frames a second?",
    `Life is deterministic, so the board seldom has to travel. The server sends it once, and after that only people’s
      edits and the generation to reach. Your browser works out the generations itself, 32 cells at a time and on a
      thread of its own, and draws only the part that you can see.`,
  ],
  [
    "What is RLE?",
    html`Run-length encoding, the usual way to pass a pattern around as text. <code>b</code> is an empty cell, <code>o</code> a
      live one, <code>$</code> ends a row and <code>!</code> ends the pattern; a number repeats what follows it.
      So <code>bo$2bo$3o!</code> is a glider. Paste that on a board and see.`,
  ],
  [
    "Can a pattern grow or travel for ever?",
    html`Both, on an infinite board. <a href="/gallery?kind=spaceship" target="_blank">Spaceships</a> come back to their own
      shape in another place, so they never stop. <a href="/gallery?kind=gun" target="_blank">Guns</a> stand still and fire
      spaceships, and <a href="/gallery?kind=puffer" target="_blank">puffers</a> travel and leave debris behind, so both grow
      without end. Conway doubted that anything could, and offered $50 for an answer. Bill Gosper’s glider gun won it in 1970.`,
  ],
];

export const Questions = () => QUESTIONS.map(([question, answer]) => html`<h3>${question}</h3><p>${answer}</p>`);
