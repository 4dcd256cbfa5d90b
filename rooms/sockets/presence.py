"""Who is in a room, and where they point. Hubs tell each other; the host and the journal never hear of it.

Every viewer gets the same batches, which are capped in size and grow rarer as the audience grows. So the cost rises
with the audience, not with its square.
"""

import time
from collections.abc import Callable, Collection
from typing import Any

import msgspec

from rooms.commands import Power
from rooms.hosting.frames import text
from rooms.messages import Relay, Roster, Summons, ToHubs
from rooms.models import Role
from rooms.sockets.debouncer import Debouncer
from rooms.sockets.inbound import PresenceUpdate
from rooms.sockets.viewer import Packet, Viewer, packet

LISTED_PEOPLE = 100
BATCH_UPDATES, BATCH_BYTES = 40, 32 * 2**10
ROSTER_SECONDS = 5.0
REMOVED = dict.fromkeys(PresenceUpdate.__struct_fields__)
RANKS = {role: rank for rank, role in enumerate(Role.values)}


def first_listed(people: Collection[dict[str, Any]]) -> list[dict[str, Any]]:
    return sorted(people, key=lambda person: (RANKS[person["role"]], person["id"]))[:LISTED_PEOPLE]


def announcement(summons: Summons, *, follow: bool) -> Packet:
    named = {"summons": summons.id} if summons.id else {}
    return packet({"type": "summon", "by": summons.by, "follow": follow, **named})


class Presence:
    def __init__(self, hub: str, viewers: Collection[Viewer], publish: Callable[[ToHubs], None]) -> None:
        self.hub, self.viewers, self.publish = hub, viewers, publish
        self.rosters: dict[str, tuple[Roster, float]] = {}
        self.count = 0
        self.people: Packet | None = None
        self.summons: Summons | None = None  # at this hub
        self.followed: Summons | None = None  # at any
        self.positions: dict[int, dict[str, Any]] = {}
        self.unsent: dict[int, dict[str, Any]] = {}
        self.next_roster, self.next_batch = Debouncer(self._publish_roster), Debouncer(self._publish_batch)

    def tell(self, message: Packet, *, fleeting: bool = False, embeds_too: bool = False) -> None:
        now = time.monotonic()
        for viewer in self.viewers:
            is_for_viewer = viewer.wants_presence or (embeds_too and viewer.is_anonymous)
            if is_for_viewer and (not fleeting or viewer.backlog.is_open(now)):
                viewer.send(message)

    def greet(self, viewer: Viewer) -> None:
        if viewer.wants_presence:
            if self.people:
                viewer.send(self.people)
            if self.followed is not None:
                viewer.send(announcement(self.followed, follow=True))
        self.changed()
        self._repeat_positions()

    def changed(self) -> None:
        """Someone here came, left, or has another name or role."""
        self.next_roster.request(at_most_every=0.1 + max(self.count, len(self.viewers)) / 250)

    @property
    def summoner(self) -> int | None:
        return self.summons.by if self.summons else None

    def summon(self, summons: Summons | None) -> None:
        self.summons = summons
        self.changed()

    def move(self, person: int, changes: dict[str, Any]) -> None:
        self.positions.setdefault(person, {}).update(changes)
        self._queue(person, changes)

    def tick(self) -> None:
        if time.monotonic() - self.next_roster.called_at > ROSTER_SECONDS:
            self.changed()

    def on_roster(self, roster: Roster) -> None:
        now, count = time.monotonic(), self.count
        if roster.hub not in self.rosters and roster.hub != self.hub:
            self.changed()  # introduce ourselves
        self.rosters[roster.hub] = (roster, now)
        self.rosters = {hub: kept for hub, kept in self.rosters.items() if now - kept[1] < 3 * ROSTER_SECONDS}
        rosters = [roster for roster, _ in self.rosters.values()]
        listed = {person["id"]: person for roster in rosters for person in roster.people}
        self.count = len(listed) + sum(roster.count - len(roster.people) for roster in rosters)
        people = packet({"type": "people", "count": self.count, "people": first_listed(listed.values())})
        if people != self.people:
            self.people = people
            self.tell(people)
        if self.count > count:
            self._repeat_positions()
        followed = next((roster.summons for roster in rosters if roster.summons), None)
        if followed != self.followed and (latest := followed or self.followed):
            self.tell(announcement(latest, follow=followed is not None))
            self.followed = followed

    def _publish_roster(self) -> None:
        people: dict[int, dict[str, Any]] = {}
        for viewer in self.viewers:
            if viewer.is_anonymous:
                continue
            access = viewer.access
            entry = {"id": viewer.person_id, "name": str(access.person), "role": access.role, "muted": access.muted}
            person = people.setdefault(viewer.person_id, {**entry, "bot": True})
            person["bot"] &= viewer.credential.is_token
        present = {viewer.person_id for viewer in self.viewers if Power.CHAT in viewer.access.powers}
        for absent in self.positions.keys() - present:
            del self.positions[absent]
            self._queue(absent, REMOVED)
        if self.summoner not in present:
            self.summons = None
        self.publish(Roster(self.hub, len(people), first_listed(people.values()), self.summons))

    def _repeat_positions(self) -> None:
        """For a newcomer, who has missed what does not move: selections, drafts and views."""
        is_crowded = len(self.positions) > BATCH_UPDATES
        for person, fields in self.positions.items():
            if not is_crowded or person == self.summoner:
                self._queue(person, fields)

    def _queue(self, person: int, changes: dict[str, Any]) -> None:
        self.unsent.setdefault(person, {}).update(changes)
        self.next_batch.request(at_most_every=max(0.05, self.count / 1000))

    def _publish_batch(self) -> None:
        """The owner whom all follow goes first, and then those who have waited longest."""
        updates: list[msgspec.Raw] = []
        removes = False  # a viewer who missed a removal would go on showing the thing
        for person in sorted(self.unsent, key=lambda person: person != self.summoner)[:BATCH_UPDATES]:
            if sum(map(len, updates)) < BATCH_BYTES:
                changes = self.unsent.pop(person)
                removes = removes or None in changes.values()
                updates.append(msgspec.Raw(msgspec.json.encode({"id": person, **changes})))
        self.publish(Relay(text({"type": "presence", "updates": updates}), fleeting=not removes))
        if self.unsent:
            self._queue(next(iter(self.unsent)), {})
