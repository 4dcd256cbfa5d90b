"""The wall's socket: every pupil's progress, and a small picture of each board whenever it has changed.

It listens to the rooms' frames only to learn which have changed, so a still room costs nothing and may sleep. A message
goes out when the page has answered the last one, so a slow or hidden page is sent less, and never falls behind.
"""

import asyncio
import time
from collections import Counter
from contextlib import suppress
from typing import Any, NamedTuple

from django.contrib.auth import get_user_model
from django.db import Error as DatabaseError

from common.errors import Refusal
from engine import LifeError
from play.challenges.models import Challenge
from play.challenges.pictures import picture, view_of, widened
from play.challenges.serializers import AttemptSerializer
from play.challenges.terms import Terms
from rooms import bus
from rooms.ask import Unreachable, ask
from rooms.limits import MAX_SOCKETS_PER_PERSON
from rooms.messages import GetPlanes, PlanesCopy, StepFrame, ToHubs
from rooms.sockets.consumer import UNAVAILABLE, turn_away
from rooms.sockets.queries import database
from rooms.sockets.viewer import Credential
from rooms.sockets.wire import Receive, Send, asgi_message, closing_messages

ROUND_SECONDS = 0.2
ROSTER_SECONDS = 1.0
MOST_ASKED = 50  # rooms at a time, since asking wakes one that sleeps

_open: Counter[int] = Counter()


class Roster(NamedTuple):
    terms: Terms
    shown: int | None
    pupils: list[dict[str, Any]]
    rooms: dict[int, tuple[int, Any]]  # by attempt: the room's id, and how far its host last said it had got


def read_roster(slug: str, person_id: int, credential: Credential) -> Roster:
    """Refuses whoever may not, or may no longer, see the wall."""
    person = get_user_model().objects.filter(pk=person_id, is_active=True).first()
    if not person or not credential.still_valid({credential.key: person}):
        raise Refusal("signed_out", "You have been signed out, or your token has been revoked.")
    challenge = Challenge.objects.defer("start", "picture").filter(slug=slug).first()
    if challenge is None:
        raise Refusal("not_found", "There is no such challenge. It may have been deleted.")
    if not challenge.is_by(person_id):
        raise Refusal("forbidden", "Only the challenge's author may see its wall.")
    attempts = list(challenge.pupils_attempts())
    pupils = [
        {**row, "id": attempt.pk, "here": bool(attempt.room and attempt.room.viewers)}
        for attempt, row in zip(attempts, AttemptSerializer(attempts, many=True).data, strict=True)
    ]
    rooms = {
        attempt.pk: (room.pk, (room.summary["seq"], room.summary["generation"]))
        for attempt in attempts
        if (room := attempt.room)
    }
    return Roster(challenge.terms, challenge.shown_id, pupils, rooms)


class Tile:
    """One pupil's room."""

    def __init__(self, room_id: int, terms: Terms) -> None:
        self.room_id, self.terms, self.view = room_id, terms, widened(view_of(terms))
        self.is_stale = True
        self.reached: Any = None
        self.looking: asyncio.Task[None] | None = None
        self.unsent: dict[str, Any] | None = None
        self.subscription = bus.Subscription[ToHubs](bus.hubs_group(room_id), ToHubs, self._hear)

    def _hear(self, message: ToHubs) -> None:
        self.is_stale |= isinstance(message, StepFrame)

    def note(self, reached: Any) -> None:
        """A frame may be lost, but what the host saves in SQL is not."""
        self.is_stale |= reached != self.reached
        self.reached = reached

    async def look(self) -> None:
        self.is_stale = False
        try:
            copy = await ask(self.room_id, GetPlanes(self.view), PlanesCopy)
            if not self.terms.area and not copy.generation and copy.bounds:  # they may have drawn anywhere
                view = widened(view_of(self.terms, copy.bounds))
                if view != self.view and self.view.intersection(copy.bounds) != copy.bounds:
                    copy, self.view = await ask(self.room_id, GetPlanes(view), PlanesCopy), view
        except (Unreachable, LifeError):
            self.reached = None  # so that it is tried again after the next roster
        else:
            self.unsent = {**picture(self.view, copy.planes), "generation": copy.generation}
        finally:
            self.looking = None

    def close(self) -> None:
        self.subscription.close()
        if self.looking:
            self.looking.cancel()


