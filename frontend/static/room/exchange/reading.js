/** Has the API read a pattern, whatever its format. */

/** @import { Rule } from "../../life/engine/rules.js" */
/** @import { Space } from "../../life/engine/space.js" */
/** @import { Box } from "../../life/geometry.js" */
/** @import { Shape } from "../editing/stamp-shape.js" */
/** @import { Configuration } from "../session/protocol.js" */
import { decodeRle } from "../../life/rle.js";
import { api, request } from "../../shared/api.js";
import { tableIn, tableName, textOf } from "../../shared/rule-files.js";

/** The board that a file names, and where the pattern lies on it. @typedef {Space & Box} Grid */
/** @typedef {{shape: Shape, rule: string, table: string, definition: Rule, grid: Grid | null, notices?: string[]}} Reading */

export const LARGEST_SIDE = 4096;
const MOST_CELLS_SHOWN = 50_000;
const ROOM_TO_SPARE = 64;

/** @param {string | Blob} file @returns {Promise<Reading>} */
export async function readPattern(file) {
  const found = await api("POST", "evolve/", { body: file, query: { generations: 0 } });
  const own = found.rle && found.population <= MOST_CELLS_SHOWN ? null : await textOf(file);
  // A small macrocell file may hold more cells than a command could carry as RLE.
  return described(found, { rle: found.rle && !(own && isMacrocell(own)) ? found.rle : own }, found.rle);
}

/** @param {string} slug @returns {Promise<Reading>} */
export async function readSaved(slug) {
  const saved = await api("GET", `patterns/${slug}/`);
  const isShown = saved.population <= MOST_CELLS_SHOWN;
  const rle = isShown ? (saved.rle ?? (await (await request("GET", `/p/${slug}.rle`)).text())) : "";
  return described(saved, { pattern: slug }, rle);
}

/** @param {string} text */
export function isMacrocell(text) {
  return text.startsWith("[M2]");
}

/** @param {Record<string, any>} found @param {Shape["source"]} source @param {string | null} rle @returns {Reading} */
function described({ name, width, height, population, rule, definition, grid, space, notices }, source, rle) {
  if (!population) throw new Error("That pattern has no live cells.");
  const drawing = rle && population <= MOST_CELLS_SHOWN ? decodeRle(rle) : { cells: null, states: [] };
  const shape = { name: name || "Pattern", source, width, height, ...drawing };
  const table = tableIn(rle || (source && "rle" in source ? source.rle : ""));
  return { shape, rule, table, definition, grid: runnable(grid, space), notices };
}

/** A board that holds a pattern with room to spare, as far as a finite one can.
 * @param {{width: number, height: number}} pattern @param {{width: number, height: number}} least */
export function boardSizeFor(pattern, least = { width: 256, height: 256 }) {
  /** @param {"width" | "height"} side */
  const length = (side) => Math.min(Math.max(pattern[side] + 2 * ROOM_TO_SPARE, least[side]), LARGEST_SIDE);
  return { width: length("width"), height: length("height") };
}

/** A file's grid, if a room can have it. @param {Box | null} grid @param {Space} space @returns {Grid | null} */
export function runnable(grid, space) {
  const fits = (/** @type {number} */ side) => side === 0 || (side >= 3 && side <= LARGEST_SIDE);
  return grid && fits(grid.width) && fits(grid.height)
    ? { ...space, x: grid.x, y: grid.y, width: grid.width, height: grid.height }
    : null;
}

/**
 * What makes a room run a rule on a grid. A twist, a shift or an endless side has to be given as a suffix, and the
 * text of a table can take none, so there it is left out.
 * @param {string} rule Its spelling, or a table's text @param {Grid} grid @returns {Configuration}
 */
export function configurationFor(rule, { topology, width, height, suffix = "" }) {
  const isPlain = !/[*+-]/.test(suffix) && width && height;
  if (!isPlain && !tableName(rule)) return { rule: rule + suffix };
  return width && height ? { rule, topology, width, height } : { rule, topology: "infinite" };
}
