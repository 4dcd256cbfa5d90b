"""Thousands of spectators in a process of their own, on bare sockets, so that they leave the machine to the server.

Each does on the wire what the room's page does: it connects with a cookie, confirms at the pace that it is told,
answers pings, and comes back after the page's pauses. None replays the board, but each checks that no step is missing.
Most of them are sent the very same bytes, which are parsed only once.
"""

import errno
import gc
import heapq
import itertools
import multiprocessing
import random
import select
import socket
import ssl
import struct
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from multiprocessing.connection import Connection
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import msgspec

from benchmarks.load.clients import header_of

TEXT, BINARY, CLOSE, PING, PONG = 1, 2, 8, 9, 10
# These are the page's, in room/replica/confirmations.js and room/session/connection.js.
CONFIRM_SECONDS, CONFIRM_SHARES = 0.7, (0.35, 0.7)
HANDSHAKE_SECONDS = 20
FIRST_PAUSE, PAUSE_GROWTH, LONGEST_PAUSE = 0.3, 1.6, 5.0
JITTER_SECONDS, JITTER_BATCHES = 0.5, 10
REQUEST = (
    "GET /ws/rooms/{room}/?replays=table,generations,alternating,tree,colours,sums,seams,strips HTTP/1.1\r\n"
    "Host: {host}\r\nOrigin: {url}\r\nCookie: {cookie}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAECAwQFBgcICQoLDA0ODw==\r\n"
    "User-Agent: Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0 Safari/537.36\r\n"
    "Accept-Language: en-GB,en;q=0.9\r\nAccept-Encoding: gzip, deflate, br\r\nCache-Control: no-cache\r\n\r\n"
)


@dataclass
class Tally:
    """What all of them together have received."""

    bytes: int = 0
    reads: int = 0
    steps: int = 0
    gaps: int = 0  # steps that did not follow on from the frame before
    drops: int = 0
    chat: int = 0
    welcomes: int = 0
    keys: Counter[tuple[int, int]] = field(default_factory=Counter)  # by epoch and frame
    edits: dict[int, list[float]] = field(default_factory=lambda: defaultdict(list))  # each arrival, by frame


class Steps(NamedTuple):
    """An unbroken run of step frames."""

    first: int
    last: int
    edited: tuple[int, ...]


@lru_cache(4096)
def parse(data: bytes) -> tuple[list[Any], bytes]:
    """The whole messages, with each run of steps as one, and what is left over."""
    messages: list[Any] = []
    start = 0
    while len(data) - start >= 2:
        kind, size, body = data[start] & 15, data[start + 1], start + 2
        if size >= 126:
            body += 2 if size == 126 else 8
            size = int.from_bytes(data[start + 2 : body])
        if body + size > len(data):
            break
        message, start = decode(kind, data[body : body + size]), body + size
        run = messages[-1] if messages else None
        if isinstance(message, Steps) and isinstance(run, Steps) and message.first == run.last + 1:
            messages[-1] = Steps(run.first, message.last, run.edited + message.edited)
        else:
            messages.append(message)
    return messages, data[start:]


@lru_cache(4096)
def decode(kind: int, payload: bytes) -> Any:
    if kind not in (TEXT, BINARY):
        return {"type": kind, "payload": payload}
    message = msgspec.json.decode(payload if kind == TEXT else header_of(payload))
    if message["type"] != "step":
        return message
    return Steps(message["frame"], message["frame"], (message["frame"],) if "patches" in message else ())


