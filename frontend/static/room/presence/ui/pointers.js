/** The others' cursors and pings. They are elements, so that they move without the board being redrawn. */

/** @import { Ping } from "../pings.js" */
import { useSignal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { clamp } from "../../../life/geometry.js";
import { html, Icon } from "../../../shared/ui.js";
import { camera } from "../../board/view.js";
import { keepFocus } from "../../ui/controls.js";
import { leader, summoner } from "../follow.js";
import { others } from "../others.js";
import { nameOf, people } from "../people.js";
import { lookAt, pings } from "../pings.js";
import { Tween } from "../tween.js";
import { tint } from "./parts.js";

const [CLEAR_OF_SIDES, CLEAR_OF_BARS] = [150, 240]; // pixels
const REST_MILLISECONDS = 6000; // after which a cursor's name stops covering the board

/** @param {number} left @param {number} top */
const at = (left, top) => ({ translate: `${left}px ${top}px` });

/** @param {number} left @param {number} top */
function isOnScreen(left, top) {
  return left >= 0 && top >= 0 && left <= camera.value.width && top <= camera.value.height;
}

/** @param {{id: number}} props */
function Label({ id }) {
  return html`<span class="label">${people.value.get(id)?.bot && html`<${Icon} name="bot" />`}<bdi>${nameOf(id)}</bdi></span>`;
}

/** It moves in cells, not pixels, so that it stays with the board while we pan.
 * @param {{id: number, place: [number, number]}} props */
function Cursor({ id, place }) {
  const shown = useSignal(/** @type {number[]} */ (place));
  const restsAt = useSignal(/** @type {unknown} */ (null));
  const tween = useMemo(() => new Tween(110), []);
  useEffect(() => {
    tween.start(shown.value, place, (between) => {
      shown.value = between;
    });
    const timer = setTimeout(() => {
      restsAt.value = place;
    }, REST_MILLISECONDS);
    return () => [tween.stop(), clearTimeout(timer)];
  }, [place]);
  const [left, top] = camera.value.toScreen(shown.value[0], shown.value[1]);
  return (
    isOnScreen(left, top) &&
    html`
    <div class="cursor tinted ${restsAt.value === place ? "resting" : ""}" aria-hidden="true" style=${{ ...tint(id), ...at(left, top) }}>
      <${Icon} name="mouse-pointer-2" /><${Label} id=${id} />
    </div>`
  );
}

/** Off screen, it is an arrow near the edge that takes us there. @param {{ping: Ping}} props */
function PingMark({ ping }) {
  const { width, height } = camera.value;
  const [left, top] = camera.value.toScreen(ping.x, ping.y);
  if (isOnScreen(left, top)) {
    return html`<div class="ping tinted" aria-hidden="true" style=${{ ...tint(ping.by), ...at(left, top) }}><${Label} id=${ping.by} /></div>`;
  }
  const [across, down] = [Math.min(CLEAR_OF_SIDES, width / 4), Math.min(CLEAR_OF_BARS, height / 3)];
  const [x, y] = [clamp(left, across, width - across), clamp(top, down, height - down)];
  return html`
    <button type="button" class="ping-arrow tinted" style=${{ ...tint(ping.by), ...at(x, y) }}
      aria-label="Go to where ${nameOf(ping.by)} points" onMouseDown=${keepFocus} onClick=${() => lookAt(ping)}>
      <span style=${{ rotate: `${Math.atan2(top - y, left - x)}rad` }}><${Icon} name="arrow-right" /></span>
      <bdi>${nameOf(ping.by)}</bdi>
    </button>`;
}

/** While the owner presents, thirty onlookers' cursors would hide the board. @param {number} id */
function isOnlooker(id) {
  return summoner.value !== null && people.value.get(id)?.role === "viewer";
}

export function Pointers() {
  const cursors = [...others.cursor.value].filter(([id]) => !isOnlooker(id));
  return html`
    <div class="pointers">
      ${leader.value !== null && html`<div class="followed tinted" style=${tint(leader.value)} />`}
      ${cursors.map(([id, place]) => html`<${Cursor} key=${id} id=${id} place=${place} />`)}
      ${pings.value.map((ping) => html`<${PingMark} key=${ping} ping=${ping} />`)}
    </div>`;
}
