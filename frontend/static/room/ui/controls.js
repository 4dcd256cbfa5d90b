/** Small parts that the bars, panels and dialogs share. */

/** @import { ComponentChildren, FunctionComponent } from "preact" */
import { signal, useSignal } from "@preact/signals";
import { useId, useRef } from "preact/hooks";
import { copyText } from "../../shared/clipboard.js";
import { attempt } from "../../shared/toasts.js";
import { html, Icon } from "../../shared/ui.js";
import { actionWith, isAllowed, keyLabel } from "../actions/registry.js";

const narrow = matchMedia("(max-width: 52rem), (max-height: 36rem)");
export const isCompact = signal(narrow.matches);
narrow.addEventListener("change", () => {
  isCompact.value = narrow.matches;
});

/** @param {number} number */
export function grouped(number) {
  return number.toLocaleString("en");
}

/** A click leaves the keys with the board. @param {Event} event */
export function keepFocus(event) {
  event.preventDefault();
}

/**
 * The button of an action, if we may take it.
 * @param {{id: string, text?: string, label?: string, icon?: string, side?: string, kind?: string}} props
 */
export function ActionButton({ id, text, label, icon, side, kind = "quiet" }) {
  const action = actionWith(id);
  if (!action || !isAllowed(action)) return null;
  const [name, key, picture] = [label ?? action.label, keyLabel(action), icon ?? action.icon];
  return html`
    <button type="button" class="button ${kind} ${text ? "" : "square"}" data-action=${id}
      aria-label=${text ? null : name} aria-pressed=${action.pressed?.()} disabled=${action.when && !action.when()}
      data-tip=${key ? `${name}  ·  ${key}` : name} data-tip-side=${side}
      onMouseDown=${keepFocus} onClick=${() => attempt(action.run)}>
      ${picture && html`<${Icon} name=${picture} />`}${text && html`<span>${text}</span>`}
    </button>`;
}

/** @param {{ids: string[], side?: string}} props */
export function ActionGroup({ ids, side }) {
  const allowed = ids.filter((id) => {
    const action = actionWith(id);
    return action && isAllowed(action);
  });
  return (
    allowed.length > 0 &&
    html`<div class="group">${allowed.map((id) => html`<${ActionButton} key=${id} id=${id} side=${side} />`)}</div>`
  );
}

/** @param {{tabs: Record<string, FunctionComponent>, first?: string}} props */
export function Tabs({ tabs, first }) {
  const names = Object.keys(tabs);
  const current = useSignal(first ?? names[0]);
  const id = useId();
  /** @param {KeyboardEvent & {currentTarget: HTMLElement}} event */
  function onKeyDown({ key, currentTarget }) {
    const step = { ArrowLeft: names.length - 1, ArrowRight: 1 }[key];
    if (!step) return;
    const next = (names.indexOf(current.value) + step) % names.length;
    current.value = names[next];
    currentTarget.querySelectorAll("button")[next].focus();
  }
  return html`
    <div role="tablist" onKeyDown=${onKeyDown}>
      ${names.map((name) => {
        const isCurrent = name === current.value;
        const choose = () => {
          current.value = name;
        };
        return html`<button type="button" role="tab" aria-selected=${isCurrent} aria-controls=${id}
          tabindex=${isCurrent ? 0 : -1} autofocus=${isCurrent} onClick=${choose}>${name}</button>`;
      })}
    </div>
    <div role="tabpanel" id=${id} aria-label=${current.value}><${tabs[current.value]} /></div>`;
}

/** A link or other text to take away. @param {{label: string, value: string, hint?: ComponentChildren}} props */
export function CopyField({ label, value, hint }) {
  const id = useId();
  const field = useRef(/** @type {HTMLInputElement | null} */ (null));
  const copiedValue = useSignal("");
  async function copy() {
    field.current?.select();
    if (await copyText(value)) copiedValue.value = value;
  }
  const isCopied = copiedValue.value === value;
  return html`
    <div class="field">
      <label for=${id}>${label}</label>
      <div class="joined">
        <input id=${id} ref=${field} readonly value=${value} onFocus=${() => field.current?.select()} />
        <button type="button" class="button" onClick=${copy}>
          <${Icon} name=${isCopied ? "check" : "copy"} />${isCopied ? "Copied" : "Copy"}
        </button>
      </div>
      ${hint && html`<span class="hint">${hint}</span>`}
    </div>`;
}
