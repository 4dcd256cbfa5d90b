/** @import { Drawing } from "../drawing.js" */
/** @import { Box } from "../geometry.js" */
/** @import { Step } from "./kernels/index.js" */
/** @import { Rule } from "./rules.js" */
/** @import { Space } from "./space.js" */
import { boxAround, grown } from "../geometry.js";
import { Ages } from "./ages.js";
import { stepFor } from "./kernels/index.js";
import { Planes, planeCount } from "./planes.js";
import { PLANE } from "./space.js";

/** A finite space, or a window with dead edges on an endless one. It is double-buffered, so a step allocates nothing. */
export class Board {
  /** @type {Ages | null} */
  ages = null;
  /** Made at the first step, since a board whose kernel we lack can still be shown. @type {Step | undefined} */
  #step;

  /** @param {Box} box @param {{rule: Rule, space?: Space, generation?: number, data?: Int32Array}} options */
  constructor(box, { rule, space = PLANE, generation = 0, data }) {
    this.rule = rule;
    this.space = space;
    this.generation = generation;
    this.planes = data ? new Planes(box, data) : Planes.empty(box, planeCount(rule.states));
    this.spare = Planes.empty(box, 1 + this.planes.digits.length);
    this.box = this.planes.box;
  }

  step() {
    const { planes, spare: next } = this;
    this.#step ??= stepFor(this.rule, this.box, this.space);
    this.#step(planes.data, next.data, this.generation++);
    this.ages?.count(planes.words, next.words);
    this.planes = next;
    this.spare = planes;
  }

  /** @param {number} x @param {number} y @param {number} state */
  set(x, y, state) {
    this.planes.setState(x, y, state);
    this.ages?.reset(x, y, state > 0);
  }

  /** @param {Drawing} drawing */
  draw({ cells, states }, dx = 0, dy = 0) {
    for (const [index, [x, y]] of cells.entries()) this.set(x + dx, y + dy, states[index]);
  }

  /** Ages cost about as much as a step, so they are counted only while they are shown. @param {boolean} wanted */
  keepAges(wanted) {
    this.ages = wanted ? (this.ages ?? new Ages(this.box)) : null;
  }
}

/** A small pattern on its own in empty space, some generations later.
 * @param {Drawing} drawing @param {Rule} rule @param {number} generations @param {number} generation The one that it is at */
export function evolved(drawing, rule, generations, generation) {
  const box = boxAround(drawing.cells);
  if (!box) return drawing;
  const board = new Board(grown(box, generations * rule.range), { rule, generation });
  board.draw(drawing);
  for (let left = generations; left > 0; left--) board.step();
  return board.planes.drawing();
}
