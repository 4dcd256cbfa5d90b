"""Accepting connections: a few at a time, and no more than the process can hold."""

import asyncio
import logging
import socket
from collections.abc import Callable
from contextlib import suppress

logger = logging.getLogger(__name__)

ACCEPTS_PER_TURN = 8  # so that a crowd coming in waits in the kernel, and not ahead of those who are inside
PAUSE_SECONDS = 0.05


class Listener:
    """`take` gets each connection, which is then closed. While `make_room` fails, newcomers wait in the backlog."""

    def __init__(
        self, sock: socket.socket, take: Callable[[socket.socket], object], make_room: Callable[[], bool]
    ) -> None:
        self.sock, self.take, self.make_room = sock, take, make_room
        self.loop = asyncio.get_running_loop()
        self.pause: asyncio.TimerHandle | None = None
        sock.setblocking(False)
        self._listen()

    def _listen(self) -> None:
        self.loop.add_reader(self.sock.fileno(), self._accept)

    def _accept(self) -> None:
        for _ in range(ACCEPTS_PER_TURN):
            if not self.make_room():
                return self._rest()
            try:
                connection, _ = self.sock.accept()
            except (BlockingIOError, ConnectionError):
                return None
            except OSError as error:
                logger.warning("Cannot accept a connection: %s", error.strerror)
                return self._rest(1)
            with connection, suppress(OSError):  # it may have been reset already
                self.take(connection)
        return None

    def _rest(self, seconds: float = PAUSE_SECONDS) -> None:
        self.loop.remove_reader(self.sock.fileno())
        self.pause = self.loop.call_later(seconds, self._listen)

    def close(self) -> None:
        if self.pause:
            self.pause.cancel()
        self.loop.remove_reader(self.sock.fileno())
        self.sock.close()
