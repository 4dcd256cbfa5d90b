"""A WebSocket, from the moment that Daphne has read its request.

Daphne's own takes several times the memory and CPU, bounds none of its buffers, and is walked over every second.
"""

import asyncio
import logging
import socket
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus

from websockets import CloseCode, Frame, Headers, Opcode, Protocol, Request, Response, ServerProtocol, Side
from websockets.exceptions import InvalidHeaderValue

from lifeserver.serving import Application, Message, Scope
from lifeserver.serving.wire import Wire
from rooms.limits import MAX_MESSAGE_BYTES
from rooms.sockets.wire import EXTENSION

logger = logging.getLogger(__name__)

MAX_UNREAD_BYTES = 256 * 2**10
MESSAGE_OVERHEAD_BYTES = 300  # what Python spends on even an empty one
HANDSHAKE_SECONDS = 30
PING_SECONDS = 15  # a socket that has been silent for at least so long is pinged
PONG_SECONDS = 30
CLOSING_SECONDS = 10
HANDSHAKE_HEADERS = (b"connection", b"upgrade", b"sec-websocket-key", b"sec-websocket-version")
STATUSES: dict[int, int] = {CloseCode.GOING_AWAY: 503, CloseCode.INTERNAL_ERROR: 500}  # for a close before the accept
DATA = (Opcode.TEXT, Opcode.BINARY, Opcode.CONT)

_handshakes = ServerProtocol()


def handshake(scope: Scope) -> Response:
    """The answer to a request for a socket: 101, or what is wrong with it."""
    headers = Headers()
    for name, value in scope["headers"]:
        if name in HANDSHAKE_HEADERS:
            with suppress(InvalidHeaderValue):  # it is then answered as missing
                headers[name.decode()] = value.decode("latin-1")
    return _handshakes.accept(Request(scope["path"], headers))


class Inbox:
    """While it is full the socket is not read, so TCP holds the sender back."""

    def __init__(self, wire: Wire) -> None:
        self.wire = wire
        self.messages: list[Message] = []
        self.bytes = 0
        self.is_full = False
        self.arrival: asyncio.Future[None] | None = None

    @staticmethod
    def weigh(message: Message) -> int:
        return MESSAGE_OVERHEAD_BYTES + len(message.get("text") or message.get("bytes") or "")

    def put(self, message: Message) -> None:
        self.messages.append(message)
        self.bytes += self.weigh(message)
        if self.bytes > MAX_UNREAD_BYTES:
            self.is_full = True
            self.wire.set_reading(False)
        if self.arrival and not self.arrival.done():
            self.arrival.set_result(None)

    async def get(self) -> Message:
        while not self.messages:
            if self.is_full:
                self.is_full = False
                self.wire.set_reading(True)
            self.arrival = self.wire.loop.create_future()
            await self.arrival
        self.bytes -= self.weigh(message := self.messages.pop(0))
        return message


