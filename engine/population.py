"""How a pattern's population changes."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.evolution import stages
from engine.pattern import Pattern


def population_series(
    pattern: Pattern,
    generations: int,
    step: int = 1,
    *,
    seconds: float | None = None,
    progress: Callable[[float], None] | None = None,
) -> NDArray[Any]:
    """The population now, and after each `step` within `generations`, on the pattern's own grid."""
    boards = stages(pattern, generations, step, seconds=seconds, progress=progress)
    return as_array([board.population for board in boards])


def as_array(populations: list[int]) -> NDArray[Any]:
    """Left to itself, NumPy would round those that are just past 64 bits."""
    return np.array(populations, np.int64 if max(populations) < 2**63 else object)


def csv_lines(populations: Iterable[int], step: int, start: int = 0) -> Iterator[str]:
    yield "generation,population\n"
    for index, population in enumerate(populations):
        yield f"{start + index * step},{population}\n"
