/** Finding patterns and collections by what is typed into a search box. */

/** @import { Listed } from "../collections/types.js" */
import { api } from "./api.js";

const TYPING_MILLISECONDS = 150;
const MOST_FOUND = 60;

/** The slug in a pasted address. @param {string} text @param {"p" | "collections"} folder */
export function slugIn(text, folder) {
  return text.match(new RegExp(`^\\S*/${folder}/([\\w-]+)\\S*$`))?.[1];
}

/** @param {Record<string, string | boolean>} filters @param {AbortSignal} signal @returns {Promise<Listed[]>} */
export async function listPatterns(filters, signal) {
  return (await api("GET", "patterns/", { query: { ...filters, page_size: MOST_FOUND }, signal })).results;
}

/** By words, with an exact name first, or by a pattern's address.
 * @param {string} words @param {AbortSignal} signal @returns {Promise<Listed[]>} */
export async function searchPatterns(words, signal) {
  await new Promise((resolve) => setTimeout(resolve, TYPING_MILLISECONDS));
  const slug = slugIn(words, "p");
  if (slug) return [await api("GET", `patterns/${slug}/`, { signal })];
  const isExact = (/** @type {Listed} */ { name }) => Number(name.toLowerCase() === words.toLowerCase());
  return (await listPatterns({ q: words }, signal)).sort((a, b) => isExact(b) - isExact(a));
}
