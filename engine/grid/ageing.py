"""Dying cells, for every rule in which a cell that does not survive passes through the higher states to 0."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.compiling import Word, inlined
from engine.grid.vectors import ROWS, any_set, load, no_rows, store

Words = NDArray[np.uint64]


@inlined
def _age_rows(old: Words, new: Words, planes: Words, states: int, index: int, changes: Any) -> Any:
    """Do a vector of rows, or one row, whichever `changes` is. Return it with the bits added that are not at rest."""
    count, size = planes.shape
    alive, taken = load(old, index, changes), load(planes, index, changes)
    lives = load(new, index, changes) & (alive | ~taken)
    carry, expired = taken & ~lives, taken & ~alive
    for plane in range(1, count):
        digit = load(planes, plane * size + index, changes)
        expired = expired & (digit if (states - 2) >> plane - 1 & 1 else ~digit)
    for plane in range(1, count):
        digit = load(planes, plane * size + index, changes)
        store(planes, plane * size + index, (digit ^ carry) & ~expired)
        carry = carry & digit
    store(planes, index, taken & ~expired | lives)
    store(new, index, lives)
    return changes | taken ^ lives


@inlined
def age(old: Words, new: Words, planes: Words, states: int, start: int, rows: int) -> Word:
    """`old` holds the cells in state 1, `new` those that the rule lets live, and `planes` the states of engine.planes.

    Bar the dying cells from birth, and move the states on. Return 0 if all are at rest.
    """
    in_vectors, in_the_rest, rest = no_rows(), np.uint64(0), start + rows - rows % ROWS
    for index in range(start, rest, ROWS):
        in_vectors = _age_rows(old, new, planes, states, index, in_vectors)
    for index in range(rest, start + rows):
        in_the_rest = _age_rows(old, new, planes, states, index, in_the_rest)
    return in_the_rest | np.uint64(any_set(in_vectors))
