/** The slider that scrubs through history, and the edits along it. */

/** @import { Mark } from "../../editing/timeline.js" */
/** @import { Command } from "../../session/protocol.js" */
import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { api } from "../../../shared/api.js";
import { html } from "../../../shared/ui.js";
import { carefully } from "../../editing/history.js";
import { momentAt, startsOf, wholeLine } from "../../editing/timeline.js";
import { generation, shown } from "../../replica/client.js";
import { outbox } from "../../session/connection.js";
import { uniqueId } from "../../session/outbox.js";
import { can, slug } from "../../session/state.js";
import { grouped } from "../controls.js";

const REFRESH_MILLISECONDS = 700;
const SCRUB_MILLISECONDS = 120;
const MOST_LISTED = 6;

/** @type {Record<string, string>} */
const DESCRIPTIONS = {
  create: "Room made",
  paint: "Drawn on",
  stamp: "Stamped",
  erase: "Erased",
  move: "Moved",
  clear: "Cleared",
  randomize: "Randomized",
  configure: "Settings changed",
  undo: "Undone",
  redo: "Redone",
  restore: "Snapshot restored",
  take_back: "Drawing taken back",
};

/** After a rewind the slider can go forward again, until something else happens to the board. */
export function Timeline() {
  const marks = useSignal(/** @type {Mark[]} */ ([]));
  const position = useSignal(0);
  const scrub = useRef({ gesture: uniqueId(), isHeld: false, isBusy: false, reached: 0, knownFrame: -1 }).current;

  useEffect(() => {
    async function refresh() {
      const { frame } = shown.value;
      if (scrub.isHeld || scrub.isBusy || frame <= scrub.knownFrame) return;
      scrub.knownFrame = frame;
      const history = await api("GET", `rooms/${slug}/history/`).catch(() => null);
      if (!history) scrub.knownFrame = -1;
      else if (!scrub.isHeld && scrub.knownFrame === frame) {
        const { line, present } = wholeLine(history);
        [marks.value, position.value, scrub.reached, scrub.gesture] = [line, present, present, uniqueId()];
      }
    }
    refresh();
    const timer = setInterval(refresh, REFRESH_MILLISECONDS);
    return () => clearInterval(timer);
  }, []);

  /** A drag that passes other people's work leaves the board where it is, and the question comes when it ends.
   * @param {number} wanted */
  async function goTo(wanted) {
    position.value = wanted;
    if (scrub.isBusy) return;
    Object.assign(scrub, { isBusy: true, knownFrame: Infinity });
    let frame = -1;
    while (position.value !== scrub.reached) {
      const [target, isDragging] = [position.value, scrub.isHeld];
      /** @type {Command} */
      const order = { type: "rewind", ...momentAt(marks.value, target), gesture: scrub.gesture };
      const answer = isDragging ? await outbox.post({ ...order, careful: true }) : await carefully(order);
      if (answer?.type === "ack") [scrub.reached, frame] = [target, answer.frame];
      else if (!isDragging) position.value = scrub.reached;
      else if (scrub.isHeld && position.value === target) break;
      await new Promise((resolve) => setTimeout(resolve, SCRUB_MILLISECONDS));
    }
    Object.assign(scrub, { isBusy: false, knownFrame: frame });
  }

  if (!marks.value.length) return html`<p class="muted small">Loading…</p>`;
  const starts = startsOf(marks.value);
  const last = starts[marks.value.length] - 1;
  const at = position.value;
  const edits = marks.value
    .map((mark, index) => ({ ...mark, start: starts[index] }))
    .filter(({ action }) => action in DESCRIPTIONS);
  const hold = (/** @type {PointerEvent} */ { type }) => {
    scrub.isHeld = type === "pointerdown";
    if (!scrub.isHeld && position.value !== scrub.reached) goTo(position.value);
  };
  return html`
    <div class="field">
      <input type="range" aria-label="Timeline" min="0" max=${last} value=${at} disabled=${!can("rewind")}
        aria-valuetext="Generation ${momentAt(marks.value, at).generation}"
        onPointerDown=${hold} onPointerUp=${hold} onPointerCancel=${hold}
        onInput=${(/** @type {{currentTarget: HTMLInputElement}} */ event) => goTo(event.currentTarget.valueAsNumber)} />
      <div class="row spread hint"><span>Oldest kept</span><${Now} /></div>
    </div>
    <ol class="entries">
      ${edits
        .slice(-MOST_LISTED)
        .reverse()
        .map(
          (mark) => html`
        <li key=${mark.seq}>
          <button type="button" class="button quiet entry" disabled=${!can("rewind")} onClick=${() => goTo(mark.start)}>
            <span class=${mark.start > at ? "muted" : ""}>${DESCRIPTIONS[mark.action]}${mark.name && ` by ${mark.name}`}</span><span class="muted">${grouped(mark.generation)}</span>
          </button>
        </li>`,
        )}
    </ol>`;
}

function Now() {
  return html`<span>Generation ${grouped(generation.value)}</span>`;
}
