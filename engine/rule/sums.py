"""The program for rules that count a large neighbourhood: a few running sums, and a few places at which to read them.

A running sum undoes a difference. So the weighted count is the same if the cells are summed along some directions and
the weights are differenced along them, after which a shape with straight sides has weights only at its corners.
"""

from dataclasses import dataclass
from functools import reduce
from typing import Any, Self

import numpy as np

from engine.rule.programs import Program
from engine.rule.shapes import Weights

Direction = tuple[int, int]
Taps = tuple[tuple[int, int, int], ...]
Spans = tuple[tuple[int, int], ...]

MARGIN = 4  # how much further than the range a tap may lie

_ACROSS, _DOWN, _FALLING, _RISING = (1, 0), (0, 1), (1, 1), (-1, 1)
_CHOICES: list[tuple[Direction, ...]] = [
    (),
    (_ACROSS,),
    (_ACROSS, _DOWN),
    (_FALLING, _RISING),
    ((2, 0), (0, 2)),
    (_ACROSS, _DOWN, _FALLING),
    (_ACROSS, _FALLING, _RISING),
    (_ACROSS, _DOWN, _FALLING, _RISING),
    (_ACROSS, _ACROSS, _DOWN, _DOWN),
]
_TAPS_PER_SUM = 3  # what one running sum costs


@dataclass(frozen=True)
class SumsProgram(Program):
    """To step, make an array of each cell's `values[state]`, with a halo of the range and 4 more cells of anything.

    1. For each [dx, dy] of `directions`, go through it in reading order, and add to each number the one at x - dx,
       y - dy, if there is one. The numbers may wrap at 32 bits.
    2. A cell's count is the sum, over each [dx, dy, weight] of `taps`, of the weight times the number at x + dx,
       y + dy. If `odd_taps` is not empty, it serves in their place where x + y is odd.
    3. State 0 becomes 1 if the count lies in a [least, most] of `birth`. State 1 stays if it lies in one of `survival`.
       Any other cell that is not empty goes to the next state, and from the last to 0.
    """

    kernel = "sums"

    values: tuple[int, ...]
    directions: tuple[Direction, ...]
    taps: Taps
    odd_taps: Taps
    birth: Spans
    survival: Spans
    spread: int  # the highest count that there can be, less the lowest

    @classmethod
    def of(cls, weights: Weights, state_weights: list[int], birth: Spans, survival: Spans, *, flips: bool) -> Self:
        """If it `flips`, the weights are upside down for every second cell."""
        # Empty space is made to count for nothing.
        values = [weight - state_weights[0] for weight in state_weights]
        offset = state_weights[0] * int(weights.sum())
        above, below = int(weights.clip(min=0).sum()), int(weights.clip(max=0).sum())
        least, most = above * min(values) + below * max(values), above * max(values) + below * min(values)

        def possible(spans: Spans) -> Spans:
            cut = ((max(low - offset, least), min(high - offset, most)) for low, high in spans)
            return tuple((low, high) for low, high in cut if low <= high)

        def cost(directions: tuple[Direction, ...]) -> int:
            return int(np.count_nonzero(_differenced(weights, directions))) + _TAPS_PER_SUM * len(directions)

        directions = min(_CHOICES, key=cost)
        taps, odd_taps = _taps(weights, directions), _taps(weights[::-1], directions) if flips else ()
        return cls(tuple(values), directions, taps, odd_taps, possible(birth), possible(survival), most - least)

    @property
    def has_b0(self) -> bool:
        return any(low <= 0 <= high for low, high in self.birth)

    def as_json(self) -> dict[str, Any]:
        fields = ("values", "directions", "taps", "odd_taps", "birth", "survival")
        return super().as_json() | {name: np.array(getattr(self, name)).tolist() for name in fields}


def _differenced(weights: Weights, directions: tuple[Direction, ...]) -> Weights:
    return reduce(lambda rows, d: rows - np.roll(rows, (-d[1], -d[0]), (0, 1)), directions, np.pad(weights, MARGIN))


def _taps(weights: Weights, directions: tuple[Direction, ...]) -> Taps:
    rows = _differenced(weights, directions)
    middle = len(rows) // 2
    return tuple((x - middle, y - middle, rows.item(y, x)) for y, x in np.argwhere(rows).tolist())
