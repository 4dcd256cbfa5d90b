/** The clean RLE that the API writes. Files as people save them are read by the server alone. */

/** @import { Cell } from "./geometry.js" */
import { boxAround } from "./geometry.js";

const LINE_LENGTH = 70;

/** The live cells, relative to the corner of the RLE. @param {string} rle @returns {Cell[]} */
export function decodeRle(rle) {
  /** @type {Cell[]} */
  const cells = [];
  let [x, y] = [0, 0];
  for (const [, digits, tag] of rle.replace(/^[#x].*$/gm, "").matchAll(/(\d*)([bo$])/g)) {
    const run = Number(digits || 1);
    if (tag === "$") [x, y] = [0, y + run];
    else if (tag === "b") x += run;
    else for (const end = x + run; x < end; x++) cells.push([x, y]);
  }
  return cells;
}

/** RLE of distinct cells, cropped to their bounding box. @param {Cell[]} cells @param {string} rule */
export function encodeRle(cells, rule) {
  const box = boxAround(cells) ?? { x: 0, y: 0, width: 0, height: 0 };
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

  let [column, row, run] = [box.x, box.y, 0];
  for (const [x, y] of [...cells].sort((a, b) => a[1] - b[1] || a[0] - b[0])) {
    if (x !== column || y !== row) {
      write(run, "o");
      write(y - row, "$");
      write(x - (y === row ? column : box.x), "b");
      run = 0;
    }
    [column, row, run] = [x + 1, y, run + 1];
  }
  write(run, "o");
  write(1, "!");
  return [...lines, line, ""].join("\n");
}
