"""One bit plane of a Grid, to and from other forms. Bit i of [strip, y] is for the cell at 64 * strip + i, y."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.geometry import Box, Cells
from engine.grid.kernel import Words

Counts = NDArray[np.unsignedinteger]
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


def totals(plane: Words, box: Box, frame: Box, side: int) -> NDArray[np.float64]:
    """The box's live cells, by the squares that it touches. They tile the frame, and their side is a power of two."""
    unit = 8 if side >= 8 else 1  # the cells that are counted at once
    left = box.x - (box.x - frame.x) % unit
    words, columns = window(plane, box._replace(x=left, width=box.right - left)), _ceiling(box.right - left, unit)
    counts = (np.bitwise_count(_bytes(words)) if unit == 8 else unpack(words).view(np.uint8))[:, :columns]
    bands = _sums(counts, (frame.y - box.y) % side, side, np.min_scalar_type(min(side, box.height) * unit))
    most = np.min_scalar_type(min(side * side, box.area))
    return _sums(bands.T, (frame.x - left) % side // unit, side // unit, most).T.astype(np.float64)


def _sums(rows: Counts, first: int, each: int, dtype: np.dtype[Any]) -> Counts:
    """The sum of the `first` rows, if there are any, and then of `each` so many, and of what is left."""
    first, each = min(first, len(rows)), min(each, len(rows))
    end = len(rows) - (len(rows) - first) % each
    groups = (rows[None, :first], rows[first:end].reshape(-1, each, rows.shape[1]), rows[None, end:])
    # Unlike sum, einsum is quick along a short axis that is the innermost in memory.
    return np.concatenate([np.einsum("gri->gi", part, dtype=dtype, casting="unsafe") for part in groups if part.size])


def _ceiling(dividend: int, divisor: int) -> int:
    return -(-dividend // divisor)


def _bytes(words: Words) -> NDArray[np.uint8]:
    return words.astype("<u8", order="C").view(np.uint8)
