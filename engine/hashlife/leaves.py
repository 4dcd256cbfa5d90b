"""Leaves for rules of two states: four of 16x16 run for up to eight generations, with every cell in parallel.

The rule is data, in the same form as for a Grid (see engine/grid/circuits.py), so no rule needs its own compilation.
"""

import numpy as np
from numpy.typing import NDArray

from engine.compiling import Word, inlined
from engine.grid.circuits import circuit_for
from engine.grid.kernel import ALIVE, FIRST_CELL, FIRST_NODE, LIFE, TOTALISTIC, Words
from engine.hashlife.records import NE, NW, SE, SW, Arrays, keep_leaf
from engine.hashlife.vectors import (
    SIDE,
    Square,
    east,
    filled,
    from_leaves,
    load,
    north,
    south,
    store,
    store_centre,
    west,
)
from engine.rule.programs import AlternatingProgram, TableProgram

Scratch = NDArray[np.uint32]
Circuit = tuple[int, Words, Scratch]
Circuits = tuple[Circuit, Circuit, bool]  # for even generations and for odd ones, and whether they differ

ODD_STEP = 0  # as a number of generations: just one, from an odd generation


def new_circuits(program: TableProgram) -> Circuits:
    odd_table = program.odd_table if isinstance(program, AlternatingProgram) else program.table
    return _new_circuit(program.table), _new_circuit(odd_table), odd_table != program.table


def _new_circuit(table: bytes) -> Circuit:
    method, words = circuit_for(table)
    scratch = np.zeros((FIRST_NODE + len(words) // 3, SIDE), np.uint32)
    scratch[ALIVE] = 2**32 - 1
    return method, words, scratch


@inlined
def middle_of_bits(table: Arrays, nw: Word, ne: Word, sw: Word, se: Word) -> Word:
    records, _, _, used = table
    store_centre(records, used[0], from_leaves(records, nw, ne, sw, se))
    return keep_leaf(table)


@inlined
def run_bits(table: Arrays, node: Word, generations: int, circuits: Circuits) -> Word:
    """The middle of a node of four leaves, that many generations after an even one."""
    records, _, _, used = table
    even, odd, alternates = circuits
    cells = from_leaves(records, records[node, NW], records[node, NE], records[node, SW], records[node, SE])
    at_once = 1 if alternates else generations
    generation = -1 if generations == ODD_STEP else 0
    while generation < generations:
        cells = _run_square(cells, at_once, odd if generation & 1 else even)
        generation += at_once
    store_centre(records, used[0], cells)
    return keep_leaf(table)


@inlined
def _run_square(cells: Square, generations: int, circuit: Circuit) -> Square:
    """Each generation spoils one more ring of cells at the edge, so after eight the middle 16x16 are still right."""
    method, words, scratch = circuit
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
