"""Waking a busy worker's rooms when their time comes, a few at a time.

With a timer each, a worker that falls behind would give every room a turn in each round of its loop, and an edit takes
several rounds. Here the rooms queue, so that frames grow rarer and edits stay prompt.
"""

import asyncio
import math
import time
from collections import deque

SLOT_SECONDS = 0.01  # rooms that are due together share a timer, and a write to Redis
WOKEN_TOGETHER = 32


class Alarms:
    def __init__(self) -> None:
        self.slots: dict[int, set[asyncio.Event]] = {}
        self.due: deque[asyncio.Event] = deque()

    async def wait(self, woken: asyncio.Event, until: float) -> None:
        """Until the event is set, which this does at the end of that time's slot, or as soon after as it can."""
        slot = math.ceil(until / SLOT_SECONDS)
        if (waiting := self.slots.get(slot)) is None:
            waiting = self.slots[slot] = set()
            asyncio.get_running_loop().call_later(slot * SLOT_SECONDS - time.monotonic(), self._ring, slot)
        waiting.add(woken)
        await woken.wait()
        waiting.discard(woken)

    def _ring(self, slot: int) -> None:
        was_idle = not self.due
        self.due.extend(self.slots.pop(slot))
        if was_idle:
            self._wake_some()

    def _wake_some(self) -> None:
        for _ in range(min(WOKEN_TOGETHER, len(self.due))):
            self.due.popleft().set()
        if self.due:
            asyncio.get_running_loop().call_soon(self._wake_some)
