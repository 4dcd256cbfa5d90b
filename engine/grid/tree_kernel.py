"""The stepper for decision trees.

A cell is 16 bits: its state, and above that its kind, which is all that the tree cares about in a neighbour. The board
has a border of one cell, into which the halo is copied.

To ask about nine cells one after another would be nine dependent loads. So questions are taken together, in stages:
the kinds of a stage's cells, times their weights, add up to an index in one table. The sums are vector instructions,
and most rules need only one or two stages.

Work is skipped by tiles. As in kernel.py, the buffer being written holds the generation before last, and is right
already wherever the cells around came out the same as two generations ago.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.compiling import Word, inlined, kernel, subroutine

Board = NDArray[np.uint16]
Indices = NDArray[np.uint32]

TILE_WIDTH, TILE_HEIGHT = 64, 16
DUE, DUE_NEXT, CHANGED = 1, 2, 4  # a tile's flags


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
    flags: NDArray[np.uint8],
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
                if not _at(flags, tile) & DUE:
                    continue
                x = (tile - first_tile) * TILE_WIDTH
                start = (y + 1) * stride + x + 1
                _decide(old, start, stride, rows, stages, table, entries, sums)
                changed_rows, left, right = _write(new, start, stride, rows, min(TILE_WIDTH, width - x), entries)
                effort -= len(stages)
                if changed_rows:
                    flags[tile] |= CHANGED
                    for down in range(-(changed_rows & 1), 1 + (changed_rows >> rows - 1)):
                        for along in range(-int(left), 1 + int(right)):
                            flags[tile + down * across + along] |= DUE_NEXT
        for link in range(len(contacts)):
            if flags[contacts[link, 1]] & CHANGED:
                flags[contacts[link, 0]] |= DUE_NEXT
        is_changing = np.uint8(0)
        for tile in range(len(flags)):
            flags[tile] = flags[tile] >> 1 & DUE
            is_changing |= flags[tile]
        old, new = new, old
        if not is_changing:
            return generation + 1, True
    return generations, False
