"""Where HashLife's recursion ends: four leaves, run for up to eight generations with every cell in parallel.

The rule is data, in the same form as for a Grid (see engine/grid/circuits.py), so no rule needs its own compilation.
"""

import numpy as np
from numpy.typing import NDArray

from engine.compiling import inlined
from engine.grid.circuits import circuit_for
from engine.grid.kernel import ALIVE, FIRST_CELL, FIRST_NODE, LIFE, TOTALISTIC, Words
from engine.hashlife.vectors import SIDE, Square, east, filled, load, north, south, store, west

Scratch = NDArray[np.uint32]
Program = tuple[int, Words, Scratch]


def new_program(table: bytes) -> Program:
    method, words = circuit_for(table)
    scratch = np.zeros((FIRST_NODE + len(words) // 3, SIDE), np.uint32)
    scratch[ALIVE] = 2**32 - 1
    return method, words, scratch


@inlined
def run_square(cells: Square, generations: int, program: Program) -> Square:
    """Each generation spoils one more ring of cells at the edge, so after eight the middle 16x16 are still right."""
    method, words, scratch = program
    if method == LIFE:
        for _ in range(generations):
            cells = _step_life(cells)
    elif method == TOTALISTIC:
        for _ in range(generations):
            cells = _step_polynomial(cells, words)
    else:
        for _ in range(generations):
            cells = _step_diagram(cells, words, scratch)
    return cells


@inlined
def _add(first: Square, second: Square, third: Square) -> tuple[Square, Square]:
    partial = first ^ second
    return partial ^ third, (first & second) | (partial & third)


@inlined
def _block_totals(cells: Square) -> tuple[Square, Square, Square, Square]:
    """The live cells in each 3x3 block, as bits worth 1, 2, 2 and 4."""
    low, high = _add(west(cells), cells, east(cells))
    ones, carry = _add(north(low), low, south(low))
    twos, fours = _add(north(high), high, south(high))
    return ones, carry, twos, fours


@inlined
def _step_life(cells: Square) -> Square:
    ones, carry, twos, fours = _block_totals(cells)
    # A cell lives with a total of 3, which is odd with one pair, or lives on with 4, which is even with two pairs.
    pairs_fit = (ones ^ carry ^ twos ^ filled(-1)) & ((carry | twos) ^ fours)
    return pairs_fit & (ones | cells)


@inlined
def _step_polynomial(cells: Square, terms: Words) -> Square:
    ones, carry, twos, fours = _block_totals(cells)
    more_fours = carry & twos
    twos, fours, eights = twos ^ carry, fours ^ more_fours, fours & more_fours
    below_four = _four_terms(terms, 0, cells, ones) ^ twos & _four_terms(terms, 4, cells, ones)
    from_four = _four_terms(terms, 8, cells, ones) ^ twos & _four_terms(terms, 12, cells, ones)
    return below_four ^ fours & from_four ^ eights & _four_terms(terms, 16, cells, ones)


@inlined
def _four_terms(terms: Words, first: int, cells: Square, ones: Square) -> Square:
    if_even = filled(terms[first]) ^ cells & filled(terms[first + 1])
    return if_even ^ ones & (filled(terms[first + 2]) ^ cells & filled(terms[first + 3]))


@inlined
def _step_diagram(cells: Square, triples: Words, scratch: Scratch) -> Square:
    for row, middle in enumerate((north(cells), cells, south(cells))):
        store(scratch, FIRST_CELL + 3 * row, west(middle))
        store(scratch, FIRST_CELL + 3 * row + 1, middle)
        store(scratch, FIRST_CELL + 3 * row + 2, east(middle))
    for node in range(len(triples) // 3):
        if_dead = load(scratch, triples[3 * node + 1])
        cells = if_dead ^ load(scratch, triples[3 * node]) & (if_dead ^ load(scratch, triples[3 * node + 2]))
        store(scratch, FIRST_NODE + node, cells)
    return cells
