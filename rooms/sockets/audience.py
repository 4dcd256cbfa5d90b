"""A room's viewers, in two tiers that share one stream.

Until they are a crowd, all are prompt: they get each frame and notice as it comes. In a crowd only the owner and those
who have lately given a command are. The others are spectators, who are visited in rounds and given in one write all
that has come since the last.
"""

import asyncio
import math
import time
from collections.abc import Callable, Iterator

from rooms import bus, limits
from rooms.messages import FrameSpec
from rooms.models import Role
from rooms.sockets.backlog import BACKLOG_SECONDS
from rooms.sockets.feed import Feed
from rooms.sockets.news import News, Notice
from rooms.sockets.viewer import Viewer
from rooms.sockets.wire import frame

ACTIVE_SECONDS = 60.0  # after a command
CONFIRM_SECONDS, PATIENCE_SECONDS = 15, 40.0  # for a spectator
SLICE_SECONDS = 0.001  # of a round; a command takes a dozen turns of the loop, and may wait this long at each
PROMPT_PACE = frame({"type": "pace", "spectator": False, "seconds": 0, "confirm": 1})


def round_seconds(spectators: int) -> float:
    """0.15 s for a thousand and 0.5 s for ten thousand, so that the delay and the CPU share the growth."""
    return max(2, round(math.sqrt(spectators) / 10)) / 20


class Audience:
    def __init__(self, fetch: Callable[[FrameSpec], object], on_regroup: Callable[[], object]) -> None:
        """`on_regroup` hears that someone has changed tiers."""
        self.prompt: dict[Viewer, None] = {}
        self.spectators: dict[Viewer, None] = {}
        self.sockets_of: dict[int, list[Viewer]] = {}
        self.feed, self.news = Feed(self.prompt, fetch), News()
        self.on_regroup = on_regroup
        self.is_crowd = False
        self.seconds = round_seconds(0)
        self.rounds: asyncio.Task[None] | None = None

    def __len__(self) -> int:
        return len(self.prompt) + len(self.spectators)

    def __iter__(self) -> Iterator[Viewer]:
        yield from self.prompt
        yield from self.spectators

    def add(self, viewer: Viewer) -> None:
        self.sockets_of.setdefault(viewer.person_id, []).append(viewer)
        if self.is_crowd and viewer.access.role != Role.OWNER:
            self._make_spectator(viewer, time.monotonic())
        else:
            self.prompt[viewer] = None

    def remove(self, viewer: Viewer) -> None:
        del (self.spectators if viewer.is_spectator else self.prompt)[viewer]
        self.sockets_of[viewer.person_id].remove(viewer)
        if not self.sockets_of[viewer.person_id]:
            del self.sockets_of[viewer.person_id]

    def tell(self, notice: Notice) -> None:
        self.tell_prompt(notice)
        self.tell_spectators(notice)

    def tell_prompt(self, notice: Notice) -> None:
        now = time.monotonic()
        for viewer in self.prompt:
            if notice.is_for(viewer, now):
                viewer.send(notice.data)

    def tell_spectators(self, notice: Notice) -> None:
        if self.spectators:
            self.news.add(notice)

    def serve_soon(self, viewer: Viewer) -> None:
        """It may be due other frames. A spectator waits for its turn, so that no crowd can ask for more than that."""
        if not viewer.is_spectator:
            self.feed.serve(viewer, time.monotonic())

    def note_command(self, viewer: Viewer) -> None:
        viewer.acted_at = now = time.monotonic()
        if viewer.is_spectator and len(self.prompt) < limits.CROWD:
            self._promote(viewer, now)

    def regroup(self, headcount: int, now: float) -> None:
        """The headcount takes in other processes. A crowd ends at fewer than it began, so that it does not flicker."""
        self.is_crowd = max(len(self), headcount) > limits.CROWD * (0.75 if self.is_crowd else 1)
        if not self.is_crowd:
            for viewer in list(self.spectators):
                self._promote(viewer, now)
            return
        if (seconds := round_seconds(len(self.spectators))) != self.seconds:
            self.seconds = seconds
            self.tell_spectators(Notice(self._spectators_pace(), is_status=True))
        for viewer in list(self.prompt):
            if now - viewer.acted_at > ACTIVE_SECONDS and viewer.access.role != Role.OWNER:
                del self.prompt[viewer]
                self._make_spectator(viewer, now)
                viewer.send(self.pace_of(viewer))
                self.on_regroup()

    def pace_of(self, viewer: Viewer) -> bytes:
        if not viewer.wants_status:
            return b""
        return self._spectators_pace() if viewer.is_spectator else PROMPT_PACE

    def _spectators_pace(self) -> bytes:
        return frame({"type": "pace", "spectator": True, "seconds": self.seconds, "confirm": CONFIRM_SECONDS})

    def _make_spectator(self, viewer: Viewer, now: float) -> None:
        self.spectators[viewer] = None
        viewer.is_spectator, viewer.heard = True, self.news.count
        # One that is told of no pace confirms as often as ever.
        viewer.backlog.allow(PATIENCE_SECONDS if viewer.wants_status else BACKLOG_SECONDS, now)
        if self.rounds is None or self.rounds.done():
            self.rounds = bus.spawn(self._make_rounds())

    def _promote(self, viewer: Viewer, now: float) -> None:
        del self.spectators[viewer]
        self.prompt[viewer] = None
        viewer.is_spectator = False
        viewer.backlog.allow(BACKLOG_SECONDS, now)
        self.feed.serve(viewer, now, self.news.take(viewer, now) + self.pace_of(viewer))
        self.on_regroup()

    async def _make_rounds(self) -> None:
        """Each is spread evenly over its time, in slices between which the loop is free."""
        while spectators := list(self.spectators):
            began = resumed = time.monotonic()
            seconds, heard_by_all = self.seconds, self.news.count
            for visited, viewer in enumerate(spectators, 1):
                now = time.monotonic()
                if viewer in self.spectators:
                    self._visit(viewer, now)
                if now - resumed > SLICE_SECONDS or visited == len(spectators):
                    await asyncio.sleep(began + seconds * visited / len(spectators) - now)
                    resumed = time.monotonic()
            self.news.forget(heard_by_all)

    def _visit(self, viewer: Viewer, now: float) -> None:
        news = self.news.take(viewer, now)
        if viewer.wire.unsent:  # its frames can wait in the feed, where they cost nothing
            viewer.send(news)
        else:
            self.feed.serve(viewer, now, news)
