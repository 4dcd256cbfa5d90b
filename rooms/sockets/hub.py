"""A room's viewers in one process, behind one subscription."""

import asyncio
import logging
import secrets
import time
from collections import Counter
from typing import assert_never

from django.db import Error as DatabaseError

from common.errors import Refusal
from rooms import bus, limits, messages, metrics
from rooms.access import Access
from rooms.ask import Unreachable, ask, room_client
from rooms.messages import FrameSpec, GetKeyFrame, KeyFrame, ToHubs, Watching
from rooms.sockets import queries
from rooms.sockets.debouncer import Debouncer
from rooms.sockets.feed import Feed
from rooms.sockets.presence import Presence
from rooms.sockets.viewer import Packet, Viewer, packet

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.25
WATCH_SECONDS = 2.0
SILENCE_SECONDS = 2.0  # after which the host is taken to have gone
HEARTBEAT_SECONDS = 2.0
REVIEW_SECONDS = 20.0  # in case the news of a change of access was lost
REVIEW_BATCH = 100  # with a pause after each, so that reviewing a crowd holds up no frame
JOINING_SECONDS = 1.0
HEARTBEAT = packet({"type": "heartbeat"})

_hubs: dict[int, "Hub"] = {}


def join(viewer: Viewer) -> "Hub":
    room_id = viewer.access.room.pk
    hub = _hubs[room_id] = _hubs.get(room_id) or Hub(room_id)
    hub.add(viewer)
    return hub


def welcome(access: Access) -> Packet:
    room, person = access.room, access.person
    you = {"id": person.pk, "name": str(person), "role": access.role, "muted": access.muted}
    fields = ("slug", "name", "visibility", "default_role", "drawing", "reserved", "locked")
    about = {field: getattr(room, field) for field in fields}
    return packet({"type": "welcome", "you": {**you, "can": sorted(access.powers)}, "room": about})


