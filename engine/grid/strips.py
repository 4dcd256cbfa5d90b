"""One bit plane of a Grid, to and from other forms. Bit i of [strip, y] is for the cell at 64 * strip + i, y."""

import numpy as np
from numpy.typing import NDArray

from engine.geometry import Box, Cells
from engine.grid.kernel import Words

Flags = NDArray[np.bool_]
Places = tuple[NDArray[np.int64], NDArray[np.int64]]


def pack(rows: Flags, x: int, strips: int) -> Words:
    """Rows of cells that start in column x, as that many strips."""
    packed = np.zeros((len(rows), 8 * strips), np.uint8)
    used = np.packbits(np.pad(rows, ((0, 0), (x % 8, 0))), axis=1, bitorder="little")
    packed[:, x // 8 :][:, : used.shape[1]] = used
    return packed.view("<u8").T


def unpack(words: Words) -> Flags:
    return np.unpackbits(_bytes(words), axis=-1, bitorder="little").view(np.bool_)


def set_bits(plane: Words, words: Places, bits: Words, are_set: Flags) -> None:
    np.bitwise_and.at(plane, words, ~bits)
    np.bitwise_or.at(plane, words, bits * are_set)


def window(plane: Words, box: Box) -> Words:
    """The box's rows as words, with its left column in bit 0. What lies off the board is dead."""
    first_strip, shift = divmod(box.x, 64)
    rows = np.zeros((box.height, _ceiling(box.width, 64) + 1), dtype=np.uint64)
    wanted = Box(first_strip, box.y, rows.shape[1], box.height)
    if held := wanted.intersection(Box(0, 0, *plane.shape)):
        rows[held.moved(-first_strip, -box.y).slices] = plane.T[held.slices]
    rows = rows[:, :-1] >> np.uint64(shift) | rows[:, 1:] << np.uint64(64 - shift) if shift else rows[:, :-1]
    rows[:, -1:] &= np.uint64(2 ** (box.width % 64 or 64) - 1)
    return rows


def bitmap(plane: Words, box: Box) -> bytes:
    return _bytes(window(plane, box))[:, : 4 * _ceiling(box.width, 32)].tobytes()


def cells_in(rows: Words) -> Cells:
    """The live cells of a window, in reading order. Only the words that hold one are unpacked."""
    ys, strips = np.nonzero(rows)
    words = rows[ys, strips]
    counts = np.bitwise_count(words)
    xs = np.repeat(64 * strips, counts) + (np.flatnonzero(unpack(words)) & 63)
    return np.column_stack((xs, np.repeat(ys, counts)))


def totals(plane: Words, box: Box, side: int) -> NDArray[np.float64]:
    """The live cells in each square of that side, a power of two, from the box's corner until it is covered."""
    rows, columns = _ceiling(box.height, side), _ceiling(box.width, side)
    words = window(plane, box._replace(width=columns * side, height=rows * side))
    counts, per_square = (np.bitwise_count(_bytes(words)), side // 8) if side >= 8 else (unpack(words), side)
    bands = counts[:, : columns * per_square].reshape(rows, side, -1).sum(axis=1, dtype=np.uint16)
    return np.asarray(sum(bands[:, column::per_square].astype(np.float64) for column in range(per_square)))


def _ceiling(dividend: int, divisor: int) -> int:
    return -(-dividend // divisor)


def _bytes(words: Words) -> NDArray[np.uint8]:
    return words.astype("<u8", order="C").view(np.uint8)
