"""A viewer with no socket, which keeps what is written to it."""

from types import SimpleNamespace

from rooms.sockets import viewer
from rooms.sockets.wire import unframe


class Wire:
    def __init__(self):
        self.writes, self.unsent = [], 0

    def write(self, data):
        self.writes.append(data)


class Viewer(viewer.Viewer):
    def __init__(self, person=1, role="editor", **options):
        super().__init__(SimpleNamespace(person=SimpleNamespace(pk=person), role=role), None, Wire(), **options)

    def take(self):
        writes, self.wire.writes = self.wire.writes, []
        return [message for data in writes for message in unframe(data)]