class Spectator:
    socket: socket.socket

    def __init__(self, swarm: "Swarm", request: bytes) -> None:
        self.swarm, self.request = swarm, request
        self.attempts = self.failures = 0
        self.newest = 0  # frame
        self.batch_seconds = 0.0
        self.state = "away"

    def connect(self) -> None:
        self.socket = socket.socket(type=socket.SOCK_STREAM | socket.SOCK_NONBLOCK)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if (error := self.socket.connect_ex(self.swarm.address)) not in (0, errno.EINPROGRESS, errno.ECONNREFUSED):
            raise OSError(error, "Could not connect")
        self.state, self.unread = "connecting", b""
        self.frame: int | None = None
        self.confirm_seconds, self.confirm_at = 1.0, 0.0
        self.swarm.spectators[self.socket.fileno()] = self
        self.swarm.poll.register(self.socket, select.EPOLLOUT)
        attempt = self.attempts = self.attempts + 1

        def give_up() -> None:
            if self.attempts == attempt and self.state in ("connecting", "asking"):
                self.reconnect()

        self.swarm.later(HANDSHAKE_SECONDS, give_up)

    def reconnect(self) -> None:
        self.socket.close()
        self.swarm.tally.drops += self.state == "open"
        self.swarm.watching.discard(self)
        pause = min(FIRST_PAUSE * PAUSE_GROWTH**self.failures, LONGEST_PAUSE)
        jitter = JITTER_SECONDS + JITTER_BATCHES * self.batch_seconds
        self.state, self.failures = "away", self.failures + 1
        self.swarm.later(pause + random.uniform(0, jitter), self.connect)

    def on_ready(self, now: float) -> None:
        try:
            if self.state == "connecting":
                self.swarm.poll.modify(self.socket, select.EPOLLIN)
                if self.swarm.tls and not isinstance(self.socket, ssl.SSLSocket):
                    self.socket = self.swarm.tls.wrap_socket(self.socket, do_handshake_on_connect=False)
                self.socket.send(self.request)
                self.state = "asking"
            elif data := self.socket.recv(2**16):
                self.read(self.unread + data, len(data), now)
            else:
                self.reconnect()
        except ssl.SSLWantReadError:
            pass
        except (ConnectionError, ssl.SSLError):
            self.reconnect()

    def read(self, data: bytes, size: int, now: float) -> None:
        if self.state == "asking":
            head, is_whole, rest = data.partition(b"\r\n\r\n")
            if not is_whole:
                self.unread = data
                return
            if not head.startswith(b"HTTP/1.1 101"):
                raise ConnectionRefusedError
            self.state, data = "open", rest
        tally = self.swarm.tally
        tally.bytes += size
        tally.reads += 1
        messages, self.unread = parse(data)
        for message in messages:
            if isinstance(message, Steps):
                self.take_steps(message, tally, now)
            else:
                self.take(message, tally)

    def take_steps(self, steps: Steps, tally: Tally, now: float) -> None:
        tally.steps += steps.last - steps.first + 1
        tally.gaps += self.frame != steps.first - 1
        self.frame = steps.last
        for frame in steps.edited:
            if frame > self.newest:
                tally.edits[frame].append(now)
        self.newest = max(self.newest, steps.last)
        if now >= self.confirm_at:
            self.confirm(now)

    def take_key(self, key: dict[str, Any], tally: Tally, now: float) -> None:
        tally.keys[key["epoch"], key["frame"]] += 1
        if self.frame is not None:
            for frame in range(self.newest + 1, key["frame"] + 1):  # any of which may have had an edit
                tally.edits[frame].append(now)
        self.frame, self.newest, self.failures = key["frame"], max(self.newest, key["frame"]), 0
        self.swarm.watching.add(self)
        self.confirm(now)

    def take(self, message: dict[Any, Any], tally: Tally) -> None:
        kind = message["type"]
        if kind == "key" and message["part"] == message["parts"] - 1:
            self.take_key(message, tally, time.monotonic())
        elif kind == "pace":
            self.confirm_seconds, self.batch_seconds = message["confirm"], message["seconds"]
        elif kind == "chat":
            tally.chat += len(message["messages"])
        elif kind == "refused":
            self.swarm.later(message["retry_after"], self.talk)
        elif kind == "welcome":
            tally.welcomes += 1
        elif kind == PING:
            self.send(PONG, message["payload"])
        elif kind == CLOSE:
            self.send(CLOSE, message["payload"][:2])
            raise ConnectionResetError

    def talk(self) -> None:
        if self.state == "open" and time.monotonic() < self.swarm.talks_until:
            self.send(TEXT, b'{"type":"chat","text":"Look at that glider in the corner!"}')

    def confirm(self, now: float) -> None:
        self.confirm_at = now + max(CONFIRM_SECONDS, self.confirm_seconds * random.uniform(*CONFIRM_SHARES))
        self.send(TEXT, b'{"type":"seen","frame":%d}' % (self.frame or 0))

    def send(self, kind: int, payload: bytes) -> None:
        """A short message. A mask of zeros leaves it as it is."""
        self.socket.send(struct.pack("!BBI", 0x80 | kind, 0x80 | len(payload), 0) + payload)


