"""The stepper for decision trees.

A cell is 16 bits: its state, and above that its kind, which is all that the tree cares about in a neighbour. The board
has a border of one cell, into which the halo is copied.

To ask about nine cells one after another would be nine dependent loads. So questions are taken together, in stages:
the kinds of a stage's cells, times their weights, add up to an index in one table. The sums are vector instructions,
and most rules need only one or two stages.

Work is skipped by the rows of tiles. As in kernel.py, the buffer being written holds the generation before last, and
is right already wherever the cells around came out the same as two generations ago.
"""

from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numpy.typing import NDArray

from engine.compiling import Word, inlined, intrinsic, kernel, subroutine

Board = NDArray[np.uint16]
Indices = NDArray[np.uint32]

TILE_WIDTH, TILE_HEIGHT = 64, 16
# A tile's flags: a bit for each row that is due, another for each that is due next time, and whether it has changed.
DUE = 2**TILE_HEIGHT - 1
DUE_NEXT, CHANGED = DUE << TILE_HEIGHT, 1 << 2 * TILE_HEIGHT


@intrinsic
def _bit_length(_: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.sub(values[0].type(64), builder.ctlz(values[0], cgutils.false_bit))

    return types.int64(types.int64), generate


@inlined
def _at(array: NDArray[Any], index: Word) -> Word:
    return array[np.uint64(index)]  # unsigned, or the check for a negative index would stop vectorisation


@inlined
def _three(board: Board, index: Word, west: Word, middle: Word, east: Word) -> Word:
    return (_at(board, index - 1) >> 8) * west + (_at(board, index) >> 8) * middle + (_at(board, index + 1) >> 8) * east


@subroutine
def _decide(
    old: Board, start: int, stride: int, rows: int, stages: Board, table: Indices, entries: Indices, sums: Board
) -> None:
    """Leave a tile's new cells in `entries`."""
    entries[: rows * TILE_WIDTH] = 0
    for weights in stages:
        nw, n, ne, w, c, e = weights[0], weights[1], weights[2], weights[3], weights[4], weights[5]
        sw, s, se = weights[6], weights[7], weights[8]
        for row in range(rows):
            for column in range(TILE_WIDTH):
                cell = start + row * stride + column
                total = _three(old, cell - stride, nw, n, ne) + _three(old, cell + stride, sw, s, se)
                total += (_at(old, cell - 1) >> 8) * w + (_at(old, cell) & 255) * c + (_at(old, cell + 1) >> 8) * e
                sums[np.uint64(row * TILE_WIDTH + column)] = total
        for first in range(0, rows * TILE_WIDTH, 8):
            for place in range(first, first + 8):
                entries[np.uint64(place)] = table[_at(entries, place) + _at(sums, place)]


@subroutine
def _write(new: Board, start: int, stride: int, rows: int, columns: int, entries: Indices) -> tuple[int, bool, bool]:
    """Return a bit for each row that this changed, and whether the first and the last column changed."""
    changed_rows, first, last = 0, False, False
    for row in range(rows):
        cell, entry, changes = start + row * stride, row * TILE_WIDTH, np.uint16(0)
        first |= _at(new, cell) != _at(entries, entry)
        last |= _at(new, cell + columns - 1) != _at(entries, entry + columns - 1)
        for column in range(columns):
            value = np.uint16(_at(entries, entry + column))
            changes = np.uint16(changes | value ^ _at(new, cell + column))
            new[np.uint64(cell + column)] = value
        changed_rows |= int(changes != 0) << row
    return changed_rows, first, last


@kernel
def run(
    old: Board,
    new: Board,
    flags: NDArray[np.int64],
    width: int,
    height: int,
    halo: Indices,
    contacts: Indices,
    stages: Board,
    table: Indices,
    entries: Indices,
    sums: Board,
    generations: int,
    effort: int,
) -> tuple[int, bool]:
    """Advance until `generations` are done or `effort` is spent, swapping the buffers each generation.

    `flags` has a border of one tile. Each row of `halo` is a cell and the one that it copies; each of `contacts` is a
    tile and one that it sees in the halo. Returns the generations done, and whether the board now repeats every second.
    """
    stride, across = width + 2, -(-width // TILE_WIDTH) + 2
    for generation in range(generations):
        if effort <= 0:
            return generation, False
        effort -= 1 + (len(flags) + len(halo)) // 512
        for link in range(len(halo)):
            old[halo[link, 0]] = old[halo[link, 1]]
        for y in range(0, height, TILE_HEIGHT):
            rows, first_tile = min(TILE_HEIGHT, height - y), (y // TILE_HEIGHT + 1) * across + 1
            for tile in range(first_tile, first_tile + across - 2):
                due = _at(flags, tile) & (1 << rows) - 1
                if not due:
                    continue
                x, top = (tile - first_tile) * TILE_WIDTH, _bit_length(due & -due) - 1
                start, count = (y + top + 1) * stride + x + 1, _bit_length(due) - top
                _decide(old, start, stride, count, stages, table, entries, sums)
                changed, left, right = _write(new, start, stride, count, min(TILE_WIDTH, width - x), entries)
                effort -= len(stages)
                if changed:
                    flags[tile] |= CHANGED
                    near = (changed | changed << 1 | changed << 2) << top  # from the row above the tile
                    for beside in range(tile - int(left), tile + 1 + int(right)):
                        flags[beside - across] |= (near & 1) << 2 * TILE_HEIGHT - 1
                        flags[beside] |= near << TILE_HEIGHT - 1 & DUE_NEXT
                        flags[beside + across] |= near >> 1 & 1 << TILE_HEIGHT
        for link in range(len(contacts)):
            if flags[contacts[link, 1]] & CHANGED:
                flags[contacts[link, 0]] |= DUE_NEXT
        is_changing = 0
        for tile in range(len(flags)):
            flags[tile] = flags[tile] >> TILE_HEIGHT & DUE
            is_changing |= flags[tile]
        old, new = new, old
        if not is_changing:
            return generation + 1, True
    return generations, False
