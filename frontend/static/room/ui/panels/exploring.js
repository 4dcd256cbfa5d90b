/** The way from a room to a soup search of its rule, in Settings. */
import { baseOf } from "../../../life/history.js";
import { explore } from "../../../shared/explore.js";
import { useWork, WorkError } from "../../../shared/forms.js";
import { html, Icon } from "../../../shared/ui.js";
import { board } from "../../session/state.js";

export function Exploring() {
  const work = useWork();
  if (!board.value) return null;
  const { rule } = board.value;
  return html`
    <section class="stack">
      <h3>What lives here?</h3>
      <p class="hint">Search random soups for this rule’s still lifes, oscillators and spaceships. The board stays as it is.</p>
      <button type="button" class="button" disabled=${work.busy.value} onClick=${() => work.run(() => explore(baseOf(rule) ?? rule))}>
        <${Icon} name="sparkles" />Explore this rule
      </button>
      <${WorkError} work=${work} />
    </section>`;
}