def _trusting_anyone() -> ssl.SSLContext:
    """Checking the benchmark's own certificate would only take CPU from the server."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


class Swarm:
    """Its public methods are called from the benchmark's process, through `Remote`."""

    def __init__(self, url: str, room: str) -> None:
        parts = urlsplit(url)
        self.address, self.url, self.host, self.room = ("127.0.0.1", parts.port), url, parts.netloc, room
        self.tls = _trusting_anyone() if parts.scheme == "https" else None
        self.poll = select.epoll()
        self.spectators: dict[int, Spectator] = {}  # by file descriptor
        self.watching: set[Spectator] = set()  # those who have the board
        self.timers: list[tuple[float, int, Callable[[], None]]] = []
        self.order = itertools.count()  # of timers that are due together
        self.tally = Tally()
        self.talks_until = 0.0

    def join(self, cookies: list[str]) -> None:
        for cookie in cookies:
            request = REQUEST.format(room=self.room, url=self.url, host=self.host, cookie=cookie).encode()
            self.later(0, Spectator(self, request).connect)

    def talk(self, seconds: float) -> None:
        self.talks_until = time.monotonic() + seconds
        for spectator in self.watching:
            self.later(random.uniform(0, seconds), spectator.talk)

    def look(self, views: list[dict[str, int]]) -> None:
        for spectator, view in zip(self.watching, views, strict=True):
            spectator.send(TEXT, msgspec.json.encode({"type": "view", **view}))

    def count(self) -> int:
        return len(self.watching)

    def take_tally(self) -> Tally:
        """The tally since the last one."""
        tally, self.tally = self.tally, Tally()
        tally.edits = dict(tally.edits)
        return tally

    def later(self, seconds: float, action: Callable[[], None]) -> None:
        heapq.heappush(self.timers, (time.monotonic() + seconds, next(self.order), action))

    def run(self, pipe: Connection) -> None:
        self.poll.register(pipe, select.EPOLLIN)
        while True:
            for _ in range(100):
                if self.timers and self.timers[0][0] <= time.monotonic():
                    heapq.heappop(self.timers)[2]()
            wait = max(0, self.timers[0][0] - time.monotonic()) if self.timers else None
            for descriptor, _ in self.poll.poll(wait):
                if descriptor == pipe.fileno():
                    method, arguments = pipe.recv()
                    pipe.send(getattr(self, method)(*arguments))
                else:
                    self.spectators[descriptor].on_ready(time.monotonic())


def _serve(url: str, room: str, pipe: Connection) -> None:
    gc.disable()  # its pauses would count as the server's
    with suppress(EOFError):
        Swarm(url, room).run(pipe)


class Remote:
    def __init__(self, pipe: Connection) -> None:
        self.pipe = pipe

    def _call(self, method: str, *arguments: Any) -> Any:
        self.pipe.send((method, arguments))
        return self.pipe.recv()

    def join(self, cookies: list[str]) -> None:
        """All at once."""
        self._call("join", cookies)

    def talk(self, seconds: float) -> None:
        """Within that time each says something, and tries again whenever it is told to wait."""
        self._call("talk", seconds)

    def look(self, views: list[dict[str, int]]) -> None:
        """Each at one of these parts of an infinite room."""
        self._call("look", views)

    def count(self) -> int:
        return int(self._call("count"))

    def take_tally(self) -> Tally:
        tally: Tally = self._call("take_tally")
        return tally

    def wait_for(self, count: int, seconds: float = 240) -> None:
        """Until that many have the board."""
        deadline = time.monotonic() + seconds
        while (found := self.count()) != count:
            if time.monotonic() > deadline:
                raise TimeoutError(f"{found:,} spectators have the board, and not {count:,}.")
            time.sleep(0.01)


@contextmanager
def swarm(url: str, room: str) -> Iterator[Remote]:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(url, room, theirs), daemon=True)
    process.start()
    theirs.close()
    try:
        remote = Remote(ours)
        remote.count()  # it has started
        yield remote
    finally:
        process.kill()
        process.join()
