/** The page of the patterns that use an object: a saved one, one in the fragment, or the file that was last sought. */
import { render } from "preact";
import { request } from "../shared/api.js";
import { attempt } from "../shared/toasts.js";
import { html } from "../shared/ui.js";
import { Uses } from "../shared/uses.js";
import { find } from "./dom.js";
import { sought } from "./sought.js";

const root = find("#uses", HTMLElement);

async function source() {
  if (root.dataset.slug) return (await request("GET", `/p/${root.dataset.slug}.rle`)).text();
  return new URLSearchParams(location.hash.slice(1)).get("part") ?? sought();
}

async function show() {
  const part = await source();
  if (part) render(html`<${Uses} source=${part} />`, root);
  else find("#find", HTMLDialogElement).showModal();
}

addEventListener("hashchange", () => location.reload());
attempt(show);
