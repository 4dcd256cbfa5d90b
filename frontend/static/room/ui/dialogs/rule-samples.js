/** What each named rule's preview starts from. */

/** @import { Rule } from "../../../life/engine/rules.js" */
/** @import { Setup } from "../../../life/engine/sandbox.js" */
/** @import { Cell } from "../../../life/geometry.js" */
import { inState } from "../../../life/drawing.js";
import { decodeBase64, isHexagonal } from "../../../life/engine/rules.js";
import { encodeRle } from "../../../life/rle.js";

/** @typedef {{name: string, rule: string, family: string, states: number, sentence: string}} NamedRule */

const NORTH_ALONE = 128; // in a rule's table

/** Rules under which random cells show nothing. @type {Record<string, Setup>} */
const OWN = {
  WireWorld: {
    rle: ".BA2C8.2C$C4.9C.7C$.4C8.2C3$.2CBA2C6.2C$C6.6C.8C$.6C6.2C!",
    torus: { width: 26, height: 16 },
  },
  "Langtons-Ant": { rle: "B!", torus: { width: 24, height: 15 } },
};

/** Rules that need the whole board filled, and how densely. @type {Record<string, number>} */
const DENSITIES = { Majority: 0.5, Majorly: 0.5, "Modern Art": 0.004 };

/** @param {number} width @param {number} height @param {number} density */
function soup(width, height, density) {
  /** @type {Cell[]} */
  const cells = Array.from({ length: width * height }, (_, index) => [index % width, Math.floor(index / width)]);
  return encodeRle(
    inState(
      cells.filter(() => Math.random() < density),
      1,
    ),
    "",
    2,
  );
}

/** @param {NamedRule} named @param {Rule} rule @returns {Setup} */
export function sampleOf({ name, rule: spelling, family }, rule) {
  const [width, height] = rule.range > 1 ? [144, 90] : isHexagonal(rule) ? [48, 26] : [64, 40];
  const torus = { width, height };
  const table = decodeBase64(rule.table ?? "");
  if (spelling in OWN) return { rule, ...OWN[spelling] };
  if (family === "Wolfram") {
    // It grows downward from the top row, and a single cell says nothing about traffic.
    const isTraffic = spelling === "W184";
    const space = { topology: /** @type {const} */ ("bounded"), width, height };
    return { rule, space, rle: isTraffic ? soup(width, 1, 0.55) : "o!", at: [isTraffic ? 0 : width / 2, 0] };
  }
  if (table[NORTH_ALONE] && !table[0]) return { rule, torus, rle: "o!" };
  if (name in DENSITIES) return { rule, torus, rle: soup(width, height, DENSITIES[name]) };
  return { rule, torus, rle: soup(width / 2, Math.round(height * 0.6), rule.range > 1 ? 0.5 : 0.4) };
}
