/** The other people in the room. This attaches them to the page. */

import "./layers.js";
import "./own.js";
import { toast } from "../../shared/toasts.js";
import { addActions, addTool } from "../actions/registry.js";
import { addToSlot, openDialog, panel, togglePanel } from "../ui/slots.js";
import { takeNotices } from "./arrival.js";
import { isLeading, toggleSummons } from "./follow.js";
import { lastPing, lookAt, pingAtCursor, pingTool } from "./pings.js";
import { CopyBanner, CopyWithinReach, FollowBanner } from "./ui/banners.js";
import { PresenceButtons } from "./ui/buttons.js";
import { chatPanel } from "./ui/chat.js";
import { InviteSection, projector } from "./ui/invitation.js";
import { NamePrompt } from "./ui/name.js";
import { peoplePanel } from "./ui/people.js";
import { Pointers } from "./ui/pointers.js";

for (const notice of takeNotices()) toast(notice, { topic: "role" });

addTool(pingTool);

addActions("Together", [
  {
    id: "people",
    label: "People",
    keys: ["W"],
    pressed: () => panel.value === peoplePanel,
    run: () => togglePanel(peoplePanel),
  },
  {
    id: "chat",
    label: "Chat and activity",
    icon: "message-circle",
    keys: ["/"],
    pressed: () => panel.value === chatPanel,
    run: () => togglePanel(chatPanel),
  },
  { id: "ping-here", label: "Ping at the cursor", keys: ["Q"], power: "chat", run: pingAtCursor },
  {
    id: "last-ping",
    label: "Go to the last ping",
    keys: ["J"],
    run: () => (lastPing.value ? lookAt(lastPing.value) : toast("Nobody has pinged a place yet.")),
  },
  {
    id: "summon",
    label: "Everyone follow me",
    icon: "presentation",
    keys: ["Shift+F"],
    power: "manage",
    pressed: () => isLeading.value,
    run: toggleSummons,
  },
  {
    id: "invite",
    label: "Invite by QR code",
    icon: "qr-code",
    keys: ["Shift+E"],
    power: "manage",
    run: () => openDialog(projector),
  },
]);

addToSlot("overlay", Pointers);
addToSlot("overlay", CopyWithinReach);
addToSlot("topBar", PresenceButtons);
addToSlot("banners", CopyBanner);
addToSlot("banners", FollowBanner);
addToSlot("banners", NamePrompt);
addToSlot("share", InviteSection);
