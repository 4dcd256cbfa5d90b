/** The room's rule table, if it is not built in. A pattern that names it means nothing without it. */

import { effect, signal } from "@preact/signals";
import { api } from "../../shared/api.js";
import { tableIn } from "../../shared/rule-files.js";
import { attempt } from "../../shared/toasts.js";
import { rule } from "../replica/client.js";
import { slug } from "../session/state.js";

/** The text of its .rule file; "" if the rule needs none, and null until we know. */
export const ownTable = signal(/** @type {string | null} */ (""));

effect(() => {
  const mayHaveOne = (rule.value.kernel ?? "tree") === "tree";
  ownTable.value = mayHaveOne ? null : "";
  if (!mayHaveOne) return;
  const fetching = new AbortController();
  attempt(async () => {
    ownTable.value = tableIn((await api("GET", `rooms/${slug}/rule/`, { signal: fetching.signal })).text);
  });
  return () => fetching.abort();
});
