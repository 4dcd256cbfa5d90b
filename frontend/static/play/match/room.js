/** The page of a match: the room's page, with the match's controls in place of its own. */

import "../../room/main.js";
import { effect } from "@preact/signals";
import { canvas } from "../../room/board/view.js";
import { isMe } from "../../room/presence/people.js";
import { room } from "../../room/session/state.js";
import { addToSlot, replacePart } from "../../room/ui/slots.js";
import { MatchPanel } from "./panel.js";
import { latest } from "./state.js";

for (const part of /** @type {const} */ (["tools", "transport", "figures", "view"])) replacePart(part);
addToSlot("overlay", MatchPanel);

canvas.ariaLabel =
  "The board. Arrow keys move the cell cursor, Enter tries a move there, Space plays it, and H opens the rules.";

// Someone who has turned to another tab can see that the clock is running.
effect(() => {
  const isWanted = latest.value?.state === "playing" && isMe(latest.value.turn);
  if (room.value) document.title = `${isWanted ? "Your turn · " : ""}${room.value.name} · Lifeserver`;
});
