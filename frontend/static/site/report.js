/** Reporting a pattern or a collection to staff. */
import { api } from "../shared/api.js";
import { toast } from "../shared/toasts.js";
import { find, onSubmit } from "./dom.js";

const form = find("#report-form", HTMLFormElement);

onSubmit(form, async (fields) => {
  await api("POST", form.dataset.path ?? "", { body: { reason: fields.get("reason") } });
  find("#report", HTMLDialogElement).close();
  toast("Thank you. The staff will look at it.");
});
