"""Leaves for rules of more than two states: 4x4 cells, a row in each word and a cell in each byte.

A decision tree steps one cell at a time, so it pays to remember far smaller squares than it does with two states.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from engine.compiling import Word, inlined, kernel
from engine.hashlife.records import BYTE_LEVEL, NE, NW, SE, SW, Arrays, byte_leaf
from engine.quadtree import LEAF_SIDE, Ids, Leaves
from engine.rule.programs import TreeProgram

Cells = NDArray[np.uint8]
Tree = tuple[Ids, int, bool, Ids, Cells]  # entries, the root's place, whether corners count, a scratch in two views

_SIDE = 2**BYTE_LEVEL
_ROW = 2 * _SIDE  # of the scratch, which has room for three generations of 8x8 cells
_SQUARE = _ROW * _ROW
_EACH_BYTE = 0x01010101


def new_tree(program: TreeProgram) -> Tree:
    entries, scratch = _entries(program), np.zeros(3 * _SQUARE // 4, np.uint32)
    return entries, len(entries) - program.states, program.neighbours == 8, scratch, scratch.view(np.uint8)


@lru_cache(maxsize=16)
def _entries(program: TreeProgram) -> Ids:
    """The rows lie end to end, and an entry that names a row holds the place where it starts."""
    rows = np.array([len(program.nodes) - 1])
    for _ in range(program.neighbours):
        rows = np.unique(program.nodes[rows])
    entries = program.nodes * np.uint32(program.states)
    entries[rows] = program.nodes[rows]  # those of the last question, which hold states
    return entries.ravel()


@inlined
def _ask(entries: Ids, row: Word, cells: Cells, at: int) -> Word:
    return entries[np.uint64(row) + cells[np.uint64(at)]]  # unsigned, which spares the checks for a negative index


@inlined
def _step(tree: Tree, start: int, margin: int) -> None:
    """Write the next generation after the one at `start`, leaving out that margin."""
    entries, root, has_corners, _, cells = tree
    for y in range(margin, _ROW - margin):
        for x in range(margin, _ROW - margin):
            at, row = start + _ROW * y + x, np.uint32(root)
            if has_corners:
                row = _ask(entries, _ask(entries, row, cells, at - _ROW - 1), cells, at - _ROW + 1)
                row = _ask(entries, _ask(entries, row, cells, at + _ROW - 1), cells, at + _ROW + 1)
            row = _ask(entries, _ask(entries, row, cells, at - _ROW), cells, at - 1)
            row = _ask(entries, _ask(entries, row, cells, at + 1), cells, at + _ROW)
            cells[np.uint64(at + _SQUARE)] = _ask(entries, row, cells, at)


@inlined
def _across(west: Word, east: Word) -> Word:
    """The middle of two rows that lie side by side."""
    return np.uint32(west >> 16 | east << 16)


@inlined
def middle_of_bytes(table: Arrays, nw: Word, ne: Word, sw: Word, se: Word) -> Word:
    records = table[0]
    first, second = _across(records[nw, 2], records[ne, 2]), _across(records[nw, 3], records[ne, 3])
    third, fourth = _across(records[sw, 0], records[se, 0]), _across(records[sw, 1], records[se, 1])
    return byte_leaf(table, first, second, third, fourth)


@inlined
def run_bytes(table: Arrays, node: Word, generations: int, tree: Tree) -> Word:
    """The middle of a node of four leaves, one or two generations later."""
    records, words = table[0], tree[3]
    for y in range(_SIDE):
        words[2 * y], words[2 * y + 1] = records[records[node, NW], y], records[records[node, NE], y]
        words[2 * y + _ROW], words[2 * y + _ROW + 1] = records[records[node, SW], y], records[records[node, SE], y]
    if generations == 2:
        _step(tree, 0, 1)
    _step(tree, (generations - 1) * _SQUARE, 2)
    at = (generations * _SQUARE + 2 * _ROW) // 4
    first, second = _across(words[at], words[at + 1]), _across(words[at + 2], words[at + 3])
    third, fourth = _across(words[at + 4], words[at + 5]), _across(words[at + 6], words[at + 7])
    return byte_leaf(table, first, second, third, fourth)


@kernel
def gather_planes(records: Ids, squares: Ids, planes: Leaves) -> None:
    """Fill in each 16x16 square as a leaf of a Quadtree."""
    for place, square in enumerate(squares):
        for part in range(16 if square else 0):
            leaf = records[records[square, part >> 2], part & 3]
            left, top = part >> 2 & 1, part >> 3
            x, y = _ROW * left + _SIDE * (part & 1), _ROW * top + _SIDE * (part >> 1 & 1)
            for row in range(_SIDE if leaf else 0):
                states = np.int64(records[leaf, row])
                bits = ((states & 0x7F * _EACH_BYTE) + 0x7F * _EACH_BYTE | states) >> 7 & _EACH_BYTE
                digits = states - bits
                for line in range(y + row, planes.shape[1], LEAF_SIDE):
                    planes[place, line] |= (bits * 0x01020408 >> 24 & 15) << x  # moves the four bits together
                    bits, digits = digits & _EACH_BYTE, digits >> 1
