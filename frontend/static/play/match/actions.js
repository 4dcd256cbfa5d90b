/** What a person can do in a match, in place of the room's usual tools. */

/** @import { Move } from "./types.js" */
/** @import { Action } from "../../room/actions/registry.js" */
/** @import { Tool } from "../../room/tools/types.js" */
import { computed } from "@preact/signals";
import { contains } from "../../life/geometry.js";
import { actions, addActions, removeActions } from "../../room/actions/registry.js";
import { chosenTool } from "../../room/editing/state.js";
import { isMe } from "../../room/presence/people.js";
import { command } from "../../room/session/connection.js";
import { slug, you } from "../../room/session/state.js";
import { ask } from "../../room/ui/messages.js";
import { openDialog } from "../../room/ui/slots.js";
import { api } from "../../shared/api.js";
import { toast } from "../../shared/toasts.js";
import { fitBoard } from "./board.js";
import { invitation, rules } from "./dialogs.js";
import { BOX, owed, tapped } from "./moves.js";
import { goBy, goTo } from "./review.js";
import { isMyTurn, isSent, match, me, position, tried } from "./state.js";

const KEPT = ["cancel", "zoom-in", "zoom-out", "people", "chat", "ping-here"];

const isOver = computed(() => match.value?.state === "over");
const isPlaying = computed(() => match.value?.state === "playing" && Boolean(me.value));
const hasTried = computed(() => Boolean(tried.value.kill ?? tried.value.birth));

export const canJoin = computed(() => {
  const { state, invited } = match.value ?? {};
  return state === "waiting" && !me.value && you.value?.role !== "viewer" && (!invited || isMe(invited));
});

/** @type {Tool} */
const mover = {
  id: "move",
  label: "Try a move",
  icon: "mouse-pointer-2",
  key: "",
  tap(cell) {
    if (!contains(BOX, cell) || !position.value || !me.value) return;
    if (isMyTurn.value) tried.value = tapped(tried.value, cell, position.value.cells, me.value.state);
    else if (isPlaying.value && !isSent.value) toast("It is not your turn yet.", { topic: "turn" });
  },
};

/** @param {Move} move */
async function send(move) {
  [tried.value, isSent.value] = [move, true];
  if (!(await command({ type: "turn", ...move, round: match.value?.round }))) isSent.value = false;
}

async function resign() {
  if (await ask("Resign?", "Your opponent wins the match.", ["Resign"], { suggestsCancel: true }))
    await command({ type: "resign" });
}

/** One press is enough, however long the server takes. @param {() => Promise<unknown>} work */
function singly(work) {
  /** @type {Promise<unknown> | null} */
  let underWay = null;
  return () => {
    underWay ??= work().finally(() => {
      underWay = null;
    });
    return underWay;
  };
}

const join = singly(() => api("POST", `rooms/${slug}/match/join/`));
const rematch = singly(async () => location.assign(`/r/${(await api("POST", `rooms/${slug}/match/rematch/`)).slug}`));

const [arrows, press] = /** @type {Action[]} */ ([actions.get("arrows"), actions.get("press")]);
removeActions([...actions.keys()].filter((id) => !KEPT.includes(id)));
chosenTool.value = mover;

addActions("The match", [
  { ...arrows, label: "Move the cell cursor" },
  { ...press, label: "Tap at the cell cursor" },
  {
    id: "play-move",
    label: "Play this move",
    icon: "check",
    keys: ["Space"],
    when: () => isMyTurn.value && hasTried.value && !owed(tried.value),
    run: () => send(tried.value),
  },
  { id: "pass", label: "Pass", icon: "skip-forward", keys: ["P"], when: () => isMyTurn.value, run: () => send({}) },
  {
    id: "drop-move",
    label: "Try another move",
    icon: "x",
    keys: ["Escape"],
    when: () => isMyTurn.value && hasTried.value,
    run() {
      tried.value = {};
    },
  },
  { id: "resign", label: "Resign", icon: "flag", when: () => isPlaying.value, run: resign },
  { id: "join", label: "Take the seat", icon: "user-plus", run: join },
  { id: "rematch", label: "Rematch", icon: "refresh-cw", run: rematch },
  {
    id: "to-opening",
    label: "The opening",
    icon: "skip-back",
    keys: ["Home"],
    when: () => isOver.value,
    run: () => goTo(0),
  },
  {
    id: "earlier",
    label: "A turn earlier",
    icon: "chevron-left",
    keys: ["ArrowLeft"],
    hint: "←",
    repeats: true,
    when: () => isOver.value,
    run: () => goBy(-1),
  },
  {
    id: "later",
    label: "A turn later",
    icon: "chevron-right",
    keys: ["ArrowRight"],
    hint: "→",
    repeats: true,
    when: () => isOver.value,
    run: () => goBy(1),
  },
  {
    id: "to-end",
    label: "The end",
    icon: "skip-forward",
    keys: ["End"],
    when: () => isOver.value,
    run: () => goTo(Infinity),
  },
  { id: "fit", label: "Show the whole board", icon: "scan", keys: ["F"], run: fitBoard },
  { id: "share", label: "Invite", icon: "share-2", keys: ["E"], run: () => openDialog(invitation) },
  { id: "help", label: "Rules", icon: "circle-help", keys: ["?", "H"], run: () => openDialog(rules) },
]);
