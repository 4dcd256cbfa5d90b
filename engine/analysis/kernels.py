"""Life on a sorted list of cells, which is what analysis needs: it looks at every generation, and space is no cost.

A cell is one integer, its key: y * ROW + x. Keys sort by y and then x; adding one number to all moves a pattern.
"""

import numpy as np
from numpy.typing import NDArray

from engine.compiling import allocating_kernel, inlined, subroutine

Keys = NDArray[np.int64]
Table = NDArray[np.uint8]

ROW = 1 << 32
SIDE, MARGIN = 24, 4  # of a tile
COUNT_BITS = 10  # enough for a tile's cells
ROW_FACTORS = np.array([(pow(3, 50 + row, 4_194_301) | 1) << COUNT_BITS for row in range(SIDE)])
_END = 1 << 62

Cursors = tuple[int, int, int]
"""The index of the next key in the row above the window's middle, in that row, and in the row below."""


@inlined
def _next_column(keys: Keys, cursors: Cursors) -> tuple[int, int, Cursors]:
    """The next place with a cell in one of three rows, or _END; those three as bits; and the cursors past them."""
    above, level, below = cursors
    top = keys[above] + ROW if above < len(keys) else _END
    middle = keys[level] if level < len(keys) else _END
    bottom = keys[below] - ROW if below < len(keys) else _END
    column = min(top, middle, bottom)
    bits = (top == column) << 2 | (middle == column) << 1 | (bottom == column)
    return column, bits, (above + (top == column), level + (middle == column), below + (bottom == column))


@inlined
def _slid(window: int, bits: int) -> int:
    return window << 3 & 511 | bits


@allocating_kernel
def step(keys: Keys, table: Table) -> Keys:
    """The next generation. A 3x3 window slides along each row that is near a live cell, and jumps over the gaps.

    The window's bits go by columns and the table's by rows, which makes no difference to an isotropic rule.
    """
    born = np.empty(9 * len(keys) + 3, dtype=np.int64)
    size = window = 0
    last, cursors = -_END, (0, 0, 0)
    while True:
        column, bits, cursors = _next_column(keys, cursors)
        # Each candidate is written and then kept or not, since a branch here could not be predicted.
        for distance in range(2):
            has_gap = column > last + distance + 1
            window = _slid(window, 0) if has_gap else window
            born[size] = last + distance
            size += table[window] & has_gap
        if column == _END:
            return born[:size]
        window = _slid(window, bits)
        born[size] = column - 1
        size += table[window]
        last = column


@inlined
def tile_factor(place: int) -> int:
    """An odd hash of a key that counts in tiles."""
    mixed = (place ^ place >> 29 ^ 0x2545F4914F6CDD1D) * 0x5851F42D4C957F2D
    mixed = (mixed ^ mixed >> 31) * 0x14057B7EF767814F
    return mixed ^ mixed >> 30 | 1


