"""The room socket. A bare ASGI application, since Channels' consumers hop to a thread for every message."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, assert_never
from urllib.parse import parse_qs

import msgspec
from django.conf import settings
from django.db import Error as DatabaseError

from common.errors import Refusal
from rooms import limits
from rooms.answers import refused
from rooms.commands import Power, id_of
from rooms.hosting.frames import text
from rooms.messages import Relay, Summons
from rooms.sockets import admission, hub, inbound, queries
from rooms.sockets.relay import CommandRelay
from rooms.sockets.viewer import Packet, Viewer, closing_packets, packet

logger = logging.getLogger(__name__)

Receive = Callable[[], Awaitable[Packet]]
Send = Callable[[Packet], Awaitable[None]]

DRAIN_SECONDS = 5.0
UNAVAILABLE = Refusal("unavailable", "Part of the server is down. Try again shortly.")


class TokenBucket:
    def __init__(self, per_second: float, burst: float) -> None:
        self.per_second, self.burst = per_second, burst
        self.left, self.counted_at = burst, time.monotonic()

    def take(self, count: int = 1) -> bool:
        now = time.monotonic()
        self.left, self.counted_at = min(self.burst, self.left + (now - self.counted_at) * self.per_second), now
        if self.left < count:
            return not settings.RATE_LIMITS
        self.left -= count
        return True


async def turn_away(refusal: Refusal, receive: Receive, send: Send) -> None:
    """Accept first: a browser is told nothing of a handshake that fails."""
    await receive()
    for message in ({"type": "websocket.accept"}, *closing_packets(refusal)):
        await send(message)


async def room_socket(scope: dict[str, Any], receive: Receive, send: Send) -> None:
    """Expects the scope to hold a `user` and their `credential`."""
    query = parse_qs(scope["query_string"].decode("latin-1"))
    wants_rle = query.get("frames") == ["rle"]
    wants_presence = scope["user"].is_authenticated and (not wants_rle or query.get("company") == ["1"])
    replays = frozenset(",".join(query.get("replays", [])).split(","))
    slug = scope["url_route"]["kwargs"]["slug"]
    try:
        if "frames" in query and not wants_rle:
            raise Refusal("invalid", "Ask for ?frames=rle, or leave it out for key and step frames.")
        access, chat = await admission.enter(slug, scope["user"])
        viewer = Viewer(
            access, scope["credential"], wants_rle=wants_rle, wants_presence=wants_presence, replays=replays
        )
        room_hub = hub.join(viewer)
    except (Refusal, DatabaseError) as error:
        return await turn_away(error if isinstance(error, Refusal) else UNAVAILABLE, receive, send)
    try:
        if wants_presence:
            viewer.send(chat)
        await receive()
        await send({"type": "websocket.accept"})
        connection = Connection(viewer, room_hub)
        await connection.run(receive, send)
    finally:
        room_hub.remove(viewer)


class Connection:
    def __init__(self, viewer: Viewer, room_hub: hub.Hub) -> None:
        self.viewer, self.hub = viewer, room_hub
        self.relay = CommandRelay(viewer)
        self.messages = TokenBucket(limits.MESSAGES_PER_SECOND, limits.MESSAGE_BURST)
        self.commands = TokenBucket(limits.COMMANDS_PER_SECOND, limits.COMMAND_BURST)
        self.remarks = TokenBucket(limits.REMARKS_PER_SECOND, limits.REMARK_BURST)

    async def run(self, receive: Receive, send: Send) -> None:
        tasks = [asyncio.create_task(work) for work in (self._read(receive), self._write(send), self.relay.run())]
        try:
            finished, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            finished.pop().result()
        except DatabaseError:
            await send(closing_packets(UNAVAILABLE)[-1])
        finally:
            for task in tasks:
                task.cancel()

    async def _write(self, send: Send) -> None:
        with suppress(OSError):  # how ASGI says that the client has gone
            await self.viewer.deliver(send)

    async def _read(self, receive: Receive) -> None:
        while (message := await receive())["type"] == "websocket.receive":
            if not self.messages.take():
                self.viewer.close(Refusal("too_fast", "You are sending messages faster than the server takes them."))
            if self.viewer.is_closing:
                await asyncio.sleep(0)
                continue
            try:
                await self._take(message.get("text"))
            except Refusal as refusal:
                self.viewer.send(packet(refused(refusal, None)))
        # A script may well send its commands and hang up.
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
            return await self.relay.put(commands, len(message))
        throttled = Refusal("throttled", "You are sending commands too fast.", retry_after=1)
        for command in commands:
            self.viewer.send(packet(refused(throttled, id_of(command))))
        return None

    async def _handle(self, remark: inbound.Remark) -> None:
        viewer, feed = self.viewer, self.hub.feed
        match remark:
            case inbound.Seen():
                viewer.backlog.confirm(remark.frame)
                feed.serve(viewer, time.monotonic())
            case inbound.Resync():
                feed.resync(viewer)
            case inbound.View():
                viewer.view = remark.window
                feed.serve(viewer, time.monotonic())
            case inbound.PresenceUpdate():
                if not viewer.access.muted:
                    self.hub.presence.move(viewer.person_id, remark.changes)
            case inbound.Chat():
                self._may_speak()
                said = await queries.database.run(queries.say, viewer.access, remark.text)
                self.hub.publish(Relay(text({"type": "chat", "messages": [said]})))
            case inbound.Ping():
                self._may_speak()
                ping = {"type": "ping", "by": viewer.person_id, "x": remark.x, "y": remark.y}
                self.hub.publish(Relay(text(ping), fleeting=True))
            case inbound.Summon():
                viewer.access.require(Power.MANAGE)
                self.hub.presence.summon(Summons(viewer.person_id, remark.summons) if remark.follow else None)
            case _:
                assert_never(remark)

    def _may_speak(self) -> None:
        self.viewer.access.require(Power.CHAT)
        if not self.remarks.take():
            raise Refusal("throttled", "Wait a moment before the next message.", retry_after=1)
