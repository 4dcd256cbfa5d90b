"""Who is in a room, and where they point. Hubs tell each other; the host and the journal never hear of it.

Viewers share batches, which are capped in size and grow rarer as more people move. Only prompt viewers may move,
and spectators are shown a few of them. So the cost rises with the audience, not with its square.
"""

import time
from collections.abc import Callable, Collection, Iterator
from typing import Any

import msgspec

from rooms.commands import Power
from rooms.hosting.frames import text
from rooms.messages import Moves, Roster, Summons, ToHubs
from rooms.models import Role
from rooms.sockets.audience import Audience
from rooms.sockets.debouncer import Debouncer
from rooms.sockets.inbound import PresenceUpdate
from rooms.sockets.news import Notice
from rooms.sockets.viewer import NOBODY, Viewer
from rooms.sockets.wire import frame

LISTED_PEOPLE, LISTED_FOR_SPECTATORS = 100, 20
LISTED_BOTS = 3  # among a hub's spectators
BATCH_UPDATES, BATCH_BYTES = 40, 32 * 2**10
BULKY = ("draft", "stamp")  # spectators do without
CROWD_ROSTER_SECONDS = 2.0
ROSTER_SECONDS = 5.0
REMOVED = dict.fromkeys(PresenceUpdate.__struct_fields__)
RANKS = {role: rank for rank, role in enumerate(Role.values)}


def first_listed(people: Collection[dict[str, Any]]) -> list[dict[str, Any]]:
    return sorted(people, key=lambda person: (RANKS[person["role"]], person["id"]))[:LISTED_PEOPLE]


def announcement(summons: Summons, *, follow: bool) -> bytes:
    named = {"summons": summons.id} if summons.id else {}
    return frame({"type": "summon", "by": summons.by, "follow": follow, **named})


class Presence:
    def __init__(self, hub: str, audience: Audience, publish: Callable[[ToHubs], None]) -> None:
        self.hub, self.audience, self.publish = hub, audience, publish
        self.rosters: dict[str, tuple[Roster, float]] = {}
        self.count = 0
        self.people = self.few_people = b""  # the list, and what spectators get of it
        self.few: set[int] = set()
        self.summons: Summons | None = None  # at this hub
        self.followed: Summons | None = None  # at any
        self.positions: dict[int, dict[str, Any]] = {}
        self.unsent: dict[int, dict[str, Any]] = {}
        self.next_roster, self.next_batch = Debouncer(self._publish_roster), Debouncer(self._publish_batch)

    def greet(self, viewer: Viewer) -> bytes:
        """Take note of a newcomer, and give what they are to be told."""
        self.changed()
        if not viewer.is_spectator:
            self._repeat_positions()
        if not viewer.wants_presence:
            return b""
        summons = announcement(self.followed, follow=True) if self.followed else b""
        return (self.few_people if viewer.is_spectator else self.people) + summons

    def changed(self) -> None:
        """Someone here came, left, or has another name, role or tier."""
        seconds = 0.1 + max(self.count, len(self.audience)) / 250
        self.next_roster.request(at_most_every=min(seconds, CROWD_ROSTER_SECONDS))

    @property
    def summoner(self) -> int | None:
        return self.summons.by if self.summons else None

    def summon(self, summons: Summons | None) -> None:
        self.summons = summons
        self.changed()

    def move(self, person: int, changes: dict[str, Any]) -> None:
        self.positions.setdefault(person, {}).update(changes)
        self._queue(person, changes)

    def tick(self, now: float) -> None:
        if now - self.next_roster.called_at > ROSTER_SECONDS:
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
        self._tell_people(first_listed(listed.values()))
        if self.count > count:
            self._repeat_positions()
        followed = next((roster.summons for roster in rosters if roster.summons), None)
        if followed != self.followed and (latest := followed or self.followed):
            self.audience.tell(Notice(announcement(latest, follow=followed is not None)))
            self.followed = followed

    def on_moves(self, moves: Moves) -> None:
        self.audience.tell_prompt(Notice(frame(moves.text), moves.fleeting))
        if self.audience.spectators:
            updates = map(self._for_spectators, msgspec.json.decode(moves.text)["updates"])
            self.audience.tell_spectators(Notice(b"", moves.fleeting, moves=[*filter(None, updates)]))

    def _for_spectators(self, update: dict[str, Any]) -> dict[str, Any] | None:
        """Every removal is passed on, since they may have been shown the thing before."""
        is_shown = update["id"] in self.few
        kept = {name: value for name, value in update.items() if value is None or (is_shown and name not in BULKY)}
        return {"id": update["id"], **kept} if kept.keys() - {"id"} else None

    def _tell_people(self, listed: list[dict[str, Any]]) -> None:
        few = listed[:LISTED_FOR_SPECTATORS]
        people, few_people = (frame({"type": "people", "count": self.count, "people": each}) for each in (listed, few))
        if people != self.people:
            self.audience.tell_prompt(Notice(people))
        if few_people != self.few_people:
            self.audience.tell_spectators(Notice(few_people))
        self.people, self.few_people, self.few = people, few_people, {person["id"] for person in few}

    def _listed(self) -> Iterator[Viewer]:
        """A few bots are listed as spectators too, since the client waits for a list with itself or several in it."""
        yield from (viewer for viewer in self.audience.prompt if not viewer.is_anonymous)
        bots: set[int] = set()
        for viewer in self.audience.spectators:
            if viewer.credential.is_token:
                bots.add(viewer.person_id)
                if len(bots) > LISTED_BOTS:
                    return
                yield viewer

    def _publish_roster(self) -> None:
        people: dict[int, dict[str, Any]] = {}
        for viewer in self._listed():
            access = viewer.access
            entry = {"id": viewer.person_id, "name": str(access.person), "role": access.role, "muted": access.muted}
            person = people.setdefault(viewer.person_id, {**entry, "bot": True})
            person["bot"] &= viewer.credential.is_token
        present = {viewer.person_id for viewer in self.audience.prompt if Power.CHAT in viewer.access.powers}
        for absent in self.positions.keys() - present:
            del self.positions[absent]
            self._queue(absent, REMOVED)
        if self.summoner not in present:
            self.summons = None
        count = len(self.audience.sockets_of) - (NOBODY in self.audience.sockets_of)
        self.publish(Roster(self.hub, count, first_listed(people.values()), self.summons))

    def _repeat_positions(self) -> None:
        """For a newcomer, who has missed what does not move: selections, drafts and views."""
        is_crowded = len(self.positions) > BATCH_UPDATES
        for person, fields in self.positions.items():
            if not is_crowded or person == self.summoner:
                self._queue(person, fields)

    def _queue(self, person: int, changes: dict[str, Any]) -> None:
        self.unsent.setdefault(person, {}).update(changes)
        movers = len(self.audience.prompt) if self.audience.is_crowd else self.count
        self.next_batch.request(at_most_every=max(0.05, movers / 1000))

    def _publish_batch(self) -> None:
        """The owner whom all follow goes first, and then those who have waited longest."""
        updates: list[msgspec.Raw] = []
        removes = False  # a viewer who missed a removal would go on showing the thing
        for person in sorted(self.unsent, key=lambda person: person != self.summoner)[:BATCH_UPDATES]:
            if sum(map(len, updates)) < BATCH_BYTES:
                changes = self.unsent.pop(person)
                removes = removes or None in changes.values()
                updates.append(msgspec.Raw(msgspec.json.encode({"id": person, **changes})))
        self.publish(Moves(text({"type": "presence", "updates": updates}), fleeting=not removes))
        if self.unsent:
            self._queue(next(iter(self.unsent)), {})
