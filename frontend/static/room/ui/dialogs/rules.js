/** The named rules by family, each with a moving preview. */

/** @import { Rule } from "../../../life/engine/rules.js" */
/** @import { NamedRule } from "./rule-samples.js" */
import { useSignal } from "@preact/signals";
import { useEffect, useId, useRef } from "preact/hooks";
import { prepared } from "../../../life/engine/kernels/index.js";
import { preview } from "../../../life/preview.js";
import { api } from "../../../shared/api.js";
import { useLoaded, useWork, WorkError } from "../../../shared/forms.js";
import { TableField } from "../../../shared/rule-files.js";
import { html } from "../../../shared/ui.js";
import { configure } from "../../editing/configuring.js";
import { board } from "../../session/state.js";
import { dialog } from "../slots.js";
import { sampleOf } from "./rule-samples.js";

/** @param {AbortSignal} signal @returns {Promise<NamedRule[]>} */
const loadNames = async (signal) => (await api("GET", "rules/", { signal })).rules;

/** @param {AbortSignal} signal @returns {Promise<Record<string, Rule>>} */
async function loadDefinitions(signal) {
  const { definitions } = await api("GET", "rules/definitions/", { signal });
  for (const spelling in definitions) definitions[spelling] = await prepared(definitions[spelling]);
  return definitions;
}

/** @param {{named: NamedRule, definition?: Rule, choose: (rule: string) => void}} props */
function Card({ named, definition, choose }) {
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const id = useId();
  useEffect(
    () => (canvas.current && definition ? preview(canvas.current, () => sampleOf(named, definition)) : undefined),
    [definition],
  );
  return html`
    <button type="button" class="pick" aria-label=${named.name} aria-describedby=${id}
      aria-current=${named.rule === board.value?.rule} onClick=${() => choose(named.rule)}>
      <canvas ref=${canvas} />
      <strong>${named.name}</strong>
      <span id=${id}>${named.sentence}</span>
      <span class="muted mono">${named.rule}</span>
    </button>`;
}

function Rules() {
  const names = useLoaded(loadNames, []);
  const definitions = useLoaded(loadDefinitions, []);
  const work = useWork();
  const chosenFamily = useSignal("");
  const all = names.result.value ?? [];
  const family = chosenFamily.value || (all.find(({ rule }) => rule === board.value?.rule) ?? all[0])?.family;
  /** @param {string} rule */
  async function change(rule) {
    if (await configure({ rule })) dialog.value = null;
  }
  const choose = (/** @type {string} */ rule) => work.run(() => change(rule));
  return html`
    <div class="row families" role="group" aria-label="Families">
      ${[...new Set(all.map((named) => named.family))].map((name) => {
        const show = () => {
          chosenFamily.value = name;
        };
        return html`<button type="button" class="button quiet" aria-pressed=${name === family} onClick=${show}>${name}</button>`;
      })}
    </div>
    <${WorkError} work=${names.work} /><${WorkError} work=${definitions.work} /><${WorkError} work=${work} />
    <div class="picks rule-picks" key=${family}>
      ${all
        .filter((named) => named.family === family)
        .map(
          (named) =>
            html`<${Card} named=${named} definition=${definitions.result.value?.[named.rule]} choose=${choose} />`,
        )}
    </div>
    <${TableField} label="Or a .rule file of your own" take=${change} run=${work.run} />`;
}

export const rulePicker = { title: "Rules", View: Rules, wide: true };
