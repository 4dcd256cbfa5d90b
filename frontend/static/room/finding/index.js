/** Find's actions, and the bar that tells what it found. */

import { html } from "../../shared/ui.js";
import { addActions } from "../actions/registry.js";
import { fetchRegion, putDownSelection, visibleRle } from "../editing/selection.js";
import { selection, stamp } from "../editing/state.js";
import { isRunning } from "../session/state.js";
import { ActionButton, ActionGroup, grouped } from "../ui/controls.js";
import { addToSlot, panel } from "../ui/slots.js";
import { findCopies, found, isStale, sought, stopFinding, visit, visited } from "./copies.js";
import { showUses } from "./uses.js";

async function findSelection() {
  const box = selection.value;
  if (!box) return;
  const file = visibleRle(box) ?? (await fetchRegion(box));
  if (/^x = 0, y = 0\b/m.test(file)) throw new Error("Select some live cells to look for.");
  putDownSelection();
  selection.value = null;
  await findCopies(file);
}

const hasCopies = () => found.value?.count;

addActions("Find", [
  {
    id: "find",
    label: "Find its copies on the board",
    icon: "search",
    keys: ["Shift+I"],
    when: () => selection.value,
    run: findSelection,
  },
  {
    id: "next-copy",
    label: "Next copy",
    icon: "chevron-right",
    keys: ["Shift+N"],
    when: hasCopies,
    run: () => visit(1),
  },
  {
    id: "previous-copy",
    label: "Previous copy",
    icon: "chevron-left",
    keys: ["Shift+P"],
    when: hasCopies,
    run: () => visit(-1),
  },
  { id: "find-again", label: "Find again", icon: "refresh-cw", run: () => sought.value && findCopies(sought.value) },
  { id: "uses", label: "Which patterns use this?", icon: "shapes", run: () => sought.value && showUses(sought.value) },
  {
    id: "stop-finding",
    label: "Stop finding",
    icon: "x",
    keys: ["Escape"],
    when: () => sought.value && !(selection.value || stamp.value || panel.value),
    run: stopFinding,
  },
]);

function tally() {
  if (!found.value) return "Finding…";
  const { count, matches, generation } = found.value;
  const place = visited.value === null ? "" : `${grouped(visited.value + 1)} of `;
  const copies = count ? `${place}${grouped(count)} ${count > 1 ? "copies" : "copy"}` : "No separate copy";
  const marked = count > matches.length ? `, ${grouped(matches.length)} marked` : "";
  return `${copies}${marked}${isStale.value && isRunning.value ? ` at generation ${grouped(generation)}` : ""}`;
}

/** It gives way to the bar of whatever is in hand, for which a phone has no more room. */
function FoundBar() {
  return (
    sought.value &&
    !(selection.value || stamp.value) &&
    html`
    <div class="bar panel context" role="group" aria-label="Copies">
      <span class="what" role="status">${tally()}</span>
      <${ActionGroup} ids=${["previous-copy", "next-copy", ...(isRunning.value ? ["find-again"] : [])]} />
      <div class="group"><${ActionButton} id="uses" text="Which patterns use this?" /><${ActionButton} id="stop-finding" /></div>
    </div>`
  );
}

addToSlot("dock", FoundBar);
