"""A room's viewers in one process, behind one subscription."""

import asyncio
import math
import secrets
import time
from functools import cache
from operator import attrgetter
from typing import Any, assert_never

from common.errors import Refusal
from rooms import bus, limits, messages, metrics
from rooms.access import Access
from rooms.ask import Unreachable, ask, room_client
from rooms.messages import FrameSpec, GetKeyFrame, KeyFrame, ToHubs, Watching
from rooms.sockets.audience import Audience
from rooms.sockets.buckets import TokenBucket
from rooms.sockets.debouncer import Debouncer
from rooms.sockets.news import Notice
from rooms.sockets.presence import Presence
from rooms.sockets.review import Reviewer
from rooms.sockets.viewer import Viewer
from rooms.sockets.wire import frame

TICK_SECONDS = 0.25
WATCH_SECONDS = 2.0
SILENCE_SECONDS = 2.0  # after which the host is taken to have gone
HEARTBEAT_SECONDS = 2.0
HEARTBEAT = Notice(frame({"type": "heartbeat"}), is_fleeting=True, is_status=True)
ROOM_FIELDS = ("slug", "name", "visibility", "default_role", "drawing", "reserved", "locked")

_about = attrgetter(*ROOM_FIELDS)


def welcome(access: Access) -> bytes:
    person = access.person
    you = {"id": person.pk, "name": str(person), "role": access.role, "muted": access.muted}
    about = dict(zip(ROOM_FIELDS, _about(access.room), strict=True))
    return frame({"type": "welcome", "you": {**you, "can": sorted(access.powers)}, "room": about})


def _standing(access: Access) -> tuple[Any, ...]:
    """All that a welcome depends on, which is much cheaper to compare."""
    return access.role, access.muted, str(access.person), access.room.play, _about(access.room)


class Hubs:
    """Those of one process. They share a clock and their reviews, so that a hub with one viewer costs little."""

    def __init__(self) -> None:
        self.by_room: dict[int, Hub] = {}
        self.reviewer = Reviewer(self._enforce)
        self.tasks: list[asyncio.Task[None]] = []

    def of_room(self, room_id: int) -> "Hub":
        if not self.by_room:
            self.tasks = [bus.spawn(self._keep_time()), bus.spawn(self.reviewer.make_rounds(self._viewers))]
        if room_id not in self.by_room:
            self.by_room[room_id] = Hub(room_id, self.reviewer)
        return self.by_room[room_id]

    def leave(self, hub: "Hub", viewer: Viewer) -> None:
        hub.remove(viewer)
        if not hub.audience:
            self.by_room.pop(hub.room_id).close()
        while self.tasks and not self.by_room:
            self.tasks.pop().cancel()  # one that was kept would keep the viewers whom it was reviewing

    def _viewers(self) -> list[Viewer]:
        return [viewer for hub in self.by_room.values() for viewer in hub.audience]

    def _enforce(self, viewer: Viewer, verdict: Access | Refusal) -> None:
        if isinstance(verdict, Refusal):
            viewer.close(verdict)
            return
        before, viewer.access = viewer.access, verdict
        if _standing(before) != _standing(verdict) and (hub := self.by_room.get(verdict.room.pk)):
            hub.presence.changed()
            if viewer.wants_presence:
                viewer.send(welcome(verdict))

    async def _keep_time(self) -> None:
        while True:
            await asyncio.sleep(TICK_SECONDS)
            now = time.monotonic()
            for hub in self.by_room.values():
                hub.tick(now)


@cache
def _hubs_of(loop: asyncio.AbstractEventLoop) -> Hubs:
    return Hubs()


def hubs() -> Hubs:
    return _hubs_of(asyncio.get_running_loop())


