"""Thousands of futures of a match at once, for the computer to choose from.

The engine runs one board at a time, and setting each of these up would take it far longer than running it. So positions
are one array of [side, row, position], with a row's cells as the bits of a word. Side 0 is the one who is to move.
"""

import numpy as np
from numpy.typing import NDArray

from play.matches.rules import HEIGHT, WIDTH, Cell

Positions = NDArray[np.uint32]
Rows = NDArray[np.uint32]

ONE, WHOLE_ROW = np.uint32(1), np.uint32(2**WIDTH - 1)


def position_of(own: list[Cell], others: list[Cell]) -> Positions:
    position = np.zeros((2, HEIGHT, 1), np.uint32)
    for side, cells in enumerate((own, others)):
        for x, y in cells:
            position[side, y] |= 1 << x
    return position


def cells_in(rows: Rows) -> NDArray[np.intp]:
    """The x and y of each cell of one position's rows."""
    return np.argwhere(rows.T >> np.arange(WIDTH, dtype=np.uint32)[:, None] & 1)


def populations(positions: Positions) -> NDArray[np.int16]:
    counts: NDArray[np.int16] = np.bitwise_count(positions).sum(axis=1, dtype=np.int16)
    return counts


def near(rows: Rows) -> Rows:
    """The cells that are among these, or next to one."""
    above, level, below = _with_neighbours((rows << ONE | rows | rows >> ONE) & WHOLE_ROW)
    return above | level | below


def step(positions: Positions) -> Positions:
    own, live = positions[0], positions[0] | positions[1]
    ones, twos, fours = _count(live)
    alive = (ones & twos & ~fours | live & fours & ~(ones | twos)) & WHOLE_ROW  # 3 in the block, or 4 with its middle
    next_own = alive & (own | ~live & _count(own)[1])  # a newborn has three parents, so two or three decide
    return np.stack([next_own, alive ^ next_own])


def _count(rows: Rows) -> tuple[Rows, Rows, Rows]:
    """The three low bits of the count of each 3x3 block. 8 and 9 read as 0 and 1, which die alike."""
    low, high = _add(rows << ONE, rows, rows >> ONE)
    ones, carry = _add(*_with_neighbours(low))
    twos, fours = _add(*_with_neighbours(high))
    return ones, twos ^ carry, fours ^ (twos & carry)


def _add(a: Rows, b: Rows, c: Rows) -> tuple[Rows, Rows]:
    either = a ^ b
    return either ^ c, a & b | either & c


def _with_neighbours(rows: Rows) -> tuple[Rows, Rows, Rows]:
    padded = np.zeros((HEIGHT + 2, rows.shape[1]), np.uint32)
    padded[1:-1] = rows
    return padded[:-2], rows, padded[2:]
