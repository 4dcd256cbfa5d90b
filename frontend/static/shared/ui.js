/** Preact's `html` tag, and icons. The icons' names are listed in scripts/icons.txt. */
import htm from "htm";
import { h } from "preact";

const SPRITE = new URL("../vendor/lucide-static/icons.svg", import.meta.url).pathname;

export const html = htm.bind(h);

/** @param {{name: string}} props */
export const Icon = ({ name }) => html`<svg class="icon" aria-hidden="true"><use href="${SPRITE}#${name}" /></svg>`;