class Hub:
    def __init__(self, room_id: int) -> None:
        self.room_id, self.name = room_id, secrets.token_hex(8)
        self.viewers: set[Viewer] = set()
        self.sockets_of: Counter[int] = Counter()
        self.feed = Feed(self.viewers, lambda spec: bus.spawn(self._fetch(spec)))
        self.presence = Presence(self.name, self.viewers, self.publish)
        self.is_live = True
        self.heard_at = self.beat_at = self.reviewed_at = time.monotonic()
        self.changed_at = self.heard_at  # for all we know: nobody here was listening
        self.reviewing = asyncio.Lock()
        self.next_review = Debouncer(lambda: bus.spawn(self._review()))
        self.next_watch = Debouncer(self._say_watching)
        self.subscription = bus.Subscription[ToHubs](bus.hubs_group(room_id), ToHubs, self._receive)
        self.clock = bus.spawn(self._keep_time())

    def add(self, viewer: Viewer) -> None:
        sockets = self.sockets_of[viewer.person_id]
        if viewer.is_anonymous and sockets >= limits.MAX_EMBEDS:
            raise Refusal("too_many_sockets", "Too many pages are showing this room. Open the room itself.")
        if not viewer.is_anonymous and sockets >= limits.MAX_SOCKETS_PER_PERSON:
            raise Refusal("too_many_sockets", "You have this room open too many times. Close some tabs.")
        self.viewers.add(viewer)
        self.sockets_of[viewer.person_id] += 1
        metrics.VIEWERS.inc()
        if viewer.wants_presence:
            viewer.send(welcome(viewer.access))
        if not self.is_live and (viewer.wants_presence or viewer.is_anonymous):
            viewer.send(packet({"type": "status", "live": False}))
        self.presence.greet(viewer)
        if time.monotonic() - self.changed_at < JOINING_SECONDS:
            self._review_soon()  # it may have been let in just before the change
        self.next_watch.request(at_most_every=TICK_SECONDS)
        self.feed.serve(viewer, time.monotonic())

    def remove(self, viewer: Viewer) -> None:
        self.viewers.remove(viewer)
        self.sockets_of[viewer.person_id] -= 1
        if not self.sockets_of[viewer.person_id]:
            del self.sockets_of[viewer.person_id]
        metrics.VIEWERS.dec()
        self.presence.changed()
        self.next_watch.request(at_most_every=TICK_SECONDS)
        if not self.viewers:
            del _hubs[self.room_id]
            self.clock.cancel()
            self.subscription.close()

    def publish(self, message: ToHubs) -> None:
        bus.spawn(bus.publish(bus.hubs_group(self.room_id), message))

    def _receive(self, message: ToHubs) -> None:
        match message:
            case messages.StepFrame() | messages.Pulse() if message.position.epoch < self.feed.latest.epoch:
                pass  # from a host that was frozen, and has been replaced
            case messages.StepFrame():
                self._hear_host()
                self.beat_at = self.heard_at
                self.feed.on_step(message)
                if message.activity:
                    self.presence.tell(packet(message.activity), fleeting=True)
            case messages.Pulse():
                self._hear_host()
                self.feed.on_pulse(message.position)
            case messages.HostLeft():
                self.heard_at = min(self.heard_at, time.monotonic() - SILENCE_SECONDS)
                self._seek_host()
            case messages.AccessChanged():
                self.changed_at = time.monotonic()
                self._review_soon()
            case messages.Roster():
                self.presence.on_roster(message)
            case messages.Relay():
                self.presence.tell(packet(message.text), fleeting=message.fleeting)
            case _:
                assert_never(message)

    def _hear_host(self) -> None:
        self.heard_at = time.monotonic()
        self._set_live(True)

    def _set_live(self, is_live: bool) -> None:
        if is_live != self.is_live:
            self.is_live = is_live
            self.presence.tell(packet({"type": "status", "live": is_live}), embeds_too=True)

    def _seek_host(self) -> None:
        room_client().wake(self.room_id)
        self.next_watch.request(at_most_every=TICK_SECONDS)

    def _say_watching(self) -> None:
        bus.spawn(bus.publish(bus.host_group(self.room_id), Watching(self.name, len(self.viewers))))

    async def _keep_time(self) -> None:
        while True:
            await asyncio.sleep(TICK_SECONDS)
            now = time.monotonic()
            if now - self.heard_at > SILENCE_SECONDS:
                self._seek_host()
            if now - self.heard_at > SILENCE_SECONDS + 2 * TICK_SECONDS:
                self._set_live(False)
            if now - self.next_watch.called_at > WATCH_SECONDS:
                self.next_watch.request(at_most_every=0)
            if now - self.beat_at > HEARTBEAT_SECONDS:
                self.beat_at = now
                self.presence.tell(HEARTBEAT, fleeting=True, embeds_too=True)
            if now - self.reviewed_at > REVIEW_SECONDS:
                self.reviewed_at = now
                self._review_soon()
            self.presence.tick()

    async def _fetch(self, spec: FrameSpec) -> None:
        key = None
        try:
            await self.subscription.ready.wait()
            metrics.KEY_FRAMES.inc()
            key = await ask(self.room_id, GetKeyFrame(spec), KeyFrame)
            self._hear_host()
            if key.position.epoch != self.feed.latest.epoch:
                self._say_watching()  # to a host that has not heard of us yet
        except Unreachable:
            pass
        except Refusal as refusal:
            for viewer in self.viewers:
                if self.feed.spec_of(viewer) == spec:
                    viewer.close(refusal)
            await asyncio.sleep(TICK_SECONDS)
        finally:
            self.feed.on_key(spec, key)

    def _review_soon(self) -> None:
        self.next_review.request(at_most_every=0.05 + len(self.viewers) / 500)

    async def _review(self) -> None:
        await self.subscription.ready.wait()
        async with self.reviewing:
            viewers = list(self.viewers)
            try:
                for start in range(0, len(viewers), REVIEW_BATCH):
                    batch = viewers[start : start + REVIEW_BATCH]
                    verdicts = await queries.database.run(queries.review, self.room_id, batch)
                    for viewer, verdict in zip(batch, verdicts, strict=True):
                        self._enforce(viewer, verdict)
                    await asyncio.sleep(0.02)
            except DatabaseError as error:
                logger.warning("Could not review who may be in room %s: %s", self.room_id, error)

    def _enforce(self, viewer: Viewer, verdict: Access | Refusal) -> None:
        if isinstance(verdict, Refusal):
            viewer.close(verdict)
            return
        before, viewer.access = welcome(viewer.access), verdict
        if (after := welcome(verdict)) != before:
            self.presence.changed()
            if viewer.wants_presence:
                viewer.send(after)
