/** Modules that a page loads only when they are wanted. After an upgrade the server has only the new page's. */

import { render } from "preact";
import { html } from "./ui.js";

/**
 * The module. If it cannot be had, it never comes, and the place that it was to fill says what to do.
 * @template Module @param {Promise<Module>} loading @param {HTMLElement} place @returns {Promise<Module>}
 */
export function later(loading, place) {
  return loading.catch((error) => {
    if (!(error instanceof TypeError)) throw error;
    const notice = html`
      <p role="alert">This could not be loaded. The server may have been updated.</p>
      <button type="button" class="button" onClick=${() => location.reload()}>Reload</button>`;
    render(notice, place);
    return new Promise(() => {});
  });
}
