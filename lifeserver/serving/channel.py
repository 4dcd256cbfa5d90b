"""Daphne's HTTP connection, made to hand sockets over and to refuse a large body, which Twisted would take in whole."""

import socket
import time
from http import HTTPStatus
from typing import Any
from urllib.parse import unquote

from daphne.http_protocol import HTTPFactory, WebRequest
from twisted.web.http import HTTPChannel

from common.errors import Refusal
from common.storage import disk_fault
from lifeserver.serving import bodies, traffic

LINGER_SECONDS = 30
FIRST_REQUEST_SECONDS, NEXT_REQUEST_SECONDS = 5, 0.5  # with none in that time, a connection is idle


class Request(WebRequest):  # type: ignore[misc]
    def __init__(self, *args: Any) -> None:
        super().__init__(*args, parsePOSTFormSubmission=False)  # Twisted would parse uploads in memory, for nobody

    def handleContentChunk(self, data: bytes) -> None:
        if self.content.tell() + len(data) > self.channel.limit:
            self.channel.refuse_body()
            return
        try:
            self.content.write(data)
            self.content.flush()
        except OSError as error:  # Twisted keeps a large body in a temporary file, and would hang up without a word
            if not (fault := disk_fault(error)):
                raise
            self.channel.refuse(HTTPStatus.SERVICE_UNAVAILABLE, fault, self.channel.method, self.channel.route)

    def process(self) -> Any:
        self.requestHeaders.removeHeader(b"daphne-root-path")  # it would let a client move the whole site
        if self.method == b"GET" and self.uri.isascii() and (self.getHeader(b"upgrade") or b"").lower() == b"websocket":
            return self.hand_over()
        self.requestHeaders.removeHeader(b"upgrade")
        return super().process()

    def hand_over(self) -> None:
        """Take the connection from Twisted, which is left with one that it thinks was aborted."""
        scope = {
            "type": "websocket",
            "asgi": {"version": "3.0"},
            "path": unquote(self.path.decode()),
            "query_string": self.uri.partition(b"?")[2],
            "headers": [
                (name.lower(), value) for name, values in self.requestHeaders.getAllRawHeaders() for value in values
            ],
            "client": (self.client.host, self.client.port),
        }
        self.transport.abortConnection()
        sock = socket.socket(fileno=self.transport.getHandle().detach())
        sock.setblocking(False)
        self.server.open_socket(sock, scope)


class Channel(HTTPChannel):
    requestFactory: Any = Request
    factory: Any
    transport: Any
    is_refused = False
    request_line, head_bytes = b"", 0  # Twisted keeps its own to itself until the body is in

    def connectionMade(self) -> None:
        self.idle_at = time.monotonic() + FIRST_REQUEST_SECONDS
        self.factory.server.channels.add(self)
        super().connectionMade()  # type: ignore[no-untyped-call]

    def connectionLost(self, reason: Any = None) -> None:
        self.factory.server.channels.discard(self)
        super().connectionLost(reason)  # type: ignore[no-untyped-call]

    def requestDone(self, request: Request) -> None:
        self.idle_at = time.monotonic() + NEXT_REQUEST_SECONDS
        super().requestDone(request)  # type: ignore[no-untyped-call]

    def is_idle(self) -> bool:
        return not self.requests and time.monotonic() > self.idle_at

    def dataReceived(self, data: bytes) -> None:
        if not self.is_refused:
            super().dataReceived(data)  # type: ignore[no-untyped-call]

    def lineReceived(self, line: bytes) -> None:
        self.head_bytes += len(line)
        if self.head_bytes > self.totalHeadersSize:
            self.lineLengthExceeded(line)
        elif not self.is_refused:
            self.request_line = self.request_line or line
            super().lineReceived(line)  # type: ignore[no-untyped-call]

    def lineLengthExceeded(self, line: bytes) -> None:
        """Twisted would hang up without a word."""
        status = HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE if self.requests else HTTPStatus.REQUEST_URI_TOO_LONG
        self.refuse(status, f"The address and headers may have {self.totalHeadersSize // 2**10} kB together.")

    def allHeadersReceived(self) -> None:
        method, _, target = self.request_line.rpartition(b" ")[0].partition(b" ")
        self.method, self.route = method.decode("latin-1"), unquote(target.partition(b"?")[0])
        self.request_line, self.head_bytes = b"", 0
        self.limit = bodies.limit_for(self.route)
        if (self.length or 0) > self.limit:
            self.refuse_body()
        else:
            super().allHeadersReceived()  # type: ignore[no-untyped-call]

    def rawDataReceived(self, data: bytes) -> None:
        if not self.is_refused:
            super().rawDataReceived(data)

    def allContentReceived(self) -> None:
        if not self.is_refused:
            super().allContentReceived()  # type: ignore[no-untyped-call]

    def refuse_body(self) -> None:
        self.refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, bodies.too_large(self.limit), self.method, self.route)

    def refuse(self, status: HTTPStatus, detail: str | Refusal, method: str = "-", path: str = "-") -> None:
        if self.is_refused:
            return
        self.is_refused = True
        traffic.record(self.transport.getPeer().host, method, path, status.value, 0)
        headers, body = bodies.answer_to(detail) if isinstance(detail, Refusal) else bodies.refusal(detail)
        headers.append((b"connection", b"close"))
        self.writeHeaders(b"HTTP/1.1", b"%d" % status, status.phrase.encode(), headers)  # type: ignore[no-untyped-call]
        self.transport.write(body)
        # Most clients read nothing until they have sent everything, and a reset would cost them the answer.
        # So what else comes is thrown away, for a while.
        self.transport.loseWriteConnection()
        self.callLater(LINGER_SECONDS, self.transport.abortConnection)  # type: ignore[no-untyped-call]


class ChannelFactory(HTTPFactory):  # type: ignore[misc]
    def buildProtocol(self, addr: Any) -> Channel:
        channel = Channel()  # type: ignore[no-untyped-call]
        channel.factory, channel.timeOut = self, self.timeOut
        return channel
