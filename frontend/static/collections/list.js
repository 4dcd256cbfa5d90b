/** The lists of collections. */
import { api, ensurePerson } from "../shared/api.js";
import { onSubmit } from "../site/dom.js";

onSubmit(document.querySelector("#new-form"), async (fields) => {
  await ensurePerson();
  location.assign((await api("POST", "collections/", { body: Object.fromEntries(fields) })).url);
});
