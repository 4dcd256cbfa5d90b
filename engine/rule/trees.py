"""Making decision trees, in the form that TreeProgram describes."""

from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

Nodes = NDArray[np.uint32]

ASKED = [(-1, -1), (1, -1), (-1, 1), (1, 1), (0, -1), (-1, 0), (1, 0), (0, 1), (0, 0)]
"""The cells that a tree asks about, in order, as dx and dy. With four neighbours, it asks about the last five."""


def neighbourhood_bits(is_alive: NDArray[Any]) -> NDArray[np.int64]:
    """The index in a 3x3 table of a dead cell, with an axis for each neighbour, along which it is alive or not."""
    bits = (is_alive.astype(np.int64) << (4 - 3 * dy - dx) for dx, dy in ASKED[:-1])
    return reduce(np.add.outer, bits)


def tree_of_outcomes(outcomes: NDArray[Any], kinds: NDArray[Any]) -> Nodes:
    """The tree of a rule that tells only a few kinds of neighbour apart. `kinds` has the kind of each state.

    `outcomes` holds the new states. It has an axis for the kind of each neighbour, and then one for the cell's state.
    """
    kinds = kinds.astype(np.intp)
    choices = [np.arange(outcomes[..., 0].size // outcomes.shape[0] ** level) for level in range(1, outcomes.ndim)]
    levels = [rows.reshape(-1, 1) * outcomes.shape[0] + kinds for rows in reversed(choices)]
    return smallest_tree([*levels, outcomes.reshape(-1, len(kinds))])


def smallest_tree(levels: list[NDArray[Any]]) -> Nodes:
    """Join the levels of a tree, root first, whose entries number the rows of the next level. Equal rows become one."""
    joined: list[Nodes] = []
    numbers = np.arange(levels[0].shape[1], dtype=np.uint32)
    for level in reversed(levels):
        rows = np.ascontiguousarray(numbers[level])
        # Rows are sorted far more quickly as strings of bytes than along an axis.
        _, first, same = np.unique(rows.view(f"V{rows[0].nbytes}").ravel(), return_index=True, return_inverse=True)
        numbers = (same + sum(map(len, joined))).astype(np.uint32)
        joined.append(rows[first])
    return np.concatenate(joined)
