/** The census of a search or of a rule: the rare finds and the longest-lived soups, and then everything by kind. */

/** @import { Soup } from "./types.js" */
import { useState } from "preact/hooks";
import { ApiError, api } from "../shared/api.js";
import { html } from "../shared/ui.js";
import { pageOfSoups } from "./data.js";
import { Details, saves } from "./details.js";
import { Shelf } from "./shelf.js";

/** @typedef {Event & {currentTarget: HTMLInputElement}} Change */

export const ROW = 6; // cards, on a wide screen
const KINDS = { spaceship: "Spaceships", oscillator: "Oscillators", "still life": "Still lifes" };

/**
 * @param {object} props
 * @param {string} props.path Where its finds are listed
 * @param {Record<string, string | null>} [props.query]
 * @param {number} props.soups How many it is of
 * @param {Omit<Soup, "rle">[]} props.longest
 */
export function Census({ path, query, soups, longest }) {
  const [ordering, setOrdering] = useState("-count");
  const [isNewOnly, setNewOnly] = useState(false);
  const version = `${soups} ${saves.value}`;
  /** @param {Record<string, string | boolean>} filters */
  const finds = (filters) => (/** @type {number} */ page, /** @type {number} */ size) => {
    const get = (/** @type {number} */ page) =>
      api("GET", path, { query: { ...query, ...filters, page, page_size: size } });
    // A list of what is rare, or new, can shrink under its last page.
    return get(page).catch((error) =>
      error instanceof ApiError && error.status === 404 ? get(1) : Promise.reject(error),
    );
  };
  if (!longest.length) return html`<${Details} soups=${soups} />`; // no soup has settled
  return html`
    <${Shelf} title="Rare finds" first=${ROW} version=${version} load=${finds({ rare: true, ordering: "count" })} />
    <${Shelf} title="Longest-lived soups" first=${ROW} version=${version} load=${pageOfSoups.bind(null, longest)} />
    <div class="row spread choosing">
      <label class="check"><input type="checkbox" checked=${isNewOnly} onChange=${(/** @type {Change} */ event) => setNewOnly(event.currentTarget.checked)} />Only what is not in the gallery</label>
      <select aria-label="Order" value=${ordering} onChange=${(/** @type {Change} */ event) => setOrdering(event.currentTarget.value)}>
        <option value="-count">Commonest first</option>
        <option value="count">Rarest first</option>
      </select>
    </div>
    ${Object.entries(KINDS).map(
      ([kind, title]) => html`
        <${Shelf} key=${kind} title=${title} first=${2 * ROW} version="${version} ${ordering} ${isNewOnly}"
          whenEmpty=${isNewOnly ? "None that the gallery lacks." : "None has been found."} load=${finds({ kind, ordering, new: isNewOnly })} />`,
    )}
    <${Details} soups=${soups} />`;
}
