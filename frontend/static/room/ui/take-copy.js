import { api } from "../../shared/api.js";
import { useWork } from "../../shared/forms.js";
import { attempt } from "../../shared/toasts.js";
import { html, Icon } from "../../shared/ui.js";
import { slug } from "../session/state.js";

/** Forks the room, and goes there. @param {{kind?: string}} props */
export function TakeCopy({ kind = "" }) {
  const { busy } = useWork();
  async function takeCopy() {
    busy.value = true;
    await attempt(async () => {
      const copy = await api("POST", `rooms/${slug}/fork/`, { body: {} });
      location.assign(`/r/${copy.slug}`);
    });
    busy.value = false;
  }
  return html`
    <button type="button" class="button take-copy ${kind}" disabled=${busy.value} onClick=${takeCopy}
      title="Fork this board into a room of your own">
      <${Icon} name="git-fork" />Take a copy
    </button>`;
}
