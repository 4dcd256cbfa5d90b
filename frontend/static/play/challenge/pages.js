/** The list of challenges and a challenge's own page: their pictures, and the ways to begin. */

import { stored } from "../../room/presence/storage.js";
import { api, ensurePerson } from "../../shared/api.js";
import { find, onPress, onSubmit } from "../../site/dom.js";
import { cards, Miniature } from "./miniature.js";

for (const card of cards) new Miniature(find(`canvas[data-slug="${card.slug}"]`, HTMLCanvasElement), card);

for (const button of document.querySelectorAll("[data-makes]")) {
  onPress(button, async () => {
    await ensurePerson();
    const { slug } = await api("POST", "rooms/", { body: { name: "New challenge", topology: "infinite" } });
    location.assign(`/r/${slug}#challenge`);
  });
}

const form = /** @type {HTMLFormElement | null} */ (document.getElementById("begin"));

onSubmit(form, async (fields) => {
  const { id } = await ensurePerson();
  if (fields.has("name")) {
    await api("PATCH", "me/", { body: { name: fields.get("name") } });
    stored("localStorage", "named", id).value = id; // so that no room asks again
  }
  const { slug } = await api("POST", `challenges/${cards[0].slug}/attempts/`);
  location.replace(`/r/${slug}`);
});

if (form) {
  find("button", HTMLButtonElement, form).disabled = false; // until now the browser would have sent the form itself
  if ("atOnce" in form.dataset) form.requestSubmit();
}

// A class needs a copy of its own, since the wall of a challenge belongs to its author.
for (const button of document.querySelectorAll("[data-sets]")) {
  onPress(button, async () => {
    await ensurePerson();
    const original = await api("GET", `challenges/${button.getAttribute("data-sets")}/`);
    const { name, brief, hint, rule, start, area, max_cells, goal } = original;
    const copy = await api("POST", "challenges/", { body: { name, brief, hint, rule, start, area, max_cells, goal } });
    location.assign(`/c/${copy.slug}/wall`);
  });
}
