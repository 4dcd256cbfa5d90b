/** Has the API read a pattern, whatever its format, and keeps in the library what is too large to send as text. */

/** @import { Box } from "../../life/geometry.js" */
/** @import { Shape } from "../editing/stamp-shape.js" */
/** @import { Topology } from "../session/protocol.js" */
import { decodeRle } from "../../life/rle.js";
import { ApiError, api, request } from "../../shared/api.js";

/** The board that a file names, and where the pattern lies on it. @typedef {Box & {topology: Topology}} Grid */
/** @typedef {Shape & {rule: string, grid?: Grid | null, notices?: string[]}} Reading */

const LARGEST_TEXT = 200_000; // characters of RLE in one command
export const LARGEST_SIDE = 4096;
const MOST_CELLS_SHOWN = 50_000;

/** @param {string | Blob} file @returns {Promise<Reading>} */
export async function readPattern(file) {
  const found = (await isPlainlyLarge(file)) ? null : await readAsRle(file);
  if (found?.rle && found.rle.length <= LARGEST_TEXT) return described(found, { rle: found.rle }, found.rle);
  const saved = await api("POST", "patterns/", { body: file, query: { visibility: "private" } });
  return readSaved(saved);
}

/** @param {Record<string, any>} saved A pattern as the library lists it @returns {Promise<Reading>} */
export async function readSaved(saved) {
  const rle = saved.population <= MOST_CELLS_SHOWN ? await (await request("GET", `/p/${saved.slug}.rle`)).text() : "";
  return described(saved, { pattern: saved.slug }, rle);
}

/** A small macrocell or gzip file may hold millions of cells, and writing those out as RLE would be wasted.
 * @param {string | Blob} file */
async function isPlainlyLarge(file) {
  const blob = new Blob([file]);
  const isPacked = /^\[M2\]/.test(await blob.slice(0, 4).text()) || (file instanceof File && file.name.endsWith(".gz"));
  return blob.size > (isPacked ? LARGEST_TEXT / 50 : 2 * LARGEST_TEXT);
}

/** @param {string | Blob} file */
async function readAsRle(file) {
  try {
    return await api("POST", "evolve/", { body: file, query: { generations: 0 } });
  } catch (error) {
    if (error instanceof ApiError && error.code === "pattern_too_large") return null;
    throw error;
  }
}

/** @param {Record<string, any>} found @param {Shape["source"]} source @param {string} rle @returns {Reading} */
function described({ name, width, height, population, rule, grid, notices }, source, rle) {
  if (!population) throw new Error("That pattern has no live cells.");
  const cells = population <= MOST_CELLS_SHOWN ? decodeRle(rle) : null;
  return { name: name || "Pattern", source, width, height, cells, rule, grid: runnable(grid), notices };
}

/** @param {Grid | null | undefined} grid */
export function runnable(grid) {
  const isKnown = grid && ["torus", "bounded"].includes(grid.topology);
  return isKnown && [grid.width, grid.height].every((side) => side >= 3 && side <= LARGEST_SIDE) ? grid : null;
}
