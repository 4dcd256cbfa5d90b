"""An oscillator's rotor, the cells that change at some time, and its stator, the live ones that never do."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import TypedDict

import numpy as np

from engine.analysis.kernels import Keys
from engine.analysis.objects import Cycle
from engine.analysis.stepper import NO_CELLS, to_keys
from engine.planes import States
from engine.universe import Universe

Phase = tuple[Keys, States]

_MOST_CELLS = 20_000_000  # in all phases together
_LONGEST_BOARD_PERIOD = 1000  # a board takes far longer than a list of cells to give up each phase
_KEPT_UNMERGED = 256


class Activity(TypedDict, total=False):
    """Empty for an oscillator that is too large to measure."""

    heat: float
    volatility: float
    rotor: int
    stator: int


def cycle_activity(cycle: Cycle) -> Activity:
    if len(cycle.keys) * cycle.period > _MOST_CELLS:
        return {}
    phases = cycle.stepper.phases(cycle.keys, cycle.period + 1)
    return _activity(((keys, np.ones(len(keys), np.uint8)) for keys in phases), cycle.period)


def board_activity(board: Universe, period: int) -> Activity:
    """Runs the board for its period. Where the background blinks every cell changes, so there is nothing to say."""
    if board.beat > 1 or period > _LONGEST_BOARD_PERIOD or board.population * period > _MOST_CELLS:
        return {}

    def phases() -> Iterator[Phase]:
        first = board.extract()
        for generation in range(period + 1):
            board.advance(min(generation, 1))
            phase = board.extract()
            yield to_keys(phase.cells() + np.array((phase.x - first.x, phase.y - first.y))), phase.states()

    return _activity(phases(), period)


def _activity(phases: Iterable[Phase], period: int) -> Activity:
    """The last of the phases is the first again."""
    changes, moving = 0, [NO_CELLS]
    for (before, old_states), (after, states) in pairwise(phases):
        common, old, new = np.intersect1d(before, after, assume_unique=True, return_indices=True)
        changed = [np.delete(before, old), np.delete(after, new), common[old_states[old] != states[new]]]
        changes += sum(map(len, changed))
        moving += changed
        if len(moving) > _KEPT_UNMERGED:
            moving = [np.unique(np.concatenate(moving))]
    rotor = np.unique(np.concatenate(moving))
    stator = len(np.setdiff1d(after, rotor, assume_unique=True))
    heat, volatility = round(changes / period, 2), round(len(rotor) / (len(rotor) + stator), 4)
    return {"heat": heat, "volatility": volatility, "rotor": len(rotor), "stator": stator}
