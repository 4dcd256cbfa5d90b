"""New roots from old: single cells, blends and clipping. Nothing is changed in place, and nothing is expanded."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.compiling import inlined, kernel
from engine.geometry import Box, Cells
from engine.hashlife.records import BYTE_LEVEL, NE, NW, SE, SW, Arrays, byte_leaf, join, keep_leaf
from engine.hashlife.table import Table, TableFull
from engine.planes import States
from engine.quadtree import LEAF_LEVEL, LEAF_SIDE, Ids, Leaves, by_plane, distinct
from engine.universe import Blend

Flags = NDArray[np.bool_]

_LEFT, _RIGHT, _TOP, _BOTTOM, _OUTSIDE = 1, 2, 4, 8, 16  # which edges of a box run through a node; none if it is inside


@inlined
def _quarter(x: int, y: int, level: int, root_level: int) -> int:
    """The quarter of a node that a cell is in. Two's complement gives the way down from a root centred on 0,0."""
    if level == root_level:
        return 2 * (y >= 0) + (x >= 0)
    bit = min(level - 1, 63)
    return 2 * (y >> bit & 1) + (x >> bit & 1)


@inlined
def _place(x: int, y: int, leaf_level: int) -> tuple[int, int, int]:
    """Where a cell is in its leaf: the word, the lowest bit, and the largest state."""
    last, bits = (1 << leaf_level) - 1, 8 if leaf_level == BYTE_LEVEL else 1
    place = ((y & last) << leaf_level | x & last) * bits
    return place >> 5, place & 31, (1 << bits) - 1


@kernel
def get_states(records: Ids, root: int, root_level: int, leaf_level: int, cells: Cells, states: States) -> None:
    for cell in range(len(cells)):
        x, y, node = cells[cell, 0], cells[cell, 1], root
        if (max(x, ~x) | max(y, ~y)) >> min(root_level - 1, 63) == 0:
            for level in range(root_level, leaf_level, -1):
                node = records[node, _quarter(x, y, level, root_level)]
            word, bit, mask = _place(x, y, leaf_level)
            states[cell] = records[node, word] >> bit & mask


@kernel
def set_states(
    table: Arrays, root: int, root_level: int, leaf_level: int, cells: Cells, states: States, cell: int, path: Ids
) -> Any:
    """Go on from number `cell` while there is room, making a new path for each run of cells within one leaf.

    Return the new root and the next cell.
    """
    records, _, _, used = table
    while cell < len(cells) and used[0] + root_level <= len(records):
        x, y, path[root_level], draft = cells[cell, 0], cells[cell, 1], root, used[0]
        for level in range(root_level, leaf_level, -1):
            path[level - 1] = records[path[level], _quarter(x, y, level, root_level)]
        for word in range(records.shape[1]):
            records[draft, word] = records[path[leaf_level], word]
        while cell < len(cells) and ((cells[cell, 0] ^ x) | (cells[cell, 1] ^ y)) >> leaf_level == 0:
            word, bit, mask = _place(cells[cell, 0], cells[cell, 1], leaf_level)
            records[draft, word] = records[draft, word] & ~(mask << bit) | np.int64(states[cell]) << bit
            cell += 1
        if leaf_level == BYTE_LEVEL:
            node = byte_leaf(table, records[draft, 0], records[draft, 1], records[draft, 2], records[draft, 3])
        else:
            node = keep_leaf(table)
        for level in range(leaf_level + 1, root_level + 1):
            parent, quarter = path[level], _quarter(x, y, level, root_level)
            nw, ne = node if quarter == NW else records[parent, NW], node if quarter == NE else records[parent, NE]
            sw, se = node if quarter == SW else records[parent, SW], node if quarter == SE else records[parent, SE]
            node = join(table, nw, ne, sw, se)
        root = node
    return root, cell


def blended(table: Table, first: int, second: int, level: int, keep: Blend) -> int:
    def split(nodes: Ids, others: Ids, _: int) -> tuple[Ids, Ids, Flags]:
        nodes, others = table.records[nodes, :4], table.records[others, :4]
        is_open = (nodes != 0) & (others != 0) & (nodes != others)
        # Where one is empty or both are the same, their ids blend just as their cells do.
        return np.where(is_open, nodes, _blended_ids(nodes, others, keep)), others, is_open

    def make_leaves(ids: Ids, other_ids: Ids) -> Leaves:
        mine, others = _planes(table, ids), _planes(table, other_ids)
        match keep:
            case Blend.UNDER:
                return mine & ~others[:, :1] | others
            case Blend.OUTSIDE:
                return mine & ~others[:, :1]
            case Blend.INSIDE:
                return mine & others[:, :1]
            case Blend.UNLIKE:
                return mine & np.bitwise_or.reduce(mine ^ others, axis=1, keepdims=True)

    return _rebuilt(table, first, second, level, split, make_leaves)