class Hub:
    def __init__(self, room_id: int, reviewer: Reviewer) -> None:
        self.room_id, self.name, self.reviewer = room_id, secrets.token_hex(8), reviewer
        self.audience = Audience(lambda spec: bus.spawn(self._fetch(spec)), lambda: self.presence.changed())
        self.feed = self.audience.feed
        self.presence: Presence = Presence(self.name, self.audience, self.publish)
        self.chat = TokenBucket(limits.CROWD_CHAT_PER_SECOND, limits.CROWD_CHAT_BURST)
        self.pings = TokenBucket(limits.CROWD_PINGS_PER_SECOND, limits.CROWD_PING_BURST)
        self.is_live = True
        self.heard_at = self.beat_at = time.monotonic()
        self.changed_at = -math.inf
        self.next_watch = Debouncer(self._say_watching)
        self.subscription = bus.Subscription[ToHubs](bus.hubs_group(room_id), ToHubs, self._receive)
        self.starting = bus.spawn(self._start_listening())
        self.told_epoch = 0

    def add(self, viewer: Viewer, checked_at: float) -> None:
        """Its access was looked up no earlier than `checked_at`."""
        audience, now = self.audience, time.monotonic()
        sockets = len(audience.sockets_of.get(viewer.person_id, ()))
        if viewer.is_anonymous and sockets >= limits.MAX_EMBEDS:
            raise Refusal("too_many_sockets", "Too many pages are showing this room. Open the room itself.")
        if not viewer.is_anonymous and sockets >= limits.MAX_SOCKETS_PER_PERSON:
            raise Refusal("too_many_sockets", "You have this room open too many times. Close some tabs.")
        if len(audience) == limits.CROWD + 1 and not audience.is_crowd:
            audience.regroup(self.presence.count, now)  # hundreds more may come before the next tick
        audience.add(viewer)
        metrics.VIEWERS.inc()
        if checked_at <= self.changed_at:
            self.reviewer.doubt([viewer])
        self.next_watch.request(at_most_every=TICK_SECONDS)
        greeting = [
            welcome(viewer.access) if viewer.wants_presence else b"",
            audience.pace_of(viewer) if viewer.is_spectator else b"",
            self._status() if viewer.wants_status and not self.is_live else b"",
            self.presence.greet(viewer),
        ]
        self.feed.serve(viewer, now, b"".join(greeting))

    def remove(self, viewer: Viewer) -> None:
        self.audience.remove(viewer)
        metrics.VIEWERS.dec()
        self.presence.changed()
        self.next_watch.request(at_most_every=TICK_SECONDS)

    def close(self) -> None:
        self.starting.cancel()
        self.subscription.close()

    def publish(self, message: ToHubs) -> None:
        bus.spawn(bus.publish(bus.hubs_group(self.room_id), message))

    def tick(self, now: float) -> None:
        if now - self.heard_at > SILENCE_SECONDS:
            room_client().wake(self.room_id)
        if now - self.heard_at > SILENCE_SECONDS + 2 * TICK_SECONDS:
            self._set_live(False)
        if now - self.next_watch.called_at > WATCH_SECONDS:
            self.next_watch.request(at_most_every=0)
        if now - self.beat_at > HEARTBEAT_SECONDS:
            self.beat_at = now
            self.audience.tell(HEARTBEAT)
        self.audience.regroup(self.presence.count, now)
        self.presence.tick(now)

    def _receive(self, message: ToHubs) -> None:
        match message:
            case messages.StepFrame() | messages.Pulse() if message.position.epoch < self.feed.latest.epoch:
                pass  # from a host that was frozen, and has been replaced
            case messages.StepFrame():
                self._hear_host()
                self.beat_at = self.heard_at
                self.feed.on_step(message)
                if message.activity:
                    self.audience.tell(Notice(frame(message.activity), is_fleeting=True))
            case messages.Pulse():
                self._hear_host()
                self.feed.on_pulse(message.position)
            case messages.HostLeft():
                self.heard_at = min(self.heard_at, time.monotonic() - SILENCE_SECONDS)
                room_client().wake(self.room_id)
            case messages.AccessChanged():
                self._on_change(message.person)
            case messages.Roster():
                self.presence.on_roster(message)
            case messages.Moves():
                self.presence.on_moves(message)
            case messages.Relay():
                self.audience.tell(Notice(frame(message.text)))
            case _:
                assert_never(message)

    async def _start_listening(self) -> None:
        await self.subscription.ready.wait()
        self._on_change(None)  # for all we know, since nobody here was listening

    def _on_change(self, person: int | None) -> None:
        self.changed_at = time.monotonic()
        self.reviewer.doubt(self.audience if person is None else self.audience.sockets_of.get(person, ()))

    def _hear_host(self) -> None:
        self.heard_at = time.monotonic()
        self._set_live(True)

    def _set_live(self, is_live: bool) -> None:
        if is_live != self.is_live:
            self.is_live = is_live
            self.audience.tell(Notice(self._status(), is_status=True))

    def _status(self) -> bytes:
        return frame({"type": "status", "live": self.is_live})

    def _say_watching(self) -> None:
        bus.spawn(bus.publish(bus.host_group(self.room_id), Watching(self.name, len(self.audience))))

    async def _fetch(self, spec: FrameSpec) -> None:
        key = None
        try:
            await self.starting  # which closing cancels, since Redis may be away for longer than the viewers wait
            metrics.KEY_FRAMES.inc()
            key = await ask(self.room_id, GetKeyFrame(spec), KeyFrame)
            self._hear_host()
            if key.position.epoch != self.told_epoch:
                self.told_epoch = key.position.epoch
                self._say_watching()  # to a host that has not heard of us yet
        except Unreachable:
            pass
        except Refusal as refusal:
            for viewer in self.audience:
                if self.feed.spec_of(viewer) == spec:
                    viewer.close(refusal)
            await asyncio.sleep(TICK_SECONDS)
        finally:
            self.feed.on_key(spec, key)
