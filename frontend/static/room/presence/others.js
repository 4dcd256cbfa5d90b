/** Where the others point and look, and what they hold. */

/** @import { Signal } from "@preact/signals" */
/** @import { Presence } from "./types.js" */
import { batch, signal } from "@preact/signals";
import { on } from "../session/connection.js";
import { isMe, onPeople } from "./people.js";

/**
 * A map by person for each field, so that a moving cursor does not have the board redrawn.
 * @type {{[Field in keyof Presence]: Signal<Map<number, Presence[Field]>>}}
 */
export const others = {
  cursor: signal(new Map()),
  view: signal(new Map()),
  selection: signal(new Map()),
  draft: signal(new Map()),
  stamp: signal(new Map()),
  following: signal(new Map()),
};

/** @type {[string, Signal<Map<number, unknown>>][]} */
const fields = Object.entries(others);
const NOWHERE = Object.fromEntries(fields.map(([name]) => [name, null]));

/** @param {{id: number, [field: string]: unknown}[]} updates */
function update(updates) {
  batch(() => {
    for (const [name, known] of fields) {
      const changes = updates.filter(({ id, [name]: value }) => (value === null ? known.value.has(id) : value));
      if (!changes.length) continue;
      const next = new Map(known.value);
      for (const { id, [name]: value } of changes) {
        if (value) next.set(id, value);
        else next.delete(id);
      }
      known.value = next;
    }
  });
}

on("presence", (/** @type {{updates: {id: number}[]}} */ { updates }) => update(updates.filter(({ id }) => !isMe(id))));

onPeople("left", ({ id }) => update([{ id, ...NOWHERE }]));

on("close", () => {
  for (const [, known] of fields) known.value = new Map();
});
