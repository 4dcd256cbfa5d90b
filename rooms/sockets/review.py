"""Checking again what open sockets may do: at once when something has changed, and all of them now and then."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Callable, Iterable
from itertools import islice

from django.db import Error as DatabaseError

from common.errors import Refusal
from rooms import bus
from rooms.access import Access
from rooms.sockets import queries
from rooms.sockets.viewer import Viewer

logger = logging.getLogger(__name__)

BATCH = 100  # sockets of any rooms, which share their queries
PAUSE_SECONDS = 0.005  # before each, since its thread holds up the loop
ROUND_SECONDS = 20.0  # in case the news of a change was lost, and for what expires


class Reviewer:
    def __init__(self, enforce: Callable[[Viewer, Access | Refusal], None]) -> None:
        self.enforce = enforce
        self.in_doubt: OrderedDict[Viewer, None] = OrderedDict()
        self.lock = asyncio.Lock()  # so that an older verdict never follows a newer one
        self.task: asyncio.Task[None] | None = None

    def doubt(self, viewers: Iterable[Viewer]) -> None:
        """These go first and in this order, so that one person's removal does not wait for a crowd's review."""
        for viewer in reversed([*viewers]):
            self.in_doubt[viewer] = None
            self.in_doubt.move_to_end(viewer, last=False)
        if self.in_doubt and (self.task is None or self.task.done()):
            self.task = bus.spawn(self._clear_doubts())

    async def settle(self, viewer: Viewer) -> None:
        """Before it acts. A crowd takes a while to review, and nobody may use that time."""
        if viewer.is_spectator and viewer in self.in_doubt:
            await self._review([viewer])
            if viewer.refusal:
                raise viewer.refusal

    async def make_rounds(self, everyone: Callable[[], list[Viewer]]) -> None:
        while True:
            viewers = everyone()
            starts = range(0, len(viewers) or 1, BATCH)
            for start in starts:
                review = bus.spawn(self._review(viewers[start : start + BATCH]))
                await asyncio.sleep(ROUND_SECONDS / len(starts))
                await asyncio.wait([review])

    async def _clear_doubts(self) -> None:
        while self.in_doubt:
            await asyncio.sleep(PAUSE_SECONDS)
            batch = [*islice(self.in_doubt, BATCH)]
            for viewer in batch:
                del self.in_doubt[viewer]
            await self._review(batch)

    async def _review(self, viewers: list[Viewer]) -> None:
        if not (viewers := [viewer for viewer in viewers if viewer.refusal is None]):
            return
        async with self.lock:
            try:
                verdicts = await queries.database.run(queries.review, viewers)
            except DatabaseError as error:
                logger.warning("Could not review who may be in rooms: %s", error)
                return
            for viewer, verdict in zip(viewers, verdicts, strict=True):
                self.enforce(viewer, verdict)
