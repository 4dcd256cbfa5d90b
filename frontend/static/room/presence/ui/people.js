/** The panel of who is here and, for the owner, of what they may do. */

/** @import { Person } from "../types.js" */
import { useSignal } from "@preact/signals";
import { WorkError } from "../../../shared/forms.js";
import { attempt, toast } from "../../../shared/toasts.js";
import { html, Icon } from "../../../shared/ui.js";
import { can, hasDrawing, pace, you } from "../../session/state.js";
import { ActionButton, grouped, Tabs } from "../../ui/controls.js";
import { TakeCopy } from "../../ui/take-copy.js";
import { setDrawing } from "../managing.js";
import { headcount, isMe, people } from "../people.js";
import { Access } from "./access.js";
import { NameForm } from "./name.js";
import { useMembers } from "./parts.js";
import { PersonRow } from "./person.js";

const byName = new Intl.Collator(undefined, { numeric: true });

/** Not by role, or a row would jump from under the finger that promotes it. @param {{persons: Person[]}} props */
function PersonList({ persons }) {
  const rank = (/** @type {Person} */ { id, role }) => (isMe(id) ? 0 : role === "owner" ? 1 : 2);
  const sorted = persons.toSorted((a, b) => rank(a) - rank(b) || byName.compare(a.name, b.name));
  return html`<ul class="person-list">${sorted.map((person) => html`<${PersonRow} key=${person.id} person=${person} />`)}</ul>`;
}

function Present() {
  const persons = [...people.value.values()];
  if (you.value && !people.value.has(you.value.id)) persons.push({ ...you.value, bot: false });
  const unlisted = headcount.value - persons.length;
  return html`
    <section class="stack">
      <h3>Here now: ${grouped(headcount.value)}</h3>
      <${PersonList} persons=${persons} />
      ${unlisted > 0 && html`<p class="hint">And ${grouped(unlisted)} more.</p>`}
      ${pace.value.spectator && html`<p class="hint">In a crowd, only the owner and those who are drawing are listed and show their cursors.</p>`}
    </section>`;
}

/** Members who are away, removed, or lost in the crowd. */
function Others() {
  const pages = useSignal(1);
  const isCrowd = headcount.value > people.value.size;
  const { result, work } = useMembers(pages.value);
  const absent = result.value?.members.filter(({ id }) => !people.value.has(id)) ?? [];
  if (!absent.length) return html`<${WorkError} work=${work} />`;
  return html`
    <section class="stack">
      <h3>${isCrowd ? "Other members" : "Not here now"}</h3>
      <${PersonList} persons=${absent} />
      ${result.value?.hasMore && html`<button type="button" class="button" onClick=${() => pages.value++}>Show more</button>`}
    </section>`;
}

function Everyone() {
  /** @param {"everyone" | "nobody"} drawing @param {string} news */
  const choose = (drawing, news) => attempt(() => setDrawing(drawing).then(() => toast(news, { topic: "role" })));
  return html`
    <div class="everyone">
      <${ActionButton} id="invite" text="Invite" kind="" />
      <${ActionButton} id="summon" text="All follow me" kind="" />
      <button type="button" class="button" onClick=${() => choose("nobody", "Everyone else is view-only, latecomers too.")}><${Icon} name="eye" />All view-only</button>
      <button type="button" class="button" onClick=${() => choose("everyone", "Everyone can draw, latecomers too.")}><${Icon} name="pencil" />All can draw</button>
    </div>`;
}

function People() {
  const isOwner = can("manage");
  return html`
    <div class="stack people">
      <${NameForm} />
      ${isOwner ? hasDrawing && html`<${Everyone} />` : html`<${TakeCopy} />`}
      <${Present} />
      ${isOwner && html`<${Others} />`}
    </div>`;
}

export const peoplePanel = {
  title: "People",
  View: () => (can("manage") ? html`<${Tabs} tabs=${{ People, Access }} />` : html`<${People} />`),
};
