/** The clean RLE that the API writes. Files as people save them are read by the server alone. */

/** @import { Drawing } from "./drawing.js" */
import { boxAround } from "./geometry.js";

const LINE_LENGTH = 70;
const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWX";
const PREFIXES = ["", ..."pqrstuvwxy"];
/** Golly's tag for each state, under a rule of more than two. */
const TAGS = [".", ...PREFIXES.flatMap((prefix) => [...LETTERS].map((letter) => prefix + letter))];
const TWO_STATE_TAGS = ["b", "o"];
const STATES = new Map([...TAGS.entries(), ...TWO_STATE_TAGS.entries()].map(([state, tag]) => [tag, state]));

/** The cells that are not empty, relative to the corner of the RLE. @param {string} rle @returns {Drawing} */
export function decodeRle(rle) {
  /** @type {Drawing} */
  const { cells, states } = { cells: [], states: [] };
  const [runs] = rle.replace(/^(#|x *=).*$/gm, "").split("!", 1);
  let [x, y] = [0, 0];
  for (const [, digits, tag] of runs.matchAll(/(\d*)([bo.$]|[p-y]?[A-X])/g)) {
    const [run, state] = [Number(digits || 1), STATES.get(tag)];
    if (tag === "$") [x, y] = [0, y + run];
    else if (!state) x += run;
    else {
      for (const end = x + run; x < end; x++) {
        cells.push([x, y]);
        states.push(state);
      }
    }
  }
  return { cells, states };
}

/** RLE of distinct cells, cropped to their bounding box.
 * @param {Drawing} drawing @param {string} rule Its spelling @param {number} stateCount The rule's */
export function encodeRle({ cells, states }, rule, stateCount) {
  const box = boxAround(cells) ?? { x: 0, y: 0, width: 0, height: 0 };
  const tags = stateCount > 2 ? TAGS : TWO_STATE_TAGS;
  const lines = [`x = ${box.width}, y = ${box.height}, rule = ${rule}`];
  let line = "";
  /** @param {number} run @param {string} tag */
  const write = (run, tag) => {
    if (!run) return;
    const token = run > 1 ? run + tag : tag;
    if (line.length + token.length > LINE_LENGTH) {
      lines.push(line);
      line = "";
    }
    line += token;
  };

  let [column, row, run, state] = [box.x, box.y, 0, 0];
  for (const index of [...cells.keys()].sort((a, b) => cells[a][1] - cells[b][1] || cells[a][0] - cells[b][0])) {
    const [x, y] = cells[index];
    if (x !== column || y !== row || states[index] !== state) {
      write(run, tags[state]);
      write(y - row, "$");
      write(x - (y === row ? column : box.x), tags[0]);
      run = 0;
    }
    [column, row, run, state] = [x + 1, y, run + 1, states[index]];
  }
  write(run, tags[state]);
  write(1, "!");
  return [...lines, line, ""].join("\n");
}
