"""What the hosts of one process share: threads, processor time and memory."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from django.conf import settings

from common.database import DatabaseThreads
from rooms.hosting.alarms import Alarms
from rooms.hosting.rule_loader import RuleLoader

T = TypeVar("T")


class Stopwatch:
    """Adds up the time of calls in the thread that makes them, so that a room is not charged for waiting for one."""

    def __init__(self) -> None:
        self.seconds = 0.0

    def run(self, function: Callable[..., T], *arguments: Any) -> T:
        started = time.monotonic()
        try:
            return function(*arguments)
        finally:
            self.seconds += time.monotonic() - started


class Resources:
    def __init__(self) -> None:
        self.database = DatabaseThreads("journal", 3)
        self.chores = DatabaseThreads("chores", 2)  # so that no commit waits while a thousand rooms load
        self.alarms = Alarms()
        self.rules = RuleLoader()
        self.running: set[int] = set()
        self.saturated: set[int] = set()  # rooms that could use more time than they get
        self.cache_bytes: dict[int, int] = {}  # of the rooms whose memory grows as they run
        self.thumbnails_until = 0.0  # the end of the queue for drawing them
        self._threads = ThreadPoolExecutor(32, thread_name_prefix="rooms")

    async def compute(self, function: Callable[..., T], *arguments: Any) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._threads, function, *arguments)

    def note(self, room_id: int, *, running: bool, cache_bytes: int) -> None:
        if running:
            self.running.add(room_id)
        else:
            self.running.discard(room_id)
            self.saturated.discard(room_id)
        if cache_bytes:
            self.cache_bytes[room_id] = cache_bytes
        else:
            self.cache_bytes.pop(room_id, None)

    def is_over_share(self, room_id: int) -> bool:
        """Whether the rooms together have outgrown their memory, and this one has more than its share."""
        cap: int = settings.PLANE_BYTES_PER_WORKER
        return self.cache_bytes.get(room_id, 0) * len(self.cache_bytes) > cap and sum(self.cache_bytes.values()) > cap
