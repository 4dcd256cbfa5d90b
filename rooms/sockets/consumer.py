"""The room socket. A bare ASGI application, since Channels' consumers hop to a thread for every message."""

import asyncio
import random
import time
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple, assert_never
from urllib.parse import parse_qs

import msgspec
from django.db import Error as DatabaseError

from common.errors import Refusal
from rooms import bus, limits
from rooms.answers import refused
from rooms.commands import Power, id_of
from rooms.hosting.frames import text
from rooms.messages import Relay, Summons
from rooms.models import Role
from rooms.sockets import inbound, queries
from rooms.sockets.buckets import TokenBucket
from rooms.sockets.hub import Hub, hubs
from rooms.sockets.relay import CommandRelay
from rooms.sockets.viewer import Viewer
from rooms.sockets.wire import EXTENSION, QueuedWire, Receive, Send, closing_messages, frame

DRAIN_SECONDS = 5.0
SIGNING_IN_SECONDS = 0.2  # that may have passed since a socket's credential was read
UNAVAILABLE = Refusal("unavailable", "Part of the server is down. Try again shortly.")
GONE = Refusal("gone", "The socket has closed.")


class Wishes(NamedTuple):
    rle: bool
    presence: bool
    replays: frozenset[str]


@lru_cache(64)  # so that a crowd shares one
def wishes_of(query_string: bytes) -> Wishes:
    query = parse_qs(query_string.decode("latin-1"))
    rle = query.get("frames") == ["rle"]
    if "frames" in query and not rle:
        raise Refusal("invalid", "Ask for ?frames=rle, or leave it out for key and step frames.")
    replays = frozenset(",".join(query.get("replays", [])).split(","))
    return Wishes(rle, not rle or query.get("company") == ["1"], replays)


async def turn_away(refusal: Refusal, receive: Receive, send: Send) -> None:
    """Accept first: a browser is told nothing of a handshake that fails."""
    await receive()
    for message in ({"type": "websocket.accept"}, *closing_messages(refusal)):
        await send(message)


async def room_socket(scope: dict[str, Any], receive: Receive, send: Send) -> None:
    """Expects the scope to hold a `user` and their `credential`."""
    wire = (scope.get("extensions") or {}).get(EXTENSION)
    if wire is None:
        wire = QueuedWire(send)
        send = wire.send
    checked_at = time.monotonic() - SIGNING_IN_SECONDS
    try:
        wishes = wishes_of(scope["query_string"])
        access, chat = await queries.admissions.ask((scope["url_route"]["kwargs"]["slug"], scope["user"]))
    except (Refusal, DatabaseError) as error:
        await turn_away(error if isinstance(error, Refusal) else UNAVAILABLE, receive, send)
        return
    await receive()
    await send({"type": "websocket.accept"})
    wants_presence = wishes.presence and access.person.is_authenticated
    viewer = Viewer(access, scope["credential"], wire, wishes.rle, wants_presence, wishes.replays)
    hub = hubs().of_room(access.room.pk)
    try:
        hub.add(viewer, checked_at)
    except Refusal as refusal:
        viewer.close(refusal)
    else:
        viewer.send(chat if wants_presence else b"")
        del access, chat  # which would otherwise last as long as the socket
        await Connection(viewer, hub).run(receive)
    if viewer.refusal and viewer.refusal is not GONE:
        for message in closing_messages(viewer.refusal):
            await send(message)


