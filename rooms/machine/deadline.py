"""The time that one command has, for all of its work together."""

import math
import time

from common.errors import Refusal
from engine import Universe
from rooms import limits


def too_slow() -> Refusal:
    return Refusal(
        "too_slow", f"That takes more than {limits.COMMAND_SECONDS:g} seconds to work out. Try less at once."
    )


class Deadline:
    def __init__(self, seconds: float = math.inf) -> None:
        self._end = time.monotonic() + seconds

    def check(self) -> None:
        if time.monotonic() >= self._end:
            raise too_slow()

    def run(self, board: Universe, generation: int) -> None:
        """Advance the board to that generation, or refuse."""
        self.check()
        generations = generation - board.generation
        seconds = self._end - time.monotonic() if self._end < math.inf else None
        if generations and board.advance(generations, seconds=seconds) < generations:
            raise too_slow()
