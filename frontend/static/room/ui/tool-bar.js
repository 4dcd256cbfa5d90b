import { html } from "../../shared/ui.js";
import { tools } from "../actions/registry.js";
import { ActionGroup, isCompact } from "./controls.js";

export function ToolBar() {
  const side = isCompact.value ? "top" : "right";
  return html`
    <div class="bar panel tools" role="group" aria-label="Tools">
      <${ActionGroup} side=${side} ids=${tools.value.map(({ id }) => id)} />
      <${ActionGroup} side=${side} ids=${["patterns", "draft"]} />
      ${!isCompact.value && html`<${ActionGroup} side=${side} ids=${["randomize", "clear"]} />`}
    </div>`;
}
