"""A rule as the data that the kernel runs on."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.grid import kernel
from engine.grid.kernel import Words
from engine.rule import LIFE, Rule

_ALL_ONES = 2**64 - 1


class Program(NamedTuple):
    method: int
    words: Words

    def new_scratch(self) -> Words:
        rows = kernel.FIRST_NODE + len(self.words) // 3
        scratch = np.zeros((rows, kernel.TILE), dtype=np.uint64)
        scratch[kernel.ALIVE] = _ALL_ONES
        return scratch.ravel()


@lru_cache(maxsize=64)
def program_for(rule: Rule) -> Program:
    if rule.is_totalistic:
        return Program(kernel.LIFE if rule == LIFE else kernel.TOTALISTIC, _polynomial(rule))
    return Program(kernel.DIAGRAM, _decision_diagram(rule))


def _polynomial(rule: Rule) -> Words:
    """The next state as a sum, modulo 2, of products of the cell and the bits of the total of its 3x3 block.

    Word `2 * total + cell` is all ones if the product of the bits that are set in that index is a term of the sum.
    """
    outcomes = [lives for total in range(10) for lives in (total in rule.birth, total - 1 in rule.survival)]
    terms = [sum(outcomes[part] for part in range(20) if part & index == part) % 2 for index in range(20)]
    return np.array([term * _ALL_ONES for term in terms], dtype=np.uint64)


def _decision_diagram(rule: Rule) -> Words:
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

    decide(rule.table, kernel.FIRST_CELL)
    return np.array(list(nodes), dtype=np.uint64).ravel()
