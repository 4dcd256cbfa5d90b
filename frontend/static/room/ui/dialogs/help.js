/** The guide, and every key. */

import { useEffect, useRef } from "preact/hooks";
import { later } from "../../../shared/later.js";
import { html } from "../../../shared/ui.js";
import { actions, keyLabel } from "../../actions/registry.js";

function Guide() {
  const element = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => {
    const host = /** @type {HTMLElement} */ (element.current);
    const mounted = later(import("../../../site/guide.js"), host).then(({ mountGuide }) =>
      mountGuide(host, html`<${Keys} />`),
    );
    return () => void mounted.then((unmount) => unmount());
  }, []);
  return html`<div ref=${element} class="guide-host" />`;
}

export function Keys() {
  const keyed = [...actions.values()].filter(keyLabel);
  return html`
    <h3>All keys</h3>
    <div class="key-list">
      ${[...new Set(keyed.map(({ group }) => group))].map(
        (name) => html`
        <table class="listing">
          <caption>${name}</caption>
          <tbody>
            ${keyed
              .filter(({ group }) => group === name)
              .map(
                (action) => html`
              <tr><th scope="row">${action.label}</th><td><kbd>${keyLabel(action)}</kbd></td></tr>`,
              )}
          </tbody>
        </table>`,
      )}
    </div>`;
}

export const help = { title: "Guide", View: Guide, wide: true };
