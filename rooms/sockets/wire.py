"""Messages as WebSocket bytes, which are framed once and then written to any number of sockets."""

import asyncio
import struct
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from typing import Any, Protocol

import msgspec

from common.errors import Refusal, body_of
from rooms import bus
from rooms.hosting.frames import text

Receive = Callable[[], Awaitable[dict[str, Any]]]
Send = Callable[[dict[str, Any]], Awaitable[None]]

EXTENSION = "lifeserver.wire"
TEXT, BINARY = 0x81, 0x82  # the first byte of an unfragmented message
QUEUE_BYTES = 32 * 2**20
CLOSING_SECONDS = 5.0

CLOSE_CODES = {
    "invalid": 4400,
    **dict.fromkeys(("not_authenticated", "signed_out"), 4401),
    **dict.fromkeys(("forbidden", "removed", "locked", "wrong_origin"), 4403),
    **dict.fromkeys(("not_found", "deleted"), 4404),
    **dict.fromkeys(("too_fast", "too_many_sockets"), 4429),
}
TRY_AGAIN = 4503


class Wire(Protocol):
    """An accepted socket, which a server offers in its scope as the ASGI extension `EXTENSION`."""

    @property
    def unsent(self) -> int:
        """Bytes that the network has not taken yet."""

    def write(self, data: bytes) -> None:
        """Takes whole, framed messages. It neither waits nor raises."""


def frame(message: str | bytes | dict[str, Any]) -> bytes:
    """An unmasked frame, as in RFC 6455, section 5.2."""
    if isinstance(message, bytes):
        kind, payload = BINARY, message
    else:
        kind, payload = TEXT, message.encode() if isinstance(message, str) else msgspec.json.encode(message)
    if len(payload) < 126:
        return bytes((kind, len(payload))) + payload
    if len(payload) < 2**16:
        return struct.pack("!BBH", kind, 126, len(payload)) + payload
    return struct.pack("!BBQ", kind, 127, len(payload)) + payload


def unframe(data: bytes) -> Iterator[str | bytes]:
    end = 0
    while end < len(data):
        kind, size, start = data[end], data[end + 1], end + 2
        if size >= 126:
            start += 2 if size == 126 else 8
            size = int.from_bytes(data[end + 2 : start])
        end = start + size
        yield data[start:end].decode() if kind == TEXT else data[start:end]


def asgi_message(data: str | bytes | dict[str, Any]) -> dict[str, Any]:
    if isinstance(data, bytes):
        return {"type": "websocket.send", "bytes": data}
    return {"type": "websocket.send", "text": data if isinstance(data, str) else text(data)}


def closing_messages(refusal: Refusal) -> list[dict[str, Any]]:
    close = {"type": "websocket.close", "code": CLOSE_CODES.get(refusal.code, TRY_AGAIN)}
    return [asgi_message({"type": "error", **body_of(refusal)}), close]


class QueuedWire:
    """A wire over plain ASGI, for other servers. Their `send` may block, so a task waits on it."""

    def __init__(self, send: Send) -> None:
        self.unsent = 0
        self._send = send
        self._queue: deque[bytes | dict[str, Any]] = deque()
        self._sender: asyncio.Task[None] | None = None
        self._is_stalled = False

    def write(self, data: bytes) -> None:
        if self._is_stalled:
            return
        self.unsent += len(data)
        if self.unsent <= QUEUE_BYTES:
            self._put(data)
            return
        self._is_stalled = True
        self._queue.clear()
        self._put(*closing_messages(Refusal("too_slow", "This connection is not taking what it is sent.")))

    async def send(self, message: dict[str, Any]) -> None:
        """ASGI's `send`, in order with what has been written."""
        if not self._is_stalled:
            await asyncio.wait([self._put(message)], timeout=CLOSING_SECONDS)

    def _put(self, *items: bytes | dict[str, Any]) -> asyncio.Task[None]:
        self._queue.extend(items)
        if self._sender is None or self._sender.done():
            self._sender = bus.spawn(self._empty_queue())
        return self._sender

    async def _empty_queue(self) -> None:
        with suppress(OSError):  # how ASGI says that the client has gone
            while self._queue:
                if isinstance(item := self._queue.popleft(), dict):
                    await self._send(item)
                    continue
                for message in unframe(item):
                    await self._send(asgi_message(message))
                self.unsent -= len(item)
