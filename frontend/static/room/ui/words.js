/** Numbers and lists within sentences. */

const MOST_LISTED = 4;

const conjunction = new Intl.ListFormat("en-GB");

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** "Ada, Ben and Cleo", or "Ada, Ben, Cleo and 27 others". @param {string[]} items */
export function listed(items) {
  const shown = items.length > MOST_LISTED ? items.slice(0, MOST_LISTED - 1) : items;
  return conjunction.format(shown === items ? items : [...shown, counted(items.length - shown.length, "other")]);
}
