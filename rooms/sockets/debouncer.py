import asyncio
import time
from collections.abc import Callable


class Debouncer:
    """Calls a function once, a little after it is first asked to."""

    def __init__(self, function: Callable[[], object]) -> None:
        self.function = function
        self.timer: asyncio.TimerHandle | None = None
        self.called_at = 0.0

    def request(self, at_most_every: float) -> None:
        if self.timer is None:
            delay = self.called_at + at_most_every - time.monotonic()
            self.timer = asyncio.get_running_loop().call_later(max(0.005, delay), self._call)

    def _call(self) -> None:
        self.timer, self.called_at = None, time.monotonic()
        self.function()
