"""Daphne's WebSocket, with a bound on what waits in each direction and a short path for every message."""

import asyncio
import logging
import struct
import time
from collections import deque
from typing import Any

from daphne.ws_protocol import WebSocketProtocol
from prometheus_client import Counter

from lifeserver.serving import Message

logger = logging.getLogger(__name__)

MAX_UNREAD_BYTES = 256 * 2**10
MAX_UNSENT_BYTES = 16 * 2**20  # several key frames of the largest board
MESSAGE_OVERHEAD_BYTES = 300  # what Python spends on even an empty one
READ_BYTES = 16 * 2**10  # all of one read is parsed before any other socket has a turn
WRITE_BYTES = 128 * 2**10  # as much as Twisted sends at a time
BURST_SECONDS = 0.0002
TEXT, BINARY = 0x81, 0x82  # the first byte of an unfragmented message

STALLED = Counter("lifeserver_stalled_sockets", "Sockets dropped because they had stopped reading")


class Inbox:
    """Stands in for Daphne's unbounded queue. While it is full the socket is not read, so TCP holds the sender back."""

    def __init__(self, transport: Any) -> None:
        self.transport = transport
        self.messages: deque[Message] = deque()
        self.has_mail = asyncio.Event()
        self.bytes = 0
        self.is_paused = False

    @staticmethod
    def weigh(message: Message) -> int:
        return MESSAGE_OVERHEAD_BYTES + len(message.get("text") or message.get("bytes") or "")

    def put_nowait(self, message: Message) -> None:
        self.messages.append(message)
        self.has_mail.set()
        self.bytes += self.weigh(message)
        if self.bytes > MAX_UNREAD_BYTES and not self.is_paused:
            self.is_paused = True
            self.transport.pauseProducing()

    async def get(self) -> Message:
        while not self.messages:
            if self.is_paused:
                self.is_paused = False
                self.transport.resumeProducing()
            self.has_mail.clear()
            await self.has_mail.wait()
        self.bytes -= self.weigh(message := self.messages.popleft())
        return message


class Outbox:
    """What waits to be sent. Twisted does not say how much it holds, but asks a pull producer when it is empty."""

    def __init__(self, transport: Any) -> None:
        self.transport = transport
        self.unsent = bytearray()
        self.is_writing = False  # whether the transport still holds some of what it was given
        self.wrote_at = 0.0
        transport.registerProducer(self, streaming=False)

    def put(self, data: bytes) -> None:
        # Twisted would first ask the selector whether it may write, which costs more than writing does.
        # The rest of a burst, such as a joiner's missed steps, is better left to it: it makes few writes of them all.
        if not self.is_writing and self.transport.connected and time.monotonic() - self.wrote_at > BURST_SECONDS:
            if isinstance(sent := self.transport.writeSomeData(data), int):
                data = data[sent:]
            self.wrote_at = time.monotonic()
        if data:
            self.unsent += data
            if not self.is_writing:
                self.resumeProducing()

    def resumeProducing(self) -> None:
        self.is_writing = bool(self.unsent)
        self.transport.write(bytes(self.unsent[:WRITE_BYTES]))
        del self.unsent[:WRITE_BYTES]

    def stopProducing(self) -> None:
        self.unsent.clear()

    def flush(self) -> None:
        self.transport.write(bytes(self.unsent))
        self.unsent.clear()


def frame(kind: int, payload: bytes) -> bytes:
    """An unmasked frame, as in RFC 6455, section 5.2."""
    if len(payload) < 126:
        return bytes((kind, len(payload))) + payload
    if len(payload) < 2**16:
        return struct.pack("!BBH", kind, 126, len(payload)) + payload
    return struct.pack("!BBQ", kind, 127, len(payload)) + payload


class Socket(WebSocketProtocol):  # type: ignore[misc]
    """Autobahn formats a debugging line for each read and write, whether or not it logs it; these overrides do not."""

    def connectionMade(self) -> None:
        self.transport.unregisterProducer()  # the HTTP channel that this has taken over from
        self.transport.bufferSize = READ_BYTES
        self.outbox = Outbox(self.transport)
        super().connectionMade()

    def dataReceived(self, data: bytes) -> None:
        self._dataReceived(data)  # private, but all that the public method does besides its debugging line

    def onMessageFrame(self, parts: list[bytes]) -> None:
        super().onMessageFrame([part for part in parts if part])  # empty ones would pile up and never reach the limit

    async def send(self, message: Message) -> None:
        """ASGI's `send`. What is sent to a socket that has closed is lost, as it would have been a moment earlier."""
        if self.state == self.STATE_OPEN and message["type"] == "websocket.send":
            text = message.get("text")
            self.sendData(frame(BINARY, message["bytes"]) if text is None else frame(TEXT, text.encode()))
        elif self.state in (self.STATE_CONNECTING, self.STATE_OPEN):
            await self.server.handle_reply(self, message)

    def sendData(self, data: bytes, sync: bool = False, chopsize: int | None = None) -> None:
        if len(self.outbox.unsent) > MAX_UNSENT_BYTES:
            self.drop_stalled()
        else:
            self.outbox.put(data)

    def dropConnection(self, abort: bool = False) -> None:
        if not abort:
            self.outbox.flush()  # Autobahn is about to unregister it
        super().dropConnection(abort)

    def drop_stalled(self) -> None:
        if self.state != self.STATE_CLOSED:
            logger.info("Dropped a socket that has stopped reading")
            STALLED.inc()
            self.dropConnection(abort=True)
