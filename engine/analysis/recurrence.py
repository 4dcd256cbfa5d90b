"""A finite grid has only so many states, so whatever runs on one comes back to an earlier state in the end."""

import time
from typing import TypedDict

from engine.errors import LifeError
from engine.evolution import universe_for
from engine.pattern import Pattern

_MOST_GENERATIONS = 1 << 20  # their hashes take about 100 MB


class Recurrence(TypedDict):
    generation: int  # the first that comes back, counted from the cells as given
    period: int
    population: int  # at that generation


def find_recurrence(pattern: Pattern, seconds: float) -> Recurrence | None:
    """None if the pattern names no finite grid that can be run, or if nothing came back in the time."""
    if not (pattern.grid and pattern.grid.extent):
        return None
    try:
        board = universe_for(pattern)
    except LifeError:
        return None
    board.advance(1)  # loads the kernels, which must not count against the time
    board, deadline = universe_for(pattern), time.monotonic() + seconds
    first_seen: dict[int, int] = {}
    for generation in range(_MOST_GENERATIONS):
        first = first_seen.setdefault(hash(board.bit_planes(pattern.grid.extent)), generation)
        if first < generation:
            return {"generation": first, "period": generation - first, "population": board.population}
        if time.monotonic() > deadline:
            break
        board.advance(1)
    return None
