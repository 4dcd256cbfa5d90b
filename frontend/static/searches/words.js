/** How a search and its finds are put to people. */

/** @import { Search, Series } from "./types.js" */

/** @param {number} number */
export const grouped = (number) => Math.round(number).toLocaleString("en");

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** All that it takes to make a soup again. @param {Series} search @param {number} soup */
export const recipe = ({ seed, symmetry, rule }, soup) =>
  `soup ${soup} of the seed “${seed}”, with symmetry ${symmetry}, under ${rule}`;

/** @param {number} count @param {number} soups */
export function frequency(count, soups) {
  if (count >= soups) return `${(count / soups).toFixed(1)} a soup`;
  const each = soups / count;
  return `one in ${each < 10 ? each.toFixed(1) : grouped(each)} soups`;
}

/** @param {number} seconds */
function duration(seconds) {
  if (seconds < 90) return counted(Math.max(5, 5 * Math.round(seconds / 5)), "second");
  return seconds < 90 * 60 ? counted(seconds / 60, "minute") : counted(seconds / 3600, "hour");
}

/** @param {Search} search */
export function statusOf({ state, stopped, soups, progress, rate }) {
  if (state === "cancelled") return "Cancelled";
  if (state === "failed") return "Failed";
  if (stopped === "explosive") return "This rule explodes";
  if (state === "done") return stopped ? "Stopped early" : "Finished";
  if (state === "queued") return "Waiting for a worker…";
  if (!rate) return "Starting…";
  return stopped ? "Stopping…" : `Searching, with about ${duration(((1 - progress) * soups) / rate)} to go`;
}

const STOPS = {
  explosive:
    "Many of its first soups never settle, so the search stopped after those. " + "Open one below to watch it.",
  census_full: "It has found as much as one search may keep. Start another to look further.",
  out_of_time: "It has had all the computing time that one search may. Start another to look further.",
};

/** What needs saying about how it stands, if anything. @param {Search} search */
export function noticeOf({ state, stopped, error }) {
  if (error) return `${error.detail} What it found until then is below.`;
  if (state === "cancelled") return "";
  return stopped ? STOPS[stopped] : "";
}