class Connection:
    """One task for each socket, and a second only for one that has given a command."""

    def __init__(self, viewer: Viewer, hub: Hub) -> None:
        self.viewer, self.hub = viewer, hub
        self.relay: CommandRelay | None = None
        self.relaying: asyncio.Task[None] | None = None
        self.messages = TokenBucket(limits.MESSAGES_PER_SECOND, limits.MESSAGE_BURST)
        self.commands = TokenBucket(limits.COMMANDS_PER_SECOND, limits.COMMAND_BURST)
        self.remarks = TokenBucket(limits.REMARKS_PER_SECOND, limits.REMARK_BURST)

    async def run(self, receive: Receive) -> None:
        """Until the client hangs up, or the viewer is closed."""
        viewer, refusal = self.viewer, UNAVAILABLE
        try:
            with suppress(TimeoutError, DatabaseError):
                async with asyncio.timeout(None) as viewer.reading:
                    await self._read(receive)
                    refusal = GONE
        finally:
            viewer.reading = None
            viewer.close(refusal)
            hubs().leave(self.hub, viewer)
            if self.relaying:
                self.relaying.cancel()

    async def _read(self, receive: Receive) -> None:
        while (message := await receive())["type"] == "websocket.receive":
            if not self.messages.take():
                self.viewer.close(Refusal("too_fast", "You are sending messages faster than the server takes them."))
            if self.viewer.refusal:
                return
            try:
                await self._take(message.get("text"))
            except Refusal as refusal:
                self.viewer.send(frame(refused(refusal, None)))
        if self.relay:  # a script may well send its commands and hang up
            with suppress(TimeoutError):
                await asyncio.wait_for(self.relay.drained(), DRAIN_SECONDS)

    async def _take(self, message: str | None) -> None:
        if message is None or len(message) > limits.MAX_MESSAGE_BYTES:
            raise Refusal("invalid", f"Send JSON as text, up to {limits.MAX_MESSAGE_BYTES:,} bytes a message.")
        try:
            data = msgspec.json.decode(message)
        except (msgspec.DecodeError, RecursionError) as error:
            raise Refusal("invalid", f"{error}.") from None
        if inbound.is_remark(data):
            return await self._handle(inbound.parse_remark(data))
        if self.viewer.is_anonymous:
            raise Refusal("forbidden", "An embed can watch this room, but not change it.")
        commands = data if isinstance(data, list) else [data]
        if len(commands) > limits.MAX_BATCH:
            raise Refusal("invalid", f"An array may hold up to {limits.MAX_BATCH} commands.")
        if self.commands.take(len(commands)):
            return await self._forward(commands, len(message))
        throttled = Refusal("throttled", "You are sending commands too fast.", retry_after=1)
        for command in commands:
            self.viewer.send(frame(refused(throttled, id_of(command))))
        return None

    async def _forward(self, commands: list[Any], size: int) -> None:
        await self.hub.reviewer.settle(self.viewer)
        if self.viewer.access.role != Role.VIEWER:
            self.hub.audience.note_command(self.viewer)
        if self.relay is None:
            self.relay, viewer = CommandRelay(self.viewer), self.viewer
            self.relaying = bus.spawn(self.relay.run())
            self.relaying.add_done_callback(lambda _: viewer.close(UNAVAILABLE))
        await self.relay.put(commands, size)

    async def _handle(self, remark: inbound.Remark) -> None:
        viewer, audience = self.viewer, self.hub.audience
        match remark:
            case inbound.Seen():
                viewer.backlog.confirm(remark.frame)
                audience.serve_soon(viewer)
            case inbound.Resync():
                audience.feed.resync(viewer)
                audience.serve_soon(viewer)
            case inbound.View():
                viewer.view = remark.window
                audience.serve_soon(viewer)
            case inbound.PresenceUpdate():
                if not viewer.access.muted and not viewer.is_spectator:
                    self.hub.presence.move(viewer.person_id, remark.changes)
            case inbound.Chat():
                await self._may_speak(self.hub.chat)
                said = await queries.database.run(queries.say, viewer.access, remark.text)
                self.hub.publish(Relay(text({"type": "chat", "messages": [said]})))
            case inbound.Ping():
                await self._may_speak(self.hub.pings)
                ping = {"type": "ping", "by": viewer.person_id, "x": remark.x, "y": remark.y}
                self.hub.publish(Relay(text(ping)))
            case inbound.Summon():
                viewer.access.require(Power.MANAGE)
                self.hub.presence.summon(Summons(viewer.person_id, remark.summons) if remark.follow else None)
            case _:
                assert_never(remark)

    async def _may_speak(self, crowds_share: TokenBucket) -> None:
        await self.hub.reviewer.settle(self.viewer)
        self.viewer.access.require(Power.CHAT)
        is_in_crowd = self.hub.audience.is_crowd and self.viewer.access.role != Role.OWNER
        seconds = limits.CROWD_REMARK_SECONDS if is_in_crowd else 1
        if not self.remarks.take(seconds):
            raise Refusal("throttled", "Wait a moment before the next message.", retry_after=seconds)
        # Each of the room's hubs has an equal part. Those who are refused come back at different times.
        if is_in_crowd and not crowds_share.take(len(self.hub.presence.rosters) or 1):
            detail = "So many people are talking that you have to wait a moment."
            raise Refusal("throttled", detail, retry_after=random.randint(seconds, 3 * seconds))
