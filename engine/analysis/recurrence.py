"""Running a board until it comes back to an earlier state, as a finite one must. Its rule and grid may be any."""

import hashlib
import time
from collections.abc import Callable
from contextlib import suppress
from math import inf
from typing import NamedTuple, TypedDict

from engine.errors import LifeError, OutOfMemory
from engine.evolution import universe_for
from engine.geometry import Box
from engine.pattern import Pattern
from engine.universe import Universe

_MOST_GENERATIONS = 1 << 19  # what is remembered of them takes about 100 MB
_MOST_CELLS = 1 << 20  # on a board that can grow
_LARGEST_BITMAP = 1 << 22  # cells; a larger box is likely to be quicker as a tree
_REPORT_EVERY = 0.05  # seconds


class Recurrence(TypedDict):
    generation: int  # the first that comes back, counted from the cells as given
    period: int
    population: int  # at that generation


class Course(NamedTuple):
    """Where a run ended. If it has a `period`, `generation` is the first that comes back, moved by `dx` and `dy`."""

    generation: int
    period: int | None = None
    population: int = 0
    dx: int = 0
    dy: int = 0


def find_recurrence(pattern: Pattern, seconds: float) -> Recurrence | None:
    """None if the pattern names no grid that can be run, or if nothing came back to the same place in the time."""
    if not pattern.grid:
        return None
    try:
        generation, period, population, _, _ = find_repeat(universe_for(pattern), seconds)
    except LifeError:
        return None
    return {"generation": generation, "period": period, "population": population} if period else None


def find_repeat(board: Universe, seconds: float, progress: Callable[[float], None] | None = None) -> Course:
    """Run the board a generation at a time. Only on the infinite plane may what comes back have moved."""
    seen: dict[bytes, tuple[int, int, int]] = {}
    generation, start, reported = 0, inf, -inf
    with suppress(OutOfMemory):
        while True:
            shape, box = _shape(board)
            since, x, y = seen.setdefault(shape, (generation, box.x, box.y))
            if since < generation:
                return Course(since, generation - since, board.population, box.x - x, box.y - y)
            if generation == 1:  # the first may have had to compile a table or a kernel, which is off the clock
                start = time.monotonic()
            used = max(time.monotonic() - start, 0)
            is_too_large = not board.space.extent and board.population > _MOST_CELLS
            if used >= seconds or generation == _MOST_GENERATIONS or is_too_large:
                break
            if progress and used >= reported + _REPORT_EVERY:
                progress((reported := used) / seconds)
            generation += board.advance(1)
    return Course(generation)


def _shape(board: Universe) -> tuple[bytes, Box]:
    """What the board's future depends on, and where its cells lie."""
    box = board.space.extent or board.bounds()
    if box is None:
        return b"", Box(0, 0, 0, 0)
    is_small = board.space.extent or box.area <= _LARGEST_BITMAP
    cells = board.bit_planes(box) if is_small else board.extract().body.tree().canonical()
    pointing = (box.x + box.y) % 2 if board.rule.neighbourhood == "triangular" else 0  # every second cell points down
    frame = box if board.space.has_edges else (box.width, box.height, pointing)
    return hashlib.sha256(f"{frame}{board.generation % board.beat}".encode() + cells).digest(), box
