/** The guide, for its own page and for the room's dialog. */
/** @import { ComponentChildren } from "preact" */
import { render } from "preact";
import { useState } from "preact/hooks";
import { html } from "../shared/ui.js";
import { Controls } from "./guide/controls.js";
import { Questions } from "./guide/questions.js";
import { Rules } from "./guide/rules.js";

const CHAPTERS = [
  { title: "How Life works", Chapter: Rules },
  { title: "Controls", Chapter: Controls },
  { title: "Questions", Chapter: Questions },
];

/** @type {Record<string, number>} */
const ARROWS = { ArrowLeft: -1, ArrowRight: 1 };

const styled = new Promise((resolve) => {
  const href = new URL("../css/guide.css", import.meta.url);
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
  link.onload = link.onerror = resolve;
  document.head.append(link);
});

/** @param {{allKeys?: ComponentChildren}} props */
function Guide({ allKeys }) {
  const [open, setOpen] = useState(0);
  const { Chapter } = CHAPTERS[open];

  /** @param {KeyboardEvent} event */
  function moveByArrow({ key }) {
    if (!ARROWS[key]) return;
    const next = (open + ARROWS[key] + CHAPTERS.length) % CHAPTERS.length;
    setOpen(next);
    document.getElementById(`guide-tab-${next}`)?.focus();
  }

  const tabs = CHAPTERS.map(
    ({ title }, index) => html`<button type="button" role="tab" id="guide-tab-${index}" aria-selected=${index === open}
      tabindex=${index === open ? 0 : -1} onClick=${() => setOpen(index)}>${title}</button>`,
  );
  return html`<div class="guide">
    <div role="tablist" aria-label="Chapters" onKeyDown=${moveByArrow}>${tabs}</div>
    <div role="tabpanel" tabindex="0" aria-labelledby="guide-tab-${open}"><${Chapter} allKeys=${allKeys} /></div>
  </div>`;
}

/**
 * Show the guide in an element. Its headings are h3.
 * @param {Element} element
 * @param {ComponentChildren} [allKeys] A room's full list, to follow the main keys
 * @returns {() => void} takes it down again
 */
export function mountGuide(element, allKeys) {
  const mounted = styled.then(() => render(html`<${Guide} allKeys=${allKeys} />`, element));
  return () => void mounted.then(() => render(null, element));
}
