/** What lies over the board: the side panel and dialogs. */

/** @import { ComponentChildren } from "preact" */
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { html, Icon } from "../../shared/ui.js";
import { canvas } from "../board/view.js";
import { closeReason } from "../session/state.js";
import { question } from "./messages.js";
import { dialog, panel, togglePanel } from "./slots.js";

/** @param {{id: string, title: string, onClose?: () => void}} props */
function Heading({ id, title, onClose }) {
  return html`
    <header>
      <h2 id=${id}>${title}</h2>
      ${onClose && html`<button type="button" class="button quiet square" aria-label="Close" onClick=${onClose}><${Icon} name="x" /></button>`}
    </header>`;
}

/** Tab goes round inside a dialog, where the browser would let it out to its own bars.
 * @param {KeyboardEvent & {currentTarget: HTMLElement}} event */
function holdFocus(event) {
  if (event.key !== "Tab") return;
  /** @type {NodeListOf<HTMLElement>} */
  const controls = event.currentTarget.querySelectorAll(
    "a[href], button, input, select, textarea, summary, [tabindex]",
  );
  const stops = [...controls].filter(
    (stop) => stop.tabIndex >= 0 && !stop.matches(":disabled") && stop.getClientRects().length,
  );
  if (document.activeElement !== stops.at(event.shiftKey ? 0 : -1)) return;
  event.preventDefault();
  stops.at(event.shiftKey ? -1 : 0)?.focus();
}

/** Without `onClose` it cannot be closed.
 * @param {{title: string, wide?: boolean, onClose?: () => void, children: ComponentChildren}} props */
function Modal({ title, wide, onClose, children }) {
  const element = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const id = useId();
  useLayoutEffect(() => {
    const shown = element.current;
    shown?.showModal();
    return () => shown?.close();
  }, []);
  /** @param {Event} event */
  function cancel(event) {
    if (event.target !== element.current) return;
    event.preventDefault();
    onClose?.();
  }
  return html`
    <dialog ref=${element} class="dialog ${wide ? "wide" : ""}" aria-labelledby=${id}
      onCancel=${cancel} onPointerDown=${cancel} onKeyDown=${holdFocus}>
      <${Heading} id=${id} title=${title} onClose=${onClose} />
      <div class="dialog-body stack">${children}</div>
    </dialog>`;
}

export function Dialogs() {
  if (closeReason.value) {
    return html`
      <${Modal} key="closeReason" title="You are out of this room">
        <p>${closeReason.value.detail}</p>
        <div class="row end">
          ${!["deleted", "not_found"].includes(closeReason.value.code) && html`<a class="button" href=${location.pathname}>Try again</a>`}
          <a class="button primary" href="/">Front page</a>
        </div>
      <//>`;
  }
  const [open, asked] = [dialog.value, question.value];
  const close = () => {
    dialog.value = null;
  };
  return html`
    ${open && html`<${Modal} key=${open.title} title=${open.title} wide=${open.wide} onClose=${close}><${open.View} /><//>`}
    ${
      asked &&
      html`
      <${Modal} key=${asked.text} title=${asked.title} onClose=${() => asked.answer(null)}>
        <p>${asked.text}</p>
        <div class="row choices">
          ${asked.choices.map(
            (choice, index) => html`
            <button type="button" class="button ${index ? "" : "primary"}" autofocus=${!index && !asked.suggestsCancel}
              onClick=${() => asked.answer(choice)}>${choice}</button>`,
          )}
          <button type="button" class="button quiet" autofocus=${asked.suggestsCancel} onClick=${() => asked.answer(null)}>Cancel</button>
        </div>
      <//>`
    }`;
}

export function SidePanel() {
  const element = useRef(/** @type {HTMLElement | null} */ (null));
  const id = useId();
  const open = panel.value;
  useLayoutEffect(() => {
    if (!open) return;
    if (!element.current?.contains(document.activeElement)) element.current?.focus();
    return () => canvas.focus();
  }, [open]);
  return (
    open &&
    html`
    <aside class="panel side-panel" ref=${element} tabindex="-1" aria-labelledby=${id}>
      <${Heading} id=${id} title=${open.title} onClose=${() => togglePanel(open)} />
      <div class="side-panel-body"><${open.View} /></div>
    </aside>`
  );
}