def _blended_ids(mine: Ids, others: Ids, keep: Blend) -> Ids:
    return mine | others if keep is Blend.UNDER else mine & (others if keep is Blend.INSIDE else ~others)


def _planes(table: Table, ids: Ids) -> Leaves:
    return by_plane(table.leaves.take(ids, axis=0))


def clipped(table: Table, root: int, level: int, box: Box, *, keep_inside: bool) -> int:
    """The cells on one side of the edge of a box, which is measured from the root's centre."""
    half = 2**level // 2
    inside = box._replace(x=box.x + half, y=box.y + half).intersection(Box(0, 0, 2 * half, 2 * half))
    if inside is None:
        return 0 if keep_inside else root
    left, right, top, bottom = inside.x, inside.right - 1, inside.y, inside.bottom - 1

    def split(nodes: Ids, edges: Ids, below: int) -> tuple[Ids, Ids, Flags]:
        across = _edges_in_halves(edges, _LEFT, left >> below & 1, _RIGHT, right >> below & 1)
        down = _edges_in_halves(edges, _TOP, top >> below & 1, _BOTTOM, bottom >> below & 1)
        edges = (down[:, :, None] | across[:, None, :]).reshape(-1, 4)
        is_cut = (edges > 0) & (edges < _OUTSIDE)
        nodes = table.records[nodes, :4] * (is_cut | ((edges == 0) == keep_inside))
        return nodes, edges, is_cut & (nodes != 0)

    def make_leaves(leaves: Ids, edges: Ids) -> Leaves:
        lines, cuts = np.arange(LEAF_SIDE), edges[:, None]

        def between(first_edge: int, first: int, last_edge: int, last: int) -> Any:
            is_after = (cuts & first_edge == 0) | (lines >= first % LEAF_SIDE)
            return is_after & ((cuts & last_edge == 0) | (lines <= last % LEAF_SIDE))

        columns = np.packbits(between(_LEFT, left, _RIGHT, right), axis=1, bitorder="little").view(np.uint16)
        mask = (columns * between(_TOP, top, _BOTTOM, bottom))[:, None]
        kept: Leaves = _planes(table, leaves) & (mask if keep_inside else ~mask)
        return kept

    return _rebuilt(table, root, _LEFT | _RIGHT | _TOP | _BOTTOM, level, split, make_leaves)


def _edges_in_halves(edges: Ids, first_edge: int, first_half: int, last_edge: int, last_half: int) -> Ids:
    """Hand two opposite edges down to the halves that they run through; a half beyond an edge is outside."""
    firsts = np.array([(first_edge, 0), (_OUTSIDE, first_edge)][first_half], np.uint32)
    lasts = np.array([(last_edge, _OUTSIDE), (0, last_edge)][last_half], np.uint32)
    halves: Ids = firsts * (edges[:, None] & first_edge != 0) | lasts * (edges[:, None] & last_edge != 0)
    return halves


def _rebuilt(
    table: Table,
    root: int,
    note: int,
    level: int,
    split: Callable[[Ids, Ids, int], tuple[Ids, Ids, Flags]],
    make_leaves: Callable[[Ids, Ids], Leaves],
) -> int:
    """Rewrite a tree from the top down, once for each distinct pair of a node and a note about it.

    `split` gives the pairs' quarters, the notes on those, and which of them need more work; the rest stand as they are.
    """
    pairs, layers = np.array([(root, note)], np.uint32), []
    opened = 0
    while len(pairs) and level > LEAF_LEVEL:
        level -= 1
        quarters, notes, is_open = split(pairs[:, 0], pairs[:, 1], level)
        pairs, owners = distinct(np.column_stack((quarters[is_open], notes[is_open])))
        layers.append((quarters, is_open, owners))
        if (opened := opened + len(pairs)) > table.most_records:  # two small trees can meet in very many ways
            raise TableFull
    planes = make_leaves(pairs[:, 0], pairs[:, 1])
    ids = table.add_leaves(planes.reshape(len(pairs), planes.shape[1] * LEAF_SIDE))
    for quarters, is_open, owners in reversed(layers):
        quarters[is_open] = ids[owners]
        ids = table.add_nodes(quarters)
    return int(ids[0])
