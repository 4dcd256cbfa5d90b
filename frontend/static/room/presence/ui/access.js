/** The owner's two questions: who can get in, and what they can do. */

/** @import { Power, Room } from "../../session/protocol.js" */
import { useSignal } from "@preact/signals";
import { useId } from "preact/hooks";
import { useWork, WorkError } from "../../../shared/forms.js";
import { attempt } from "../../../shared/toasts.js";
import { html, Icon } from "../../../shared/ui.js";
import { hasDrawing, room } from "../../session/state.js";
import { listed } from "../../ui/words.js";
import { changeRoom, deleteRoom, setDrawing, setEntry } from "../managing.js";
import { useMembers } from "./parts.js";

const ENTRIES = {
  public: ["Anyone", "The room is listed on the front page."],
  unlisted: ["Anyone with a link", "Its address is enough."],
  private: ["Only people you invite", "By the link or QR code under Invite."],
  locked: ["Nobody new", "Those who can get in now still can."],
};
const DRAWINGS = {
  everyone: ["Everyone can draw", "However and whenever they come in."],
  edit_link: ["The edit link lets them draw", "Everyone else watches."],
  nobody: ["Everyone watches", "However and whenever they come in."],
};
/** @type {[Power, string][]} */
const RESERVABLE = [
  ["run", "Play, pause, step and set the speed"],
  ["clear", "Clear the board"],
  ["randomize", "Randomize"],
  ["rewind", "Go back in time"],
  ["settings", "Change the rule, size and edges"],
];

/** A choice stays marked while it is being made, which may take a question.
 * @param {{legend: string, options: Record<string, string[]>, value: string, onChoose: (value: any) => unknown}} props */
function Question({ legend, options, value, onChoose }) {
  const [group, work] = [useId(), useWork()];
  const wanted = useSignal(/** @type {string | null} */ (null));
  /** @param {string} option */
  async function choose(option) {
    wanted.value = option;
    await work.run(() => onChoose(option));
    if (wanted.value === option) wanted.value = null;
  }
  return html`
    <fieldset>
      <legend>${legend}</legend>
      ${Object.entries(options).map(
        ([option, [label, meaning]]) => html`
        <label class="check">
          <input type="radio" name=${group} checked=${option === (wanted.value ?? value)} onChange=${() => choose(option)} />
          <span>${label}<span class="hint">${meaning}</span></span>
        </label>`,
      )}
      <${WorkError} work=${work} />
    </fieldset>`;
}

/** Those for whom the answer above does not hold. @param {{drawing: Room["drawing"]}} props */
function Exceptions({ drawing }) {
  const members = useMembers(1).result.value?.members ?? [];
  const usual = drawing === "everyone" ? "editor" : "viewer";
  const names = members.filter(({ role, can_enter }) => can_enter && role !== usual).map(({ name }) => name);
  if (!names.length) return null;
  if (drawing === "edit_link") return html`<p class="hint">Now ${listed(names)} can draw.</p>`;
  return html`
    <p class="notice"><span>
      Except that ${listed(names)} can ${usual === "editor" ? "only watch" : "draw"}.${" "}
      <button type="button" class="link" onClick=${() => attempt(() => setDrawing(drawing))}>Treat all alike</button>
    </span></p>`;
}

/** @param {{reserved: Power[]}} props */
function Reserved({ reserved }) {
  /** @param {Power} power */
  function toggle(power) {
    const others = reserved.filter((kept) => kept !== power);
    attempt(() => changeRoom({ reserved: reserved.includes(power) ? others : [...others, power] }));
  }
  return html`
    <fieldset>
      <legend>Only you may</legend>
      ${RESERVABLE.map(
        ([power, label]) => html`
        <label class="check"><input type="checkbox" checked=${reserved.includes(power)} onChange=${() => toggle(power)} />${label}</label>`,
      )}
    </fieldset>`;
}

export function Access() {
  if (!room.value) return null;
  const { visibility, locked, drawing, reserved } = room.value;
  return html`
    <div class="stack access">
      <${Question} legend="Who can get in?" options=${ENTRIES} value=${locked ? "locked" : visibility} onChoose=${setEntry} />
      ${
        hasDrawing &&
        html`
      <${Question} legend="What can they do?" options=${DRAWINGS} value=${drawing} onChoose=${setDrawing} />
      <${Exceptions} key=${drawing} drawing=${drawing} />
      <${Reserved} reserved=${reserved} />`
      }
      <button type="button" class="button danger" onClick=${() => attempt(deleteRoom)}><${Icon} name="trash-2" />Delete the room</button>
    </div>`;
}

export const accessDialog = { title: "Access", View: Access };
