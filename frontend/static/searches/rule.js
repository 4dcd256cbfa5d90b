/** A rule's page: the form that starts a search, and the census of all its public ones. */
import { render } from "preact";
import { startSearch } from "../shared/explore.js";
import { html } from "../shared/ui.js";
import { find, onSubmit } from "../site/dom.js";
import { Census } from "./census.js";
import { data } from "./data.js";

const { rule, symmetry, soups, longest } = data;

onSubmit(document.querySelector("#start"), (fields) =>
  startSearch({ ...Object.fromEntries(fields), rule, seed: String(fields.get("seed")).trim() || null }),
);

render(
  html`<${Census} path="searches/finds/" query=${{ rule, symmetry }} soups=${soups} longest=${longest} />`,
  find("#census", HTMLElement),
);
