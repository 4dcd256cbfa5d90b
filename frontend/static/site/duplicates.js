import { html } from "../shared/ui.js";

const MOST_NAMED = 3;

/** Says that the same object is in the library already. @param {{patterns: {slug: string, name: string}[]}} props */
export function Duplicates({ patterns }) {
  if (!patterns.length) return null;
  const links = patterns
    .slice(0, MOST_NAMED)
    .map(({ slug, name }, index) => html`${index ? ", " : ""}<a href="/p/${slug}">${name}</a>`);
  return html`<p class="notice">
    The same object is already here, perhaps in another phase or orientation: ${links}${
      patterns.length > MOST_NAMED ? " and more." : "."
    }
  </p>`;
}
