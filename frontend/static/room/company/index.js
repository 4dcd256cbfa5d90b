/** The other people in the room. This attaches them to the page. */

import "./layers.js";
import "./presence.js";
import { addActions, addTool } from "../actions/registry.js";
import { toast } from "../ui/messages.js";
import { fill, openDialog, panel, togglePanel } from "../ui/slots.js";
import { isLeading, toggleSummons } from "./follow.js";
import { lastPing, lookAt, pingAtCursor, pingTool } from "./pings.js";
import { CopyBanner, CopyWithinReach, FollowBanner, NamePrompt } from "./ui/banners.js";
import { CompanyButtons } from "./ui/buttons.js";
import { InviteSection, projector } from "./ui/invitation.js";
import { peoplePanel } from "./ui/people.js";
import { Pointers } from "./ui/pointers.js";
import { talkPanel } from "./ui/talk.js";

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
    pressed: () => panel.value === talkPanel,
    run: () => togglePanel(talkPanel),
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

fill("overlay", Pointers);
fill("overlay", CopyWithinReach);
fill("topBar", CompanyButtons);
fill("banners", CopyBanner);
fill("banners", FollowBanner);
fill("banners", NamePrompt);
fill("share", InviteSection);
