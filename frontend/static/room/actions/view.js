/** @import { Signal } from "@preact/signals" */
import { reducedMotion } from "../../shared/theme.js";
import { toast } from "../../shared/toasts.js";
import { hasNeighbourCounts, NEIGHBOURS_FROM_SCALE } from "../board/neighbours.js";
import { camera, fitPattern, navigate } from "../board/view.js";
import { preferences } from "../preferences.js";
import { help } from "../ui/dialogs/help.js";
import { share } from "../ui/dialogs/share.js";
import { settingsPanel } from "../ui/panels/settings.js";
import { openDialog, panel, togglePanel } from "../ui/slots.js";
import { addActions } from "./registry.js";

const ZOOM_STEP = 2;

/** @param {Signal<boolean>} preference @param {() => unknown} [onTurningOn] */
function toggling(preference, onTurningOn) {
  const run = () => {
    preference.value = !preference.value;
    if (preference.value) onTurningOn?.();
  };
  return { pressed: () => preference.value, run };
}

function explainGlow() {
  if (reducedMotion.matches) toast("Glow stays dark while your system asks for reduced motion.");
}

function zoomToNumbers() {
  if (camera.value.scale < 2 * NEIGHBOURS_FROM_SCALE) navigate(camera.value.with({ scale: 2 * NEIGHBOURS_FROM_SCALE }));
}

addActions("View", [
  {
    id: "zoom-in",
    label: "Zoom in",
    icon: "plus",
    keys: ["+", "="],
    repeats: true,
    run: () => navigate(camera.value.zoomed(ZOOM_STEP)),
  },
  {
    id: "zoom-out",
    label: "Zoom out",
    icon: "minus",
    keys: ["-"],
    repeats: true,
    run: () => navigate(camera.value.zoomed(1 / ZOOM_STEP)),
  },
  { id: "fit", label: "Fit to pattern", icon: "scan", keys: ["F"], run: fitPattern },
  { id: "glow", label: "Phosphor glow", icon: "sparkles", keys: ["G"], ...toggling(preferences.glow, explainGlow) },
  {
    id: "neighbours",
    label: "Neighbour counts",
    icon: "hash",
    keys: ["N"],
    when: hasNeighbourCounts,
    ...toggling(preferences.neighbours, zoomToNumbers),
  },
  { id: "graph", label: "Population graph", icon: "chart-line", keys: ["V"], ...toggling(preferences.graph) },
  { id: "share", label: "Import, export and share", icon: "share-2", keys: ["E"], run: () => openDialog(share) },
  {
    id: "settings",
    label: "Settings",
    icon: "sliders-horizontal",
    keys: [","],
    pressed: () => panel.value === settingsPanel,
    run: () => togglePanel(settingsPanel),
  },
  { id: "help", label: "Guide", icon: "circle-help", keys: ["?", "H"], run: () => openDialog(help) },
]);
