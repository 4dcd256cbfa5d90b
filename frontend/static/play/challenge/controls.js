/** What an attempt's room has beyond any other: the brief above the board, and the try below it. */

import { computed, signal } from "@preact/signals";
import { generation } from "../../room/replica/client.js";
import { can, slug } from "../../room/session/state.js";
import { ActionButton, CopyField, grouped, keepFocus } from "../../room/ui/controls.js";
import { attempt } from "../../shared/toasts.js";
import { html, Icon } from "../../shared/ui.js";
import { drawn, facts, hasRun, isChecking, isPupil, isTeacher, verdict } from "./attempt.js";
import { showThisRoom } from "./showing.js";

export const isFolded = signal(false);
export const showsHint = signal(false);

const progress = computed(() => {
  const most = facts.value?.challenge.max_cells;
  if (hasRun.value) return `Generation ${grouped(generation.value)}`;
  return `${grouped(drawn.value)}${most ? ` of ${grouped(most)}` : ""} ${(most ?? drawn.value) === 1 ? "cell" : "cells"}`;
});

/** @param {import("@preact/signals").Signal<boolean>} flag */
const toggling = (flag) => () => {
  flag.value = !flag.value;
};

export function Brief() {
  if (!facts.value) return null;
  const { challenge, attempt: progress } = facts.value;
  const hasWords = isPupil.value && Boolean(challenge.brief);
  return html`
    <section class="panel brief" aria-label="The challenge">
      <header>
        <p>
          ${!isPupil.value && html`<strong><bdi>${progress.name}</bdi>’s board. </strong>`}${challenge.task}${" "}
          ${progress.solved && html`<span class="badge solved"><${Icon} name="check" />Solved</span>`}
        </p>
        ${
          hasWords &&
          html`<button type="button" class="button quiet square" aria-label="Brief" aria-expanded=${!isFolded.value}
            onMouseDown=${keepFocus} onClick=${toggling(isFolded)}><${Icon} name=${isFolded.value ? "chevron-down" : "chevron-up"} /></button>`
        }
      </header>
      ${hasWords && !isFolded.value && html`<p class="words" dir="auto">${challenge.brief}</p>`}
      ${showsHint.value && html`<p class="words tip" dir="auto">${challenge.hint}</p>`}
      <${Links} />
    </section>`;
}

function Links() {
  if (!facts.value) return null;
  const { challenge, shown } = facts.value;
  const isShown = shown?.room === slug;
  if (!can("draw"))
    return html`<div class="row"><a class="button" href="/c/${challenge.slug}">Back to my board</a></div>`;
  return html`
    <div class="row">
      ${
        challenge.hint &&
        html`<button type="button" class="button quiet" aria-pressed=${showsHint.value} onMouseDown=${keepFocus}
          onClick=${toggling(showsHint)}><${Icon} name="sparkles" />Hint</button>`
      }
      ${
        isTeacher.value
          ? html`
            <a class="button quiet" href="/c/${challenge.slug}/wall"><${Icon} name="grid-3x3" />Wall</a>
            <button type="button" class="button quiet" onClick=${() => attempt(() => showThisRoom(!isShown))}>
              <${Icon} name="presentation" />${isShown ? "Stop showing" : "Show to all"}
            </button>`
          : html`
            <a class="button quiet" href="/challenges"><${Icon} name="list" />All challenges</a>
            ${isShown && html`<span class="badge"><${Icon} name="eye" />The class is watching</span>`}
            ${shown && !isShown && html`<a class="button quiet" href="/r/${shown.room}"><${Icon} name="eye" />Watch <bdi>${shown.name}</bdi></a>`}`
      }
    </div>`;
}

/** The room's own link lets nobody in. */
export function ChallengeLink() {
  const hint = "Whoever opens it gets a board of their own.";
  return (
    facts.value && html`<${CopyField} label="Link to this challenge" value=${facts.value.challenge.url} hint=${hint} />`
  );
}

export function Try() {
  if (!facts.value) return null;
  const { challenge, attempt: progressed, next } = facts.value;
  const isDone = verdict.value?.solved || (progressed.solved && !verdict.value);
  const onward = isDone && !challenge.author && (next ? [`/c/${next}`, "Next"] : ["/challenges", "Finish"]);
  const tone = verdict.value?.solved ? "" : "warning";
  return html`
    <div class="verdict" role="status">
      ${isChecking.value && html`<p class="notice">Checking…</p>`}
      ${
        !isChecking.value &&
        verdict.value &&
        html`<p class="notice ${tone}">${verdict.value.decided && html`<strong>${verdict.value.solved ? "Solved! " : "Not yet. "}</strong>`}${verdict.value.detail}</p>`
      }
    </div>
    <div class="bar panel try" role="group" aria-label="Your try">
      <span id="progress">${progress}</span>
      ${
        hasRun.value
          ? html`<${ActionButton} id="back-to-drawing" text="Back to drawing" kind=${onward ? "" : "primary"} />`
          : html`<${ActionButton} id="try" text="Try it" kind=${onward ? "" : "primary"} />`
      }
      ${onward && html`<a class="button primary" href=${onward[0]}>${onward[1]}</a>`}
    </div>`;
}
