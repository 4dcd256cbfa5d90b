/** Adding a pattern to a collection from the pattern's page. */
import { api, ensurePerson } from "../shared/api.js";
import { toast } from "../shared/toasts.js";
import { find, onSubmit, refresh } from "../site/dom.js";

const form = find("#collect-form", HTMLFormElement);
const { slug } = form.dataset;

onSubmit(form, async (fields) => {
  const note = fields.get("note") || undefined; // an empty one leaves alone what it may have already
  const chosen = fields.get("collection");
  await ensurePerson();
  const { name, url } = chosen
    ? await api("PUT", `collections/${chosen}/patterns/${slug}/`, { body: { note } })
    : await api("POST", "collections/", { body: { name: fields.get("name"), patterns: [{ slug, note }] } });
  await refresh("#collect-choices");
  find("#collect", HTMLDialogElement).close();
  toast(`Added to ${name}.`, { action: { label: "Open it", run: () => location.assign(url) } });
});
