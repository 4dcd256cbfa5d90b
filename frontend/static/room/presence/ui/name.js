/** Our name: the form that changes it, and the question that a guest is asked in someone else's room. */

import { computed, useSignal } from "@preact/signals";
import { api } from "../../../shared/api.js";
import { submitting, useWork, WorkError } from "../../../shared/forms.js";
import { toast } from "../../../shared/toasts.js";
import { html, Icon } from "../../../shared/ui.js";
import { closeReason, guestId, you } from "../../session/state.js";
import { panel } from "../../ui/slots.js";
import { stored } from "../storage.js";

const LONGEST_NAME = 40;

/** The id of the guest who has chosen or kept their name in this browser. */
const named = stored("localStorage", "named", /** @type {number | null} */ (null));
const isUnnamed = computed(() => {
  return you.value?.id === guestId.value && you.value.role !== "owner" && you.value.id !== named.value;
});

function settleName() {
  named.value = you.value?.id ?? null;
}

// A name given elsewhere, as in another tab, answers the question too.
let previous = you.value;
you.subscribe((now) => {
  if (previous && now && previous.name !== now.name) settleName();
  previous = now;
});

/** With `asksAfresh` the field starts empty, which saves someone on a phone from deleting a made-up name.
 * @param {{asksAfresh?: boolean}} props */
export function NameForm({ asksAfresh }) {
  const work = useWork();
  const confirmation = useSignal("");
  const rename = submitting((body) =>
    work.run(async () => {
      confirmation.value = "";
      const { name } = await api("PATCH", "me/", { body });
      confirmation.value = `Everyone now sees you as ${name}.`;
      // The question goes once it is answered, and its words with it.
      if (asksAfresh) toast(confirmation.value, { topic: "name" });
      settleName();
    }),
  );
  return html`
    <form class="field name-form" onSubmit=${rename}>
      <div class="joined">
        <input name="name" required pattern=".*\\S.*" maxlength=${LONGEST_NAME} aria-label="Your name" placeholder="Your name"
          autocomplete="nickname" enterkeyhint="done" dir="auto" defaultValue=${asksAfresh ? "" : you.value?.name} />
        <button class="button ${asksAfresh ? "primary" : ""}">${asksAfresh ? "Save" : "Rename"}</button>
      </div>
      ${confirmation.value && html`<p class="hint" role="status">${confirmation}</p>`}
      <${WorkError} work=${work} />
    </form>`;
}

export function NamePrompt() {
  if (!isUnnamed.value || closeReason.value || panel.value) return null;
  return html`
    <div class="panel name-prompt">
      <p>You are here as <bdi>${you.value?.name}</bdi>.</p>
      <button type="button" class="button quiet square" aria-label="Keep this name" onClick=${settleName}>
        <${Icon} name="x" />
      </button>
      <${NameForm} asksAfresh />
    </div>`;
}
