"""One open socket: what it has been sent, what it has confirmed, and an outbox that holds up nobody else."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from common.errors import Refusal
from rooms.access import Access
from rooms.hosting.frames import text
from rooms.messages import FrameSpec, KeyFrame, Position, Window

Packet = dict[str, Any]
"""An ASGI message. One is made for each frame, and shared by all viewers."""

BACKLOG_BYTES = 512 * 2**10
BACKLOG_SECONDS = 8.0
OUTBOX_BYTES = 32 * 2**20

CLOSE_CODES = {
    "invalid": 4400,
    **dict.fromkeys(("not_authenticated", "signed_out"), 4401),
    **dict.fromkeys(("forbidden", "removed", "locked", "wrong_origin"), 4403),
    **dict.fromkeys(("not_found", "deleted"), 4404),
    **dict.fromkeys(("too_fast", "too_many_sockets"), 4429),
}
TRY_AGAIN = 4503


def packet(data: str | bytes | dict[str, Any]) -> Packet:
    if isinstance(data, bytes):
        return {"type": "websocket.send", "bytes": data}
    return {"type": "websocket.send", "text": data if isinstance(data, str) else text(data)}


def size_of(message: Packet) -> int:
    return len(message.get("text") or message.get("bytes") or "")


def closing_packets(refusal: Refusal) -> list[Packet]:
    error = {"type": "error", "code": refusal.code, "detail": refusal.detail}
    return [packet(error), {"type": "websocket.close", "code": CLOSE_CODES.get(refusal.code, TRY_AGAIN)}]


class Credential(NamedTuple):
    """The token or login by which a socket came in. The socket ends when this would no longer let it in."""

    key: str
    is_token: bool
    still_valid: Callable[[dict[str, Any]], set[str]]
    """Given keys of this kind and the user that each stood for, says in one query which of them still do."""


NOBODY = 0
"""The id of whoever watches through an embed, with no credential."""
NO_CREDENTIAL = Credential("", is_token=False, still_valid=set)


class Unconfirmed(NamedTuple):
    frame: int
    size: int
    sent_at: float
    is_key: bool


class Backlog:
    """The frames that a viewer has not confirmed. Daphne has no backpressure, so this is what bounds its buffers."""

    def __init__(self) -> None:
        self.frames: deque[Unconfirmed] = deque()
        self.bytes = self.keys = 0
        self.is_shut = False

    def add(self, frame: Unconfirmed) -> None:
        self.frames.append(frame)
        if frame.is_key:
            self.keys += 1
        else:
            self.bytes += frame.size

    def confirm(self, number: int) -> None:
        if all(frame.frame != number for frame in self.frames):
            return
        found = False
        while self.frames and not (found and self.frames[0].frame != number):
            frame = self.frames.popleft()
            found = frame.frame == number
            self.keys -= frame.is_key
            self.bytes -= 0 if frame.is_key else frame.size
        self.is_shut = self.is_shut and bool(self.frames)

    def is_open(self, now: float) -> bool:
        """Once it has overflowed, it stays shut until everything is confirmed."""
        if self.frames and (self.bytes > BACKLOG_BYTES or now - self.frames[0].sent_at > BACKLOG_SECONDS):
            self.is_shut = True
        return not self.is_shut


class Viewer:
    def __init__(
        self, access: Access, credential: Credential, *, wants_rle: bool, wants_presence: bool, replays: frozenset[str]
    ) -> None:
        self.access, self.credential, self.wants_presence = access, credential, wants_presence
        self.person_id: int = access.person.pk or NOBODY
        self.is_anonymous = self.person_id == NOBODY
        self.wants_rle, self.replays = wants_rle, replays
        self.view: Window | None = None
        self.base: KeyFrame | None = None  # the key frame that its copy of the board grew from, while it is in step
        self.base_spec = FrameSpec()
        self.position = Position(0, 0)
        self.backlog = Backlog()
        self.is_closing = False
        self._outbox: deque[Packet] = deque()
        self._outbox_bytes = 0
        self._has_messages = asyncio.Event()

    def send(self, message: Packet) -> None:
        if self.is_closing:
            return
        self._outbox.append(message)
        self._outbox_bytes += size_of(message)
        self._has_messages.set()
        if self._outbox_bytes > OUTBOX_BYTES:
            self._outbox.clear()
            self.close(Refusal("too_slow", "This connection is not taking what it is sent."))

    def send_frame(self, position: Position, packets: list[Packet], *, is_key: bool) -> None:
        self.position = position
        self.backlog.add(Unconfirmed(position.frame, size_of(packets[0]), time.monotonic(), is_key))
        for message in packets:
            self.send(message)

    def close(self, refusal: Refusal) -> None:
        if not self.is_closing:
            self.is_closing = True
            self._outbox.extend(closing_packets(refusal))
            self._has_messages.set()

    async def deliver(self, send: Callable[[Packet], Awaitable[None]]) -> None:
        """Empty the outbox until the socket is closed. Under some servers `send` blocks."""
        while self._outbox or not self.is_closing:
            if not self._outbox:
                self._has_messages.clear()
                await self._has_messages.wait()
            message = self._outbox.popleft()
            self._outbox_bytes -= size_of(message)
            await send(message)
