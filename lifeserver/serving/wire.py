"""A TCP connection's bytes. asyncio's transports would copy a key frame for each viewer who is slow to take it."""

import asyncio
import logging
import socket
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from prometheus_client import Counter

logger = logging.getLogger(__name__)

MAX_UNSENT_BYTES = 16 * 2**20  # several key frames of the largest board
CHUNK_OVERHEAD_BYTES = 50  # what Python spends on even an empty one
READ_BYTES = 16 * 2**10  # all of one read is parsed before any other socket has a turn
WRITES_PER_TURN = 64

STALLED = Counter("lifeserver_stalled_sockets", "Sockets dropped because they had stopped reading")


class Wire:
    """Writes at once what the kernel will take, and keeps the rest by reference. `unsent` is how much that is."""

    def __init__(self, sock: socket.socket, on_data: Callable[[bytes], None], on_lost: Callable[[], None]) -> None:
        self.sock, self.on_data, self.on_lost = sock, on_data, on_lost
        self.loop = asyncio.get_running_loop()
        self.chunks: deque[bytes | memoryview] = deque()
        self.unsent = 0
        self.is_writable = True
        self.is_reading = self.is_ending = self.is_closed = False

    def write(self, data: bytes) -> None:
        """What is written to a connection that is closing is lost, as it would have been a moment earlier."""
        if not self.is_writable:
            return
        if not self.unsent:
            if (sent := self._send(data)) < len(data):
                self.loop.add_writer(self.sock.fileno(), self._flush)
                self.chunks.append(memoryview(data)[sent:])
                self.unsent = len(data) - sent
        elif self.unsent + CHUNK_OVERHEAD_BYTES * len(self.chunks) <= MAX_UNSENT_BYTES:
            self.chunks.append(data)
            self.unsent += len(data)
        else:
            logger.info("Dropped a socket that has stopped reading")
            STALLED.inc()
            self.close()

    def _send(self, data: bytes | memoryview) -> int:
        try:
            return self.sock.send(data)
        except BlockingIOError:
            return 0
        except OSError:
            # The peer has gone, but what it last sent may still be unread. Reading finds the end.
            self.is_writable = False
            return len(data)

    def _flush(self) -> None:
        for _ in range(min(len(self.chunks), WRITES_PER_TURN)):
            sent = self._send(chunk := self.chunks.popleft())
            self.unsent -= sent
            if sent < len(chunk):
                self.chunks.appendleft(memoryview(chunk)[sent:])
                return
        if not self.chunks:
            self.loop.remove_writer(self.sock.fileno())
            if self.is_ending:
                self.end()

    def set_reading(self, is_reading: bool) -> None:
        if is_reading != self.is_reading and not self.is_closed:
            self.is_reading = is_reading
            if is_reading:
                self.loop.add_reader(self.sock.fileno(), self._read)
            else:
                self.loop.remove_reader(self.sock.fileno())

    def _read(self) -> None:
        try:
            data = self.sock.recv(READ_BYTES)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if data:
            self.on_data(data)
        else:
            self.close()

    def has_hung_up(self) -> bool:
        try:
            return not self.sock.recv(1, socket.MSG_PEEK)
        except OSError as error:
            return not isinstance(error, BlockingIOError)

    def end(self) -> None:
        """Send what waits, and then let the peer hang up. Closing first could cost it what it has not read yet."""
        self.is_writable, self.is_ending = False, True
        if not self.chunks:
            with suppress(OSError):
                self.sock.shutdown(socket.SHUT_WR)

    def close(self) -> None:
        if self.is_closed:
            return
        self.set_reading(False)
        if self.chunks:
            self.loop.remove_writer(self.sock.fileno())
            self.chunks.clear()
        self.is_writable, self.is_closed, self.unsent = False, True, 0
        self.sock.close()
        self.loop.call_soon(self.on_lost)
        del self.on_data, self.on_lost  # so that all is freed without the garbage collector