class Wall:
    def __init__(self, slug: str, person_id: int, credential: Credential) -> None:
        self.asker = (slug, person_id, credential)
        self.tiles: dict[int, Tile] = {}
        self.read_at = -ROSTER_SECONDS
        self.wanted = asyncio.Event()

    async def next_message(self) -> dict[str, Any]:
        """It has the roster once a second, so silence means a dead connection."""
        while True:
            started, message = time.monotonic(), dict[str, Any]()
            if started >= self.read_at + ROSTER_SECONDS:
                self.read_at, roster = started, await database.run(read_roster, *self.asker)
                self._follow(roster)
                message = {"pupils": roster.pupils, "shown": roster.shown}
            if boards := await self._changed_boards():
                message["boards"] = boards
            if message:
                return {"type": "wall", **message}
            await asyncio.sleep(ROUND_SECONDS / 4)

    def _follow(self, roster: Roster) -> None:
        for attempt, tile in list(self.tiles.items()):
            if tile.room_id != roster.rooms.get(attempt, [None])[0]:
                self.tiles.pop(attempt).close()
        for attempt, (room_id, reached) in roster.rooms.items():
            if attempt not in self.tiles:
                self.tiles[attempt] = Tile(room_id, roster.terms)
            self.tiles[attempt].note(reached)

    async def _changed_boards(self) -> dict[int, dict[str, Any]]:
        """A room that is slow to answer holds up no other: its picture goes with a later message."""
        busy = sum(bool(tile.looking) for tile in self.tiles.values())
        stale = [attempt for attempt, tile in self.tiles.items() if tile.is_stale and not tile.looking]
        asked = []
        for attempt in stale[: MOST_ASKED - busy]:
            self.tiles[attempt] = tile = self.tiles.pop(attempt)  # to the back of the queue
            tile.looking = bus.spawn(tile.look())
            asked.append(tile.looking)
        if asked:
            await asyncio.wait(asked, timeout=ROUND_SECONDS)
        boards = {attempt: tile.unsent for attempt, tile in self.tiles.items() if tile.unsent}
        for attempt in boards:
            self.tiles[attempt].unsent = None
        return boards

    async def write(self, send: Send) -> None:
        with suppress(OSError):  # how ASGI says that the client has gone
            try:
                while True:
                    pause = asyncio.create_task(asyncio.sleep(ROUND_SECONDS))
                    message = await self.next_message()
                    self.wanted.clear()
                    await send(asgi_message(message))
                    await asyncio.gather(pause, self.wanted.wait())
            except (Refusal, DatabaseError) as error:
                for closing in closing_messages(error if isinstance(error, Refusal) else UNAVAILABLE):
                    await send(closing)

    async def read(self, receive: Receive) -> None:
        while (await receive())["type"] == "websocket.receive":
            self.wanted.set()
            await asyncio.sleep(0)


async def wall_socket(scope: dict[str, Any], receive: Receive, send: Send) -> None:
    """Expects the scope to hold a `user` and their `credential`."""
    person_id = scope["user"].pk
    if _open[person_id] >= MAX_SOCKETS_PER_PERSON:
        return await turn_away(Refusal("too_many_sockets", "You have too many walls open. Close one."), receive, send)
    wall, tasks = Wall(scope["url_route"]["kwargs"]["slug"], person_id, scope["credential"]), []
    _open[person_id] += 1
    try:
        await receive()
        await send({"type": "websocket.accept"})
        tasks = [asyncio.create_task(wall.write(send)), asyncio.create_task(wall.read(receive))]
        finished, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finished.pop().result()
    finally:
        _open.subtract([person_id])
        if not _open[person_id]:
            del _open[person_id]
        for task in tasks:
            task.cancel()
        for tile in wall.tiles.values():
            tile.close()
