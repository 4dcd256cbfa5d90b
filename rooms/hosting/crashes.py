"""Finding the command that kills its worker, which its sender would otherwise bring to each new host in turn.

A host that follows a crash notes in SQL which commands it is about to try. The next one then knows the suspects.
"""

import time
from collections import Counter

from rooms import limits
from rooms.commands import Order
from rooms.machine.room import Receipts

WATCH_SECONDS = 600

Attempts = list[tuple[int, str, int]]
"""An author, a command's id, and how many hosts have begun on that command."""


class CrashWatch:
    def __init__(self, attempts: Attempts, receipts: Receipts, *, follows_crash: bool) -> None:
        self.receipts = receipts
        self.crashes = Counter({(by, key): count for by, key, count in attempts if (by, key) not in receipts})
        self._until = time.monotonic() + WATCH_SECONDS if follows_crash or self.crashes else 0

    @property
    def is_on(self) -> bool:
        return time.monotonic() < self._until

    def is_guilty(self, order: Order) -> bool:
        # The first crash came while nobody was watching.
        return self.crashes[order.key] + 1 >= limits.MAX_CRASHES and order.key not in self.receipts

    def next_attempts(self, orders: list[Order]) -> tuple[list[Order], Attempts]:
        """Which of the orders to try now, and what to note first. A suspect goes alone, so that only it is blamed."""
        new = [order for order in orders if order.key not in self.receipts]
        tried = new[:1] if any(order.key in self.crashes for order in new) else new
        counts = self.crashes + Counter({order.key for order in tried})
        return tried, [(*key, count) for key, count in counts.items() if key not in self.receipts]
