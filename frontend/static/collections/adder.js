/** A search of the gallery and one's own patterns, from which to add to a collection. */

/** @import { Listed } from "./types.js" */
import { useSignal } from "@preact/signals";
import { useLoaded, useWork, WorkError } from "../shared/forms.js";
import { listPatterns, searchPatterns } from "../shared/library.js";
import { html, Icon } from "../shared/ui.js";

/** @typedef {{add: (slug: string) => Promise<unknown>, has: (slug: string) => boolean}} Target */

/** @param {Target & {pattern: Listed}} props */
function Candidate({ pattern: { slug, name, thumbnail }, add, has }) {
  const work = useWork();
  const isIn = !work.busy.value && has(slug);
  return html`<li>
    <img src=${thumbnail} alt="" loading="lazy" />
    <div><strong>${name}</strong><${WorkError} work=${work} /></div>
    <button class="button" aria-label="${isIn ? "Added" : "Add"} ${name}" aria-disabled=${isIn || work.busy.value}
      onClick=${() => work.run(() => add(slug))}><${Icon} name=${isIn ? "check" : "plus"} />${isIn ? "Added" : "Add"}</button>
  </li>`;
}

/** @param {Target} target */
export function Adder(target) {
  const typed = useSignal("");
  const words = typed.value.trim();
  const { result, work } = useLoaded(
    (signal) => (words ? searchPatterns(words, signal) : listPatterns({}, signal)),
    [words],
  );
  /** @param {Event & {currentTarget: HTMLInputElement}} event */
  const type = ({ currentTarget }) => {
    typed.value = currentTarget.value;
  };
  const found = work.error.value ? null : result.value;
  return html`
    <input aria-label="Search patterns" placeholder="Search, or paste a pattern’s link" value=${typed.value} onInput=${type} />
    <div class="candidates">
      <${WorkError} work=${work} />
      ${found?.length === 0 && html`<p class="muted">No pattern matches that.</p>`}
      <ul class="rows">${found?.map((pattern) => html`<${Candidate} key=${pattern.slug} pattern=${pattern} ...${target} />`)}</ul>
    </div>`;
}