class Socket:
    """Runs the application for one connection. `on_gone` is called once both have ended."""

    def __init__(
        self, sock: socket.socket, application: Application, scope: Scope, on_gone: Callable[["Socket"], None]
    ) -> None:
        self.wire = Wire(sock, self._read, self._lost)
        self.inbox = Inbox(self.wire)
        self.protocol = Protocol(Side.SERVER, max_size=MAX_MESSAGE_BYTES)
        self.on_gone = on_gone
        self.response: Response | None = handshake(scope)  # until it is sent
        self.fragments, self.is_text = bytearray(), False
        self.was_heard = self.is_pinged = self.is_over = False
        self.timer = self.wire.loop.call_later(HANDSHAKE_SECONDS, self.close)
        self.task: asyncio.Task[None] | None = None
        if self.wire.has_hung_up():  # else a long queue would be served for ever to those who have left it to try anew
            self.wire.close()
            return
        if self.response.status_code != HTTPStatus.SWITCHING_PROTOCOLS:
            self._refuse(self.response)
            return
        scope["extensions"] = {EXTENSION: self.wire}  # for frames that are made once and sent to many
        self.inbox.put({"type": "websocket.connect"})
        self.task = asyncio.ensure_future(application(scope, self.inbox.get, self.send))
        self.task.add_done_callback(self._application_ended)

    async def send(self, message: Message) -> None:
        """ASGI's `send`."""
        if message["type"] == "websocket.close":
            self.close(message.get("code") or CloseCode.NORMAL_CLOSURE)
        elif self.response:
            self.wire.write(self.response.serialize())
            self.response = None
            self.wire.set_reading(True)
            self._after(PING_SECONDS, self._ping)
        if message["type"] == "websocket.send" and not self.is_over:
            if (text := message.get("text")) is None:
                self.protocol.send_binary(message["bytes"])
            else:
                self.protocol.send_text(text.encode())
            self._write()

    def close(self, code: int = CloseCode.GOING_AWAY) -> None:
        if self.is_over:
            return
        if self.response:
            self._refuse(_handshakes.reject(STATUSES.get(code, 403), "The socket was not opened.\n"))
        else:
            self.protocol.send_close(code)
            self._write()

    def _refuse(self, response: Response) -> None:
        self.wire.write(response.serialize())
        self.response = None
        self.protocol.fail(CloseCode.ABNORMAL_CLOSURE)
        self._write()

    def _read(self, data: bytes) -> None:
        self.was_heard = True
        self.protocol.receive_data(data)
        try:
            for frame in self.protocol.events_received():
                if isinstance(frame, Frame) and frame.opcode in DATA and not self.is_over:
                    self._take(frame)
        except UnicodeDecodeError:
            if not self.protocol.eof_sent:
                self.protocol.fail(CloseCode.INVALID_DATA, "Text must be UTF-8.")
        self._write()

    def _take(self, frame: Frame) -> None:
        if frame.opcode is not Opcode.CONT:
            self.is_text = frame.opcode is Opcode.TEXT
        self.fragments += frame.data
        if frame.fin:
            data, self.fragments = self.fragments, bytearray()
            content = {"text": data.decode()} if self.is_text else {"bytes": bytes(data)}
            self.inbox.put({"type": "websocket.receive", **content})

    def _write(self) -> None:
        """Pass on what the protocol has to send, and follow it if it is closing."""
        for data in self.protocol.data_to_send():
            if data:
                self.wire.write(data)
            else:
                self.wire.end()
        if (self.protocol.close_sent or self.protocol.eof_sent) and not self.is_over:
            self._disconnect()
            self.wire.is_writable = False
            self.wire.set_reading(True)
            self._after(CLOSING_SECONDS, self.wire.close)

    def _disconnect(self) -> None:
        if not self.is_over:
            self.is_over = True
            close = self.protocol.close_rcvd or self.protocol.close_sent
            self.inbox.put(
                {"type": "websocket.disconnect", "code": close.code if close else CloseCode.ABNORMAL_CLOSURE}
            )

    def _after(self, seconds: float, action: Callable[[], None]) -> None:
        self.timer.cancel()
        self.timer = self.wire.loop.call_later(seconds, action)

    def _ping(self) -> None:
        is_silent = not self.was_heard and not self.inbox.is_full
        if is_silent and self.is_pinged:
            self.wire.close()
            return
        self.was_heard, self.is_pinged = False, is_silent
        self.timer = self.wire.loop.call_later(PONG_SECONDS if is_silent else PING_SECONDS, self._ping)
        if is_silent:
            self.protocol.send_ping(b"")
            self._write()

    def _application_ended(self, task: asyncio.Task[None]) -> None:
        error = None if task.cancelled() else task.exception()
        if error:
            logger.error("A socket's application failed", exc_info=error)
        self.close(CloseCode.INTERNAL_ERROR if error else CloseCode.NORMAL_CLOSURE)
        self.task = None
        if self.wire.is_closed:
            self.on_gone(self)

    def _lost(self) -> None:
        self.timer.cancel()
        self._disconnect()
        self.response = None
        self.protocol.parser.close()  # it refers to the protocol, which would then wait for the garbage collector
        if not self.task:
            self.on_gone(self)
