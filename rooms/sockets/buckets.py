import time

from django.conf import settings


class TokenBucket:
    __slots__ = ("burst", "counted_at", "left", "per_second")

    def __init__(self, per_second: float, burst: float) -> None:
        self.per_second, self.burst = per_second, burst
        self.left, self.counted_at = burst, time.monotonic()

    def take(self, count: int = 1) -> bool:
        """A full bucket pays for any count, and then owes the rest."""
        now = time.monotonic()
        self.left, self.counted_at = min(self.burst, self.left + (now - self.counted_at) * self.per_second), now
        if self.left < min(count, self.burst):
            return not settings.RATE_LIMITS
        self.left -= count
        return True
