/** A pattern's page. */
import { render } from "preact";
import { api, ensurePerson } from "../shared/api.js";
import { plotPopulation } from "../shared/graph.js";
import { toast } from "../shared/toasts.js";
import { html } from "../shared/ui.js";
import { copy, find, onPress, onSubmit, reasonOf, refresh } from "./dom.js";
import { Duplicates } from "./duplicates.js";
import { aboutOf } from "./fields.js";
import { fetchRle, mountPlayer, slug } from "./pattern-player.js";
import { openNewRoom } from "./rooms.js";

const path = `patterns/${slug}/`;

onPress("#open", () => openNewRoom({ pattern: slug }));

onPress("#like", async (button) => {
  const wasLiked = button.ariaPressed === "true";
  await ensurePerson();
  const { liked, likes } = await api(wasLiked ? "DELETE" : "POST", `${path}like/`);
  button.ariaPressed = String(liked);
  find(".count", HTMLElement, button).textContent = likes || "";
});

onPress("#fork", async () => {
  await ensurePerson();
  location.assign(`/p/${(await api("POST", `${path}fork/`, { body: {} })).slug}`);
});

onPress("#copy", async () => {
  await copy(await fetchRle());
  toast("The RLE is on your clipboard.");
});

onSubmit(document.querySelector("#edit-form"), async (fields) => {
  await api("PATCH", path, { body: aboutOf(fields) });
  location.reload();
});

onSubmit(document.querySelector("#delete-form"), async () => {
  await api("DELETE", path);
  location.replace("/gallery/mine");
});

/** A pattern that was saved a moment ago has no facts yet, so fetch them when it has. */
async function awaitAnalysis() {
  for (let pause = 300; document.querySelector("#facts[data-pending]"); pause = Math.min(pause * 1.5, 15_000)) {
    await new Promise((resolve) => setTimeout(resolve, pause));
    if ((await api("GET", path)).kind) await refresh("#facts");
  }
}

/** Tell the owner of those that were here first. @param {HTMLElement} notice */
async function showDuplicates(notice) {
  /** @type {{results: {created: string}[]}} */
  const { results } = await api("GET", `${path}duplicates/`);
  const earlier = results.filter(({ created }) => Date.parse(created) < Date.parse(notice.dataset.before ?? ""));
  render(html`<${Duplicates} patterns=${earlier} />`, notice);
}

/** @param {{step: number, populations: number[]}} history */
function drawPopulation({ step, populations }) {
  const generations = populations.map((_, index) => index * step);
  const { root } = plotPopulation(find("#graph", HTMLElement), [generations, populations], { height: 130 });
  root.role = "img";
  root.ariaLabel = `Between ${Math.min(...populations)} and ${Math.max(...populations)} cells, from generation 0 to ${generations.at(-1)}`;
}

async function showAnalysis() {
  await awaitAnalysis();
  const notice = document.getElementById("duplicates");
  if (notice) await showDuplicates(notice);
  drawPopulation(await api("GET", `${path}population/`));
}

mountPlayer();
showAnalysis().catch((error) => {
  find("#graph", HTMLElement).textContent = reasonOf(error);
});
