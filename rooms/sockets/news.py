"""What viewers are told besides frames, kept for spectators until their turn and then sent as one digest."""

from typing import Any, NamedTuple

from rooms.sockets.viewer import Viewer
from rooms.sockets.wire import frame

FLEETING_BYTES = 4 * 2**10  # in one digest


class Notice(NamedTuple):
    data: bytes
    is_fleeting: bool = False  # not worth sending to one who is behind
    is_status: bool = False  # of the connection, so embeds get it too
    moves: list[dict[str, Any]] | None = None  # updates of presence, which a digest merges, in place of `data`

    def is_for(self, viewer: Viewer, now: float) -> bool:
        is_wanted = viewer.wants_status if self.is_status else viewer.wants_presence
        return is_wanted and (not self.is_fleeting or viewer.backlog.is_open(now))


class News:
    def __init__(self) -> None:
        self.count = 0
        self.notices: list[Notice] = []  # the last of them
        self.digests: dict[tuple[int, bool, bool, bool], bytes] = {}

    def add(self, notice: Notice) -> None:
        self.count += 1
        self.notices.append(notice)
        self.digests.clear()

    def forget(self, count: int) -> None:
        """Every spectator has heard that many."""
        del self.notices[: len(self.notices) - (self.count - count)]

    def take(self, viewer: Viewer, now: float) -> bytes:
        """What the spectator has not heard, which is then counted as sent."""
        missed, viewer.heard = self.count - viewer.heard, self.count
        if not missed:
            return b""
        alike = (missed, viewer.wants_presence, viewer.wants_status, viewer.backlog.is_open(now))
        if alike not in self.digests:
            self.digests[alike] = digest([notice for notice in self.notices[-missed:] if notice.is_for(viewer, now)])
        return self.digests[alike]


def digest(notices: list[Notice]) -> bytes:
    """Each person's moves become one, and only the latest of what is fleeting is kept."""
    kept, spare = [], FLEETING_BYTES
    for notice in reversed(notices):
        if notice.is_fleeting and len(notice.data) > spare:
            continue
        spare -= len(notice.data) if notice.is_fleeting else 0
        kept.append(notice.data)
    moves: dict[int, dict[str, Any]] = {}
    for move in (move for notice in notices for move in notice.moves or ()):
        moves.setdefault(move["id"], {}).update(move)
    presence = frame({"type": "presence", "updates": [*moves.values()]}) if moves else b""
    return b"".join([*reversed(kept), presence])
