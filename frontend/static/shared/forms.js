/** Work that a form or dialog does, and whose failure it shows itself. */

import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { attempt } from "./toasts.js";
import { html } from "./ui.js";

/** Runs work for a form or dialog, where a toast would be hidden. Show `WorkError` for its error. */
export function useWork() {
  const busy = useSignal(false);
  const error = useSignal("");
  /** @param {() => unknown} work */
  async function run(work) {
    [busy.value, error.value] = [true, ""];
    try {
      await attempt(work, (reason) => {
        error.value = reason;
      });
    } finally {
      busy.value = false;
    }
  }
  return { busy, error, run };
}

/** At the foot of a dialog it would otherwise be out of sight. @param {HTMLElement | null} notice */
const bringIntoView = (notice) => notice && requestAnimationFrame(() => notice.scrollIntoView({ block: "nearest" }));

/** @param {{work: ReturnType<typeof useWork>}} props */
export function WorkError({ work }) {
  return work.error.value && html`<p class="notice error" role="alert" ref=${bringIntoView}>${work.error}</p>`;
}

/** Loads something again whenever `inputs` change. The last result stays until the next one comes.
 * @template T @param {(signal: AbortSignal) => Promise<T>} load @param {unknown[]} inputs */
export function useLoaded(load, inputs) {
  const work = useWork();
  const result = useSignal(/** @type {T | null} */ (null));
  useEffect(() => {
    const controller = new AbortController();
    work.run(async () => {
      const loaded = await load(controller.signal);
      if (!controller.signal.aborted) result.value = loaded;
    });
    return () => controller.abort();
  }, inputs);
  return { result, work };
}

/** A submit handler that is given the form's fields. @param {(fields: Record<string, string>, form: HTMLFormElement) => unknown} handle */
export function submitting(handle) {
  return (/** @type {SubmitEvent & {currentTarget: HTMLFormElement}} */ event) => {
    event.preventDefault();
    const fields = Object.fromEntries(
      [...new FormData(event.currentTarget)].map(([name, value]) => [name, String(value)]),
    );
    handle(fields, event.currentTarget);
  };
}
