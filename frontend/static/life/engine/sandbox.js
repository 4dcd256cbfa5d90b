/** @import { Box, Cell } from "../geometry.js" */
/** @import { Rule } from "./rules.js" */
/** @import { Space } from "./space.js" */
import { boxAround, encloses, grown, overlap, snapped } from "../geometry.js";
import { decodeRle } from "../rle.js";
import { Ages } from "./ages.js";
import { Board } from "./board.js";
import { LIFE } from "./rules.js";
import { PLANE, spanning } from "./space.js";

/**
 * @typedef {object} Setup
 * @property {string} [rle] Its corner lies at 0,0; on a finite board it is centred unless `at` says otherwise
 * @property {Cell} [at]
 * @property {{width: number, height: number, density?: number}} [soup] Random cells, on a torus of that size
 * @property {Rule} [rule] Life by default
 * @property {number} [generation] The pattern's own, which matters to a rule whose background blinks
 * @property {{width: number, height: number}} [torus]
 * @property {Space} [space] Any other grid. Where it has no end, as by default, the board grows with the pattern
 */

const MARGIN = 32; // cells of empty space, renewed before anything can cross them; a long range takes several
const LARGEST_GROWTH = 1024; // cells beyond the starting pattern, on each side
const LARGEST_SIDE = 8192;

/** One pattern running on its own, for a page that needs no room. */
export class Sandbox {
  generation = 0;
  /** Whether cells have been lost at the edge of a board that could grow no further. */
  clipped = false;

  /** @param {Setup} setup Its rule has been `prepared` */
  constructor({ rle = "", at, soup, rule = LIFE, generation, torus = soup, space = PLANE }) {
    if (torus) space = { topology: "torus", width: torus.width, height: torus.height };
    const drawing = decodeRle(rle);
    const own = boxAround([[0, 0], ...drawing.cells]) ?? { x: 0, y: 0, width: 1, height: 1 };
    const around = spanning(space, own);
    const [dx, dy] = at ?? [(around.width - own.width) >> 1, (around.height - own.height) >> 1];
    const box = { ...own, x: dx, y: dy };
    const largest = { ...box, width: Math.min(box.width, LARGEST_SIDE), height: Math.min(box.height, LARGEST_SIDE) };
    this.margin = MARGIN * Math.ceil(rule.range / MARGIN);
    this.limit = spanning(space, snapped(grown(largest, LARGEST_GROWTH), 32));
    const start = spanning(space, snapped(grown(largest, 2 * this.margin), 32));
    this.board = new Board(start, { rule, space, generation });
    this.clipped = !encloses(this.board.box, box);
    this.board.draw(drawing, dx, dy);
    for (let y = 0; soup && y < soup.height; y++) {
      for (let x = 0; x < soup.width; x++) this.board.set(x, y, Number(Math.random() < (soup.density ?? 0.35)));
    }
  }

  step() {
    const generationsToCross = Math.floor(this.margin / this.board.rule.range);
    if (this.generation % generationsToCross === 0) this.#makeRoom(this.board.planes.bounds());
    this.board.step();
    this.generation++;
  }

  /** @param {Cell} cell */
  toggle([x, y]) {
    this.#makeRoom({ x, y, width: 1, height: 1 });
    this.board.set(x, y, Number(!this.board.planes.get(x, y)));
  }

  /** @param {Box | null} used */
  #makeRoom(used) {
    const old = this.board;
    const { rule, space, generation } = old;
    if (!used || encloses(old.box, spanning(space, grown(used, this.margin)))) return;
    if (encloses(old.box, this.limit)) {
      this.clipped ||= !encloses(old.box, spanning(space, grown(used, 2 * rule.range)));
      return;
    }
    const box = overlap(grown(old.box, 4 * this.margin), this.limit) ?? this.limit;
    this.board = new Board(box, { rule, space, generation });
    this.board.planes.copyFrom(old.planes);
    if (old.ages) {
      this.board.ages = new Ages(box);
      this.board.ages.copyFrom(old.ages);
    }
  }
}
