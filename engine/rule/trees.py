"""Decision trees in the making: lists of levels, root first, with a row for each node and a column for each state.

An entry numbers a row of the next level, and in the last level it is the answer. The first level may have many roots.
"""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from engine.rule.neighbourhoods import BITS, Neighbourhood

Entries = NDArray[Any]
Levels = list[Entries]
Nodes = NDArray[np.uint32]

ASKED = ("NW", "NE", "SW", "SE", "N", "W", "E", "S", "C")
"""The cells that a tree asks about, in order. With four neighbours, it asks about the last five."""

_Summary = TypeVar("_Summary", bound=Hashable)


def of_table(table: bytes, is_alive: Entries) -> Levels:
    """Whether a cell lives by a 3x3 table, given which states count as alive."""
    outcomes = np.frombuffer(table, np.uint8).reshape([2] * 9).transpose([list(BITS).index(cell) for cell in ASKED])
    levels: Levels = [*(np.arange(2 << depth).reshape(-1, 2) for depth in range(8)), outcomes.reshape(-1, 2)]
    return [level[:, is_alive.astype(np.intp)] for level in reduced(levels)[0]]


def of_summaries(
    around: Neighbourhood,
    states: int,
    empty: _Summary,
    add: Callable[[_Summary, int], _Summary],
    answer: Callable[[_Summary, int], int],
) -> Levels:
    """The tree that adds each neighbour's state to a summary, and answers from that and the cell's own state."""
    levels, summaries = [], [empty]
    for cell in ASKED[:-1]:
        numbers: dict[_Summary, int] = {}
        after = (add(each, state) if cell in around.ring else each for each in summaries for state in range(states))
        levels.append(np.array([numbers.setdefault(each, len(numbers)) for each in after]).reshape(-1, states))
        summaries = list(numbers)
    return reduced([*levels, np.array([[answer(each, state) for state in range(states)] for each in summaries])])[0]


def paired(
    first: Levels,
    second: Levels,
    merge: Callable[[Entries, Entries], Entries],
    roots: tuple[Any, Any] = ([0], [0]),
    spend: Callable[[int], None] = lambda _: None,
) -> Levels:
    """For each pair of roots, the tree that merges their two answers. `spend` is first told each level's size."""
    levels, (lefts, rights) = [], roots
    for left, right, below in zip(first, second, second[1:], strict=False):
        spend(len(lefts) * left.shape[1])
        pairs, entries = np.unique(left[lefts].astype(np.int64) * len(below) + right[rights], return_inverse=True)
        levels.append(entries.astype(np.int32))
        lefts, rights = np.divmod(pairs, len(below))
    spend(len(lefts) * first[-1].shape[1])
    return [*levels, merge(first[-1][lefts], second[-1][rights])]


def reduced(levels: Levels) -> tuple[Levels, Entries]:
    """With the equal rows of each level made one, and the new number of each root."""
    smaller: Levels = []
    numbers = None
    for level in reversed(levels):
        rows = np.ascontiguousarray(level if numbers is None else numbers[level], np.int32)
        # Rows are sorted far more quickly as strings of bytes than along an axis.
        _, kept, numbers = np.unique(rows.view(f"V{rows[0].nbytes}").ravel(), return_index=True, return_inverse=True)
        smaller.insert(0, rows[kept])
    return smaller, np.asarray(numbers)


def joined(levels: Levels) -> Nodes:
    """A tree of one root in the form that TreeProgram describes."""
    upward = reduced(levels)[0][::-1]
    firsts = np.cumsum([0, 0, *map(len, upward)])
    return np.concatenate([level + first for level, first in zip(upward, firsts, strict=False)]).astype(np.uint32)
