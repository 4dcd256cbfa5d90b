/** The front page's way into a match. */

import { api, ensurePerson } from "../../shared/api.js";
import { find, onSubmit } from "../../site/dom.js";

onSubmit(find("#match-form", HTMLFormElement), async (fields) => {
  const level = fields.get("level");
  await ensurePerson();
  const { slug } = await api("POST", "matches/", { body: level ? { opponent: "computer", level } : {} });
  location.assign(`/r/${slug}`);
});
