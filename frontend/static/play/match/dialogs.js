/** The rules, and the invitation. */

import { OnlyThisComputer } from "../../room/presence/ui/invitation.js";
import { address, can, room, slug } from "../../room/session/state.js";
import { CopyField, isCompact } from "../../room/ui/controls.js";
import { Keys } from "../../room/ui/dialogs/help.js";
import { api } from "../../shared/api.js";
import { useLoaded } from "../../shared/forms.js";
import { html } from "../../shared/ui.js";
import { ROUNDS } from "./moves.js";
import { Legend } from "./pieces.js";
import { match } from "./state.js";

function Rules() {
  return html`
    <p>Leave your opponent with no cells. On your turn, do one of these:</p>
    <ul class="match-rules">
      <li><strong>Kill</strong> any one cell: tap it.</li>
      <li><strong>Bring a cell to life:</strong> tap an empty square, and then two of your own cells to give up.</li>
      <li><strong>Pass.</strong></li>
    </ul>
    <p>
      Then one generation of <a href="/guide" target="_blank">Life</a> runs. A cell with two or three neighbours lives on. An empty
      square with three comes to life, for whoever has most of them. The board shows what your move would do before you play it:
    </p>
    <${Legend} />
    <p>
      It is a draw if both run out of cells together, or after ${ROUNDS} rounds. You have ${match.value?.clock} seconds for a
      turn. Then the clock passes for you, and the third time it resigns.
    </p>
    ${!isCompact.value && html`<${Keys} />`}`;
}

const isPrivate = () => room.value?.visibility === "private";

/** The link to pass on. Only the owner has its QR code, and the one that opens a private room. @returns {{url: string, qr?: string}} */
export function useLink() {
  const { result } = useLoaded(async (signal) => can("manage") && api("GET", `rooms/${slug}/links/`, { signal }), []);
  return result.value?.[isPrivate() ? "editor" : "address"] ?? { url: address };
}

function Invitation() {
  const { url, qr } = useLink();
  const isOpen = match.value?.state === "waiting" && !match.value.invited;
  const hint = isOpen ? "The first to take the seat plays. Everyone else can watch." : "Whoever opens it can watch.";
  return html`
    ${qr && html`<img class="match-qr" src=${qr} alt="QR code of the link" />`}
    ${isPrivate() && !can("manage") && html`<p class="notice">This room is private, so the link lets nobody new in.</p>`}
    <${OnlyThisComputer} url=${address} />
    <${CopyField} label="Link to this match" value=${url} hint=${hint} />`;
}

export const rules = { title: "How to play", View: Rules };
export const invitation = { title: "Invite", View: Invitation };
