import { Toasts } from "../../shared/toasts.js";
import { html } from "../../shared/ui.js";
import { SharesGraph } from "../colours/graph.js";
import { Scoreboard } from "../colours/scoreboard.js";
import { preferences } from "../preferences.js";
import { colouredRule } from "../replica/client.js";
import { ContextBar } from "./context-bar.js";
import { isCompact } from "./controls.js";
import { Graph } from "./graph.js";
import { announcement } from "./messages.js";
import { Dialogs, SidePanel } from "./overlays.js";
import { Part, Slot } from "./slots.js";
import { StatePicker } from "./state-picker.js";
import { ToolBar } from "./tool-bar.js";
import { Banners, TopBar } from "./top-bar.js";
import { Figures, Transport, ViewBar } from "./transport.js";

export function Page() {
  const compact = isCompact.value;
  const graph = preferences.graph.value && html`<${colouredRule.value ? SharesGraph : Graph} />`;
  const tools = html`<${Part} name="tools" Usual=${ToolBar} />`;
  return html`
    <div class="chrome ${compact ? "compact" : "roomy"}">
      <${Slot} name="overlay" />
      <${TopBar} />
      ${!compact && html`<${Scoreboard} />`}
      <div class="under-top">${compact && html`<${Part} name="figures" Usual=${Figures} />`}${compact && html`<${Scoreboard} />`}<${Banners} />${compact && graph}</div>
      ${!compact && html`${tools}<${Part} name="view" Usual=${ViewBar} />`}
      ${!compact && graph}
      <${SidePanel} />
      <div class="dock">
        <div class="toasts" role="status"><${Toasts} /></div>
        <p class="visually-hidden" role="status">${announcement}</p>
        <${ContextBar} />
        <${StatePicker} />
        <${Slot} name="dock" />
        <div class="dock-bars">${compact && tools}<${Part} name="transport" Usual=${Transport} /></div>
      </div>
      <${Dialogs} />
    </div>`;
}
