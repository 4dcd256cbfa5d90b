/** The page of an attempt: a room, with the challenge laid over it. */

/** @import { Box } from "../../life/geometry.js" */
import "../../room/main.js";
import { computed, effect } from "@preact/signals";
import { actions, addActions, removeActions } from "../../room/actions/registry.js";
import { addLayer, camera, fitPattern, navigate } from "../../room/board/view.js";
import { togglePlay } from "../../room/editing/running.js";
import { scene } from "../../room/replica/client.js";
import { you } from "../../room/session/state.js";
import { isCompact } from "../../room/ui/controls.js";
import { addToSlot, replacePart } from "../../room/ui/slots.js";
import { backToDrawing, facts, hasRun, tryDrawing } from "./attempt.js";
import { Brief, ChallengeLink, isFolded, showsHint, Try } from "./controls.js";
import { drawMarks } from "./marks.js";

const LARGEST_SCALE = 40;
const VERDICT_SHARE = 0.05; // of the window's height, which is kept free above the bars

/** Puts the challenge in the part of the window that the brief and the bars leave free. */
function frameChallenge() {
  const [brief, banners, dock] = [".brief", ".banners", ".try"].map((name) =>
    document.querySelector(name)?.getBoundingClientRect(),
  );
  if (!facts.value || !brief || !banners || !dock) return;
  const { width, height } = camera.value;
  const [view, top, bottom] = [
    facts.value.view,
    Math.max(brief.bottom, banners.bottom),
    dock.top - height * VERDICT_SHARE,
  ];
  const spaces = [
    { x: 0, y: top, width, height: bottom - top },
    { x: brief.right, y: brief.top, width: width - brief.right, height: bottom - brief.top },
  ];
  /** @param {Box} space */
  const framing = (space) =>
    camera.value
      .with({ width: space.width, height: space.height })
      .fitted(view, { maxScale: LARGEST_SCALE })
      .with({ width, height })
      .panned(space.x + (space.width - width) / 2, space.y + (space.height - height) / 2);
  navigate(spaces.map(framing).reduce((best, other) => (other.scale > best.scale ? other : best)));
}

/** @param {string} id @param {object} changes */
function changeAction(id, changes) {
  const action = actions.get(id);
  if (action) actions.set(id, { ...action, ...changes });
}

removeActions(["draft", "last-edit"]);
changeAction("play", { run: () => (hasRun.value ? togglePlay() : tryDrawing()) });
changeAction("fit", { run: () => (hasRun.value ? fitPattern() : frameChallenge()) });
changeAction("clear", { label: "Start again" });

addActions("Challenge", [
  { id: "try", label: "Run your drawing, and check it", icon: "play", hint: "Space", power: "run", run: tryDrawing },
  {
    id: "back-to-drawing",
    label: "Back to drawing",
    icon: "rewind",
    keys: ["Z"],
    power: "rewind",
    run: backToDrawing,
  },
]);

addLayer((pen) => facts.value && drawMarks(pen, facts.value.challenge));
addToSlot("banners", Brief);
addToSlot("dock", Try);
addToSlot("share", ChallengeLink);
replacePart("figures");

/** It changes when the free space does. */
const layout = computed(
  () =>
    facts.value &&
    you.value &&
    scene.value &&
    [isFolded.value, showsHint.value, isCompact.value, camera.value.width].join(),
);
effect(() => {
  if (layout.value) requestAnimationFrame(frameChallenge);
});
