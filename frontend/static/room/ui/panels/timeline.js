/** The slider that scrubs through history, and the edits along it. */

/** @import { Mark } from "../../editing/timeline.js" */
import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { api } from "../../../shared/api.js";
import { html } from "../../../shared/ui.js";
import { momentAt, startsOf } from "../../editing/timeline.js";
import { generation, shown } from "../../replica/client.js";
import { command } from "../../session/connection.js";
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

/**
 * A rewind cuts the line of history short, but the journal keeps the rest. So after a scrub the marks stay as they
 * were, and the slider can go forward again, until something else happens to the board.
 */
export function Timeline() {
  const marks = useSignal(/** @type {Mark[]} */ ([]));
  const position = useSignal(/** @type {number | null} */ (null));
  const scrub = useRef({ gesture: "", isHeld: false, isBusy: false, knownFrame: -1 }).current;

  useEffect(() => {
    async function refresh() {
      const { frame } = shown.value;
      if (scrub.isHeld || scrub.isBusy || frame <= scrub.knownFrame) return;
      scrub.knownFrame = frame;
      const history = await api("GET", `rooms/${slug}/history/`).catch(() => null);
      if (!history) scrub.knownFrame = -1;
      else if (!scrub.isHeld && scrub.knownFrame === frame)
        [marks.value, position.value, scrub.gesture] = [history.marks, null, uniqueId()];
    }
    refresh();
    const timer = setInterval(refresh, REFRESH_MILLISECONDS);
    return () => clearInterval(timer);
  }, []);

  /** @param {number} wanted */
  async function goTo(wanted) {
    position.value = wanted;
    if (scrub.isBusy) return;
    Object.assign(scrub, { isBusy: true, knownFrame: Infinity });
    for (let reached = -1; position.value !== reached; ) {
      reached = position.value;
      const ack = await command({ type: "rewind", ...momentAt(marks.value, reached), gesture: scrub.gesture });
      scrub.knownFrame = ack?.frame ?? -1;
      await new Promise((resolve) => setTimeout(resolve, SCRUB_MILLISECONDS));
    }
    scrub.isBusy = false;
  }

  if (!marks.value.length) return html`<p class="muted small">Loading…</p>`;
  const starts = startsOf(marks.value);
  const last = starts[marks.value.length] - 1;
  const at = position.value ?? last;
  const edits = marks.value
    .map((mark, index) => ({ ...mark, start: starts[index] }))
    .filter(({ action }) => action in DESCRIPTIONS);
  const hold = (/** @type {PointerEvent} */ { type }) => {
    scrub.isHeld = type === "pointerdown";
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
            <span>${DESCRIPTIONS[mark.action]}${mark.name && ` by ${mark.name}`}</span><span class="muted">${grouped(mark.generation)}</span>
          </button>
        </li>`,
        )}
    </ol>`;
}

function Now() {
  return html`<span>Generation ${grouped(generation.value)}</span>`;
}
