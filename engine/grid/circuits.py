"""A rule's 3x3 table as bitwise operations, in the form that the kernels run."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.grid import kernel
from engine.grid.kernel import Words
from engine.rule import LIFE
from engine.rule.neighbourhoods import CENTRE

_ALL_ONES = 2**64 - 1


class Circuit(NamedTuple):
    method: int
    words: Words

    def new_scratch(self) -> Words:
        rows = kernel.FIRST_NODE + len(self.words) // 3
        scratch = np.zeros((rows, kernel.TILE), dtype=np.uint64)
        scratch[kernel.ALIVE] = _ALL_ONES
        return scratch.ravel()


@lru_cache(maxsize=64)
def circuit_for(table: bytes) -> Circuit:
    kinds = [2 * neighbourhood.bit_count() + bool(neighbourhood & CENTRE) for neighbourhood in range(512)]
    outcomes = dict(zip(kinds, table, strict=True))
    if bytes(outcomes[kind] for kind in kinds) != table:
        return Circuit(kernel.DIAGRAM, _decision_diagram(table))
    return Circuit(kernel.LIFE if table == LIFE.table else kernel.TOTALISTIC, _polynomial(outcomes))


def _polynomial(outcomes: dict[int, int]) -> Words:
    """The next state as a sum, modulo 2, of products of the cell and the bits of the total of its 3x3 block.

    `outcomes` are by `2 * total + cell`. That word is all ones if the product of the bits that are set in its index is
    a term of the sum.
    """
    terms = [sum(outcomes.get(part, 0) for part in range(20) if part & index == part) % 2 for index in range(20)]
    return np.array([term * _ALL_ONES for term in terms], dtype=np.uint64)


def _decision_diagram(table: bytes) -> Words:
    """Triples of scratch rows (cell, result if it is dead, result if it is alive); the last gives the next state."""
    nodes: dict[tuple[int, int, int], int] = {}

    def decide(table: bytes, cell: int) -> int:
        if len(table) == 1:
            return kernel.ALIVE if table[0] else kernel.DEAD
        half = len(table) // 2
        if_dead, if_alive = decide(table[:half], cell + 1), decide(table[half:], cell + 1)
        if if_dead == if_alive:
            return if_dead
        return nodes.setdefault((cell, if_dead, if_alive), kernel.FIRST_NODE + len(nodes))

    decide(table, kernel.FIRST_CELL)
    return np.array(list(nodes), dtype=np.uint64).ravel()
