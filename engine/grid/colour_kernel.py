"""Colours, kept up to date beside the live cells that another kernel steps.

By the numbering of engine.planes a colour is a binary number, with 0 for nobody. If more than half of a newborn's live
neighbours have one colour, then each digit of it is one that more than half of them have. So a vote on each digit names
the only colour that can win, and one more count shows whether it has. That is done for whole vectors of cells at once.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.compiling import Word, inlined, kernel
from engine.grid.kernel import TILE, Words, add, copy_halo, lined_up, sides_of, wrap_rows
from engine.grid.vectors import FEW_ROWS, any_set, load, no_few_rows, store
from engine.planes import States

_FULL = np.uint64(2**64 - 1)


@inlined
def _around(plane: Words, index: int, sides: Any, among: Any, like: Any) -> Any:
    """The eight neighbours in reading order, each where the one of `among` has its bit set."""
    nw, n, ne = lined_up(plane, index - 1, sides, like)
    w, _, e = lined_up(plane, index, sides, like)
    sw, s, se = lined_up(plane, index + 1, sides, like)
    a, b, c, d, f, g, h, i = among
    return nw & a, n & b, ne & c, w & d, e & f, sw & g, s & h, se & i


@inlined
def _count(cells: Any) -> tuple[Word, Word, Word, Word]:
    """The binary digits of the sum of eight, lowest first."""
    above, below = add(cells[0], cells[1], cells[2]), add(cells[5], cells[6], cells[7])
    ones, twos = add(above[0], below[0], cells[3] ^ cells[4])
    more_twos, fours = add(above[1], below[1], cells[3] & cells[4])
    carry = twos & more_twos
    return ones, twos ^ more_twos, fours ^ carry, fours & carry


@inlined
def _are_most(cells: Any, total: Any) -> Word:
    """Where more than half of the total are among these. The total's digits but the lowest are its half."""
    count = _count(cells)
    more = count[0] & ~total[1]
    more = count[1] & ~total[2] | more & (count[1] | ~total[2])
    return count[3] | count[2] & ~total[3] | more & (count[2] | ~total[3])


@inlined
def _agreeing(so_far: Any, votes: Any, result: Word) -> Any:
    a, b, c, d, e, f, g, h = so_far
    against = ~result
    a, b, c, d = a & (votes[0] ^ against), b & (votes[1] ^ against), c & (votes[2] ^ against), d & (votes[3] ^ against)
    e, f, g, h = e & (votes[4] ^ against), f & (votes[5] ^ against), g & (votes[6] ^ against), h & (votes[7] ^ against)
    return a, b, c, d, e, f, g, h


@inlined
def _inherit_rows(old: Words, new: Words, index: int, sides: Any, neighbours: Any, votes: Words, changes: Any) -> Any:
    """Do a vector of rows, or one row, whichever `changes` is. Return it with the bits added that changed."""
    planes, size = old.shape
    live = _around(old, index, sides, neighbours, changes)
    total, agreeing = _count(live), live
    for plane in range(1, planes):
        digits = _around(old, plane * size + index, sides, live, changes)
        result = _are_most(digits, total)
        agreeing = _agreeing(agreeing, digits, result)
        store(votes, plane * FEW_ROWS, result)
    lives = load(new, index, changes)
    inherits = lives & ~load(old, index, changes) & _are_most(agreeing, total)
    for plane in range(1, planes):
        place = plane * size + index
        digit = lives & load(old, place, changes) | inherits & load(votes, plane * FEW_ROWS, changes)
        changes = changes | digit ^ load(new, place, changes)
        store(new, place, digit)
    return changes


@kernel
def inherit(
    old: Words, new: Words, votes: Words, heat: Words, due: Words, width: int, height: int, seams: Any, neighbours: Any
) -> int:
    """Catch up with one generation of kernel.py, which has written the first plane of `new` and left `heat` and `due`.

    A tile whose colours differ from those of two generations ago is made hot, so both can skip the same tiles.
    `neighbours` are eight words, each all set or all clear. `votes` is scratch. Returns how many tiles were done.
    """
    _, strips, tiles = heat.shape
    wraps_x, wraps_y, halo, _ = seams
    for plane in range(1, len(old)):
        copy_halo(old[plane], halo)
        if wraps_y:
            wrap_rows(old[plane], height)
    done = 0
    for strip in range(strips):
        if not due[strip, tiles]:
            continue
        sides = sides_of(strip, strips, width, height, wraps_x)
        for tile in range(tiles):
            if not due[strip, (tile or tiles) - 1] | due[strip, tile] | due[strip, (tile + 1) % tiles]:
                continue
            start, rows = strip * (height + 2) + 1 + tile * TILE, min(TILE, height - tile * TILE)
            in_vectors, in_the_rest, rest = no_few_rows(), np.uint64(0), start + rows - rows % FEW_ROWS
            for index in range(start, rest, FEW_ROWS):
                in_vectors = _inherit_rows(old, new, index, sides, neighbours, votes, in_vectors)
            for index in range(rest, start + rows):
                in_the_rest = _inherit_rows(old, new, index, sides, neighbours, votes, in_the_rest)
            if in_the_rest or any_set(in_vectors):
                for where in range(len(heat)):
                    heat[where, strip, tile] = _FULL
            done += 1
    return done


@kernel
def inherit_widely(states: States, places: NDArray[np.int64], steps: NDArray[np.int64], newborns: States) -> None:
    """For any neighbourhood, a cell at a time: Boyer and Moore's vote among the states at `steps` from each."""
    for cell in range(len(places)):
        leader, lead, margin = np.int64(0), 0, 0
        for step in steps:
            state = np.int64(states[places[cell] + step])
            leader = leader if lead else state
            lead += (state != 0) * (1 if state == leader else -1)
        for step in steps:
            state = np.int64(states[places[cell] + step])
            margin += (state != 0) * (1 if state == leader else -1)
        newborns[cell] = leader if margin > 0 else 1
