"""Stand-ins for a room's audience."""

import socket
from contextlib import ExitStack, contextmanager
from functools import partial
from types import SimpleNamespace
from urllib.parse import urlsplit

from rooms import limits
from rooms.sockets import viewer
from rooms.sockets.wire import unframe


class Wire:
    def __init__(self):
        self.writes, self.unsent = [], 0

    def write(self, data):
        self.writes.append(data)


class Viewer(viewer.Viewer):
    """It has no socket, and keeps what is written to it."""

    def __init__(self, person=1, role="editor", **options):
        super().__init__(SimpleNamespace(person=SimpleNamespace(pk=person), role=role), None, Wire(), **options)

    def take(self):
        writes, self.wire.writes = self.wire.writes, []
        return [message for data in writes for message in unframe(data)]


@contextmanager
def crowd_in(url, room):
    """Just enough embeds to make a crowd. They need no person, and read nothing."""
    address = urlsplit(url)
    request = (
        f"GET /ws/rooms/{room}/embed/ HTTP/1.1\r\nHost: {address.netloc}\r\nUpgrade: websocket\r\n"
        "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAECAwQFBgcICQoLDA0ODw==\r\n\r\n"
    )
    with ExitStack() as stack:
        connect = partial(socket.create_connection, (address.hostname, address.port), timeout=30)
        embeds = [stack.enter_context(connect()) for _ in range(limits.CROWD + 1)]
        for embed in embeds:
            embed.sendall(request.encode())
        assert all(embed.recv(12) == b"HTTP/1.1 101" for embed in embeds)
        yield
