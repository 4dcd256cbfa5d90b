/** Has the API read a pattern, whatever its format. */

/** @import { Rule } from "../../life/engine/rules.js" */
/** @import { Box } from "../../life/geometry.js" */
/** @import { Shape } from "../editing/stamp-shape.js" */
/** @import { Topology } from "../session/protocol.js" */
import { decodeRle } from "../../life/rle.js";
import { api, request } from "../../shared/api.js";

/** The board that a file names, and where the pattern lies on it. @typedef {Box & {topology: Topology}} Grid */
/** @typedef {{shape: Shape, rule: string, definition: Rule, grid: Grid | null, notices?: string[]}} Reading */

export const LARGEST_SIDE = 4096;
const MOST_CELLS_SHOWN = 50_000;
const ROOM_TO_SPARE = 64;

/** @param {string | Blob} file @returns {Promise<Reading>} */
export async function readPattern(file) {
  const found = await api("POST", "evolve/", { body: file, query: { generations: 0 } });
  const own = found.rle && found.population <= MOST_CELLS_SHOWN ? null : await textOf(new Blob([file]));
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

/** @param {Blob} file Gzipped or not */
async function textOf(file) {
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  const isGzip = first === 0x1f && second === 0x8b;
  return new Response(isGzip ? file.stream().pipeThrough(new DecompressionStream("gzip")) : file).text();
}

/** @param {Record<string, any>} found @param {Shape["source"]} source @param {string | null} rle @returns {Reading} */
function described({ name, width, height, population, rule, definition, grid, notices }, source, rle) {
  if (!population) throw new Error("That pattern has no live cells.");
  const drawing = rle && population <= MOST_CELLS_SHOWN ? decodeRle(rle) : { cells: null, states: [] };
  const shape = { name: name || "Pattern", source, width, height, ...drawing };
  return { shape, rule, definition, grid: runnable(grid), notices };
}

/** A board that holds a pattern with room to spare, as far as a finite one can.
 * @param {{width: number, height: number}} pattern @param {{width: number, height: number}} least */
export function boardSizeFor(pattern, least = { width: 256, height: 256 }) {
  /** @param {"width" | "height"} side */
  const length = (side) => Math.min(Math.max(pattern[side] + 2 * ROOM_TO_SPARE, least[side]), LARGEST_SIDE);
  return { width: length("width"), height: length("height") };
}

/** @param {Grid | null | undefined} grid */
export function runnable(grid) {
  const isKnown = grid && ["torus", "bounded"].includes(grid.topology);
  return isKnown && [grid.width, grid.height].every((side) => side >= 3 && side <= LARGEST_SIDE) ? grid : null;
}
