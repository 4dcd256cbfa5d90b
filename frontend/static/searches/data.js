/** What the page came with, and the soups that it has fetched since. */

/** @import { Page, PageData, Series, Soup } from "./types.js" */
import { api } from "../shared/api.js";
import { find } from "../site/dom.js";

/** @type {PageData} */
export const data = JSON.parse(find("#data", HTMLScriptElement).text);

/** @type {Map<string, string>} */
const fetched = new Map();

/** @param {Series} search @param {number} soup */
export async function soupRle({ id }, soup) {
  const path = `searches/${id}/soups/${soup}/`;
  const rle = fetched.get(path) ?? String((await api("GET", path)).rle);
  fetched.set(path, rle);
  return rle;
}

/** A page of those soups, with their cells.
 * @param {Omit<Soup, "rle">[]} soups @param {number} page @param {number} size @returns {Promise<Page<Soup>>} */
export async function pageOfSoups(soups, page, size) {
  const shown = soups.slice((page - 1) * size, page * size);
  const results = await Promise.all(
    shown.map(async (each) => ({ ...each, rle: await soupRle(each.search, each.soup) })),
  );
  return { count: soups.length, results };
}
