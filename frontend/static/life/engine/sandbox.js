/** @import { Box, Cell } from "../geometry.js" */
/** @import { Rule } from "./rules.js" */
import { boxAround, encloses, grown, overlap, snapped } from "../geometry.js";
import { decodeRle } from "../rle.js";
import { Ages } from "./ages.js";
import { Board } from "./board.js";
import { LIFE } from "./rules.js";

/**
 * @typedef {object} Setup
 * @property {string} [rle] Its corner lies at 0,0; on a finite board it is centred unless `at` says otherwise
 * @property {Cell} [at]
 * @property {{width: number, height: number, density?: number}} [soup] Random cells, on a torus of that size
 * @property {Rule} [rule] Life by default
 * @property {{width: number, height: number}} [torus]
 * @property {{width: number, height: number}} [bounded] Dead edges. With neither, the board grows with the pattern
 */

const MARGIN = 32; // cells of empty space, renewed before anything can cross them
const LARGEST_GROWTH = 1024; // cells beyond the starting pattern, on each side
const LARGEST_SIDE = 8192;

/** One pattern running on its own, for a page that needs no room. */
export class Sandbox {
  generation = 0;
  /** Whether cells have been lost at the edge of a board that could grow no further. */
  clipped = false;

  /** @param {Setup} setup */
  constructor({ rle = "", at, soup, rule = LIFE, torus = soup, bounded }) {
    const drawing = decodeRle(rle);
    const size = torus ?? bounded;
    const box = boxAround([[0, 0], ...drawing.cells]) ?? { x: 0, y: 0, width: 1, height: 1 };
    const largest = {
      x: 0,
      y: 0,
      width: Math.min(box.width, LARGEST_SIDE),
      height: Math.min(box.height, LARGEST_SIDE),
    };
    /** @type {Box | null} */
    this.edges = size ? { x: 0, y: 0, width: size.width, height: size.height } : null;
    this.limit = snapped(grown(largest, LARGEST_GROWTH), 32);
    this.board = new Board(this.edges ?? snapped(grown(largest, 2 * MARGIN), 32), {
      rule,
      torus: Boolean(torus),
    });
    this.clipped = !encloses(this.board.box, box);
    const [dx, dy] = at ?? (size ? [(size.width - box.width) >> 1, (size.height - box.height) >> 1] : [0, 0]);
    this.board.draw(drawing, dx, dy);
    for (let y = 0; soup && y < soup.height; y++) {
      for (let x = 0; x < soup.width; x++) this.board.set(x, y, Number(Math.random() < (soup.density ?? 0.35)));
    }
  }

  step() {
    const generationsToCross = Math.max(Math.floor(MARGIN / this.board.rule.range), 1);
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
    if (this.edges || !used || encloses(old.box, grown(used, MARGIN))) return;
    if (encloses(old.box, this.limit)) {
      this.clipped ||= !encloses(old.box, grown(used, 2));
      return;
    }
    const box = overlap(grown(old.box, 4 * MARGIN), this.limit) ?? this.limit;
    this.board = new Board(box, { rule: old.rule });
    this.board.planes.copyFrom(old.planes);
    if (old.ages) {
      this.board.ages = new Ages(box);
      this.board.ages.copyFrom(old.ages);
    }
  }
}