@allocating_kernel
def checksum(keys: Keys) -> int:
    """A 64-bit hash that is the sum of its cells' hashes, so that the parts of a pattern add up to the whole.

    A cell's is a product of factors for its tile, its row and its column, so a tile's row takes one multiplication.
    """
    total = 0
    for key in keys:
        y = key + ROW // 2 >> 32
        x = key - y * ROW
        total += tile_factor(y // SIDE * ROW + x // SIDE) * ROW_FACTORS[y % SIDE] << x % SIDE + MARGIN
    return total


@allocating_kernel
def same_shape(keys: Keys, other: Keys) -> bool:
    if len(keys) != len(other):
        return False
    index = 0
    while index < len(keys) and keys[index] - other[index] == keys[0] - other[0]:
        index += 1
    return index == len(keys)


@allocating_kernel
def trace(keys: Keys, table: Table, shape: Keys, records: NDArray[np.int64], effort: int) -> tuple[Keys, int]:
    """Fill `records` with the population and checksum of each next generation; return the last one and how many.

    Stops early once the cells have died or taken on `shape`, or when `effort` cells have been stepped.
    """
    done = 0
    while done < len(records) and effort > 0:
        effort -= len(keys) + 8
        keys = step(keys, table)
        records[done, 0], records[done, 1] = len(keys), checksum(keys)
        done += 1
        if not len(keys) or same_shape(keys, shape):
            break
    return keys, done


@inlined
def _root(parents: Keys, group: int) -> int:
    while parents[group] != group:
        parents[group] = parents[parents[group]]
        group = parents[group]
    return group


@allocating_kernel
def step_groups(keys: Keys, groups: Keys, parents: Keys, table: Table) -> tuple[Keys, Keys]:
    """The next generation with each cell's group, uniting in `parents` the groups that affect one another.

    The window slides as in `step`. It nearly always holds a single group, which is then the last to have entered it.
    """
    count = len(keys)
    born, born_groups = np.empty(9 * count + 3, dtype=np.int64), np.empty(9 * count + 3, dtype=np.int64)
    scratch = np.zeros((3, 9), dtype=np.int64)
    size = window = group = 0
    cursors = (0, 0, 0)
    last = stranger = -_END  # the last column that had a cell, and the last that had one of another group
    while True:
        column, bits, cursors = _next_column(keys, cursors)
        for distance in range(2):
            has_gap = column > last + distance + 1
            window = _slid(window, 0) if has_gap else window
            born[size], born_groups[size] = last + distance, group
            if stranger >= last + distance - 1 and has_gap and last > -_END:
                born_groups[size] = _unite_around(last + distance, keys, groups, parents, table, scratch)
            size += table[window] & has_gap
        if column == _END:
            break
        window = _slid(window, bits)
        for cursor, has_cell in ((cursors[0], bits & 4), (cursors[1], bits & 2), (cursors[2], bits & 1)):
            entering = groups[max(cursor - 1, 0)] if has_cell else group
            stranger = last if entering != group else stranger
            last, group = column if has_cell else last, entering
        born[size], born_groups[size] = column - 1, group
        if stranger >= column - 2:
            born_groups[size] = _unite_around(column - 1, keys, groups, parents, table, scratch)
        size += table[window]
    for index in range(size):
        born_groups[index] = _root(parents, born_groups[index])
    return born[:size], born_groups[:size]


@subroutine
def _unite_around(place: int, keys: Keys, groups: Keys, parents: Keys, table: Table, scratch: Keys) -> int:
    """Unite the groups around a place if they affect one another there, and return one. Places come in order.

    They do where they meet around a live or newborn cell, or where one prevents a birth that another would cause.
    """
    cursors, roots, shares = scratch[0], scratch[1], scratch[2]
    present = window = 0
    for row in range(3):
        left = place + (row - 1) * ROW - 1
        while cursors[row] < len(keys) and keys[cursors[row]] < left:
            cursors[row] += 1
        index = cursors[row]
        while index < len(keys) and keys[index] <= left + 2:
            bit, root, slot = 256 >> 3 * row + keys[index] - left, _root(parents, groups[index]), 0
            while slot < present and roots[slot] != root:
                slot += 1
            if slot == present:
                roots[slot], shares[slot] = root, 0
                present += 1
            shares[slot] |= bit
            window |= bit
            index += 1
    interact = table[window] | window & 16
    for slot in range(present):
        interact |= table[shares[slot]]
    for slot in range(present if interact else 0):
        parents[roots[slot]] = roots[0]
    return int(roots[0])


@allocating_kernel
def growth_period(populations: NDArray[np.int64]) -> int:
    """The least lag, repeated three times or more, at which the gain in population repeats exactly; or 0."""
    count = len(populations)
    witness = count - 1  # where the last lag failed, and so where the next most likely will
    for lag in range(1, count // 3 + 1):
        at = max(witness, 2 * lag)
        if populations[at] + populations[at - 2 * lag] != 2 * populations[at - lag]:
            continue
        witness = count - 1
        while (
            witness >= 2 * lag
            and populations[witness] + populations[witness - 2 * lag] == 2 * populations[witness - lag]
        ):
            witness -= 1
        if witness < 2 * lag:
            return lag
    return 0
