/** The owner's edit and view links, with their QR codes: small in the Share tab, and large for a projector. */

/** @import { Signal } from "@preact/signals" */
/** @import { Link } from "../types.js" */
import { computed, signal } from "@preact/signals";
import { api } from "../../../shared/api.js";
import { useLoaded, WorkError } from "../../../shared/forms.js";
import { html, Icon } from "../../../shared/ui.js";
import { can, room, slug } from "../../session/state.js";
import { CopyField, grouped } from "../../ui/controls.js";
import { ask } from "../../ui/messages.js";
import { openDialog } from "../../ui/slots.js";
import { headcount } from "../people.js";
import { accessDialog } from "./access.js";
import { Choice } from "./parts.js";

const LINKS = `rooms/${slug}/links/`;
const NAMES = { editor: "Edit link", viewer: "View link" };
const OUTCOMES = { editor: "Whoever uses this can draw.", viewer: "Whoever uses this can watch, but not draw." };
const LOCKED = "The room is locked, so this lets nobody new in.";
const THIS_COMPUTER = /^(localhost|127\.[\d.]+|\[::1\])$/;

/** @type {Signal<"editor" | "viewer">} */
const choice = signal("viewer");
/** Only a link that keeps its word is on offer. */
const role = computed(() => {
  const drawing = room.value?.drawing;
  return drawing === "edit_link" ? choice.value : drawing === "nobody" ? "viewer" : "editor";
});

/** @param {{url: string}} props */
export function OnlyThisComputer({ url }) {
  return (
    THIS_COMPUTER.test(new URL(url).hostname) &&
    html`<p class="notice warning">This link works only on this computer. To let phones in, start the server with <code>lifeserver serve --lan</code>.</p>`
  );
}

/** @param {{large?: boolean}} props */
function Invitation({ large }) {
  const { result, work } = useLoaded((signal) => api("GET", LINKS, { signal }), []);
  /** @type {Link | undefined} */
  const link = result.value?.[role.value];
  if (!link) return html`<${WorkError} work=${work} />`;
  const name = NAMES[role.value];
  /** @param {"editor" | "viewer"} chosen */
  function choose(chosen) {
    choice.value = chosen;
  }
  async function replace() {
    const text = "The old link and its QR code stop working. Those who have used it stay in the room.";
    if (!(await ask(`Replace the ${name.toLowerCase()}?`, text, ["Replace"]))) return;
    result.value = await api("POST", LINKS, { body: { role: role.value } });
  }
  return html`
    <div class="invitation ${large ? "large" : ""}">
      <img src=${link.qr} alt="QR code of the ${name.toLowerCase()}" />
      <div class="stack">
        ${large && html`<p class="welcome-to"><bdi>${room.value?.name}</bdi><span role="status">${grouped(headcount.value)} here</span></p>`}
        ${
          room.value?.drawing === "edit_link" &&
          html`<${Choice} legend="Invite people to" options=${{ editor: "Draw", viewer: "Watch" }} value=${role.value} onChoose=${choose} />`
        }
        <p class=${room.value?.locked ? "notice warning" : "hint"}><span>${room.value?.locked ? LOCKED : OUTCOMES[role.value]}${" "}
          <button type="button" class="link" aria-label="Change access" onClick=${() => openDialog(accessDialog)}>Change</button></span>
        </p>
        <div class="row">
          ${!large && html`<button type="button" class="button" onClick=${() => openDialog(projector)}><${Icon} name="maximize" />Show large</button>`}
          <button type="button" class="button" onClick=${() => work.run(replace)}><${Icon} name="refresh-cw" />Replace the link</button>
        </div>
      </div>
      <div class="stack about-link">
        <${OnlyThisComputer} url=${link.url} />
        <${CopyField} label=${name} value=${link.url} />
        <${WorkError} work=${work} />
      </div>
    </div>`;
}

export function InviteSection() {
  const isPrivate = room.value?.visibility === "private";
  return html`
    ${isPrivate && html`<p class="notice">This room is private, so those links let nobody new in. That takes the owner’s invitation.</p>`}
    ${can("manage") && html`<${Invitation} />`}`;
}

export const projector = { title: "Scan to join", View: () => html`<${Invitation} large />`, wide: true };
