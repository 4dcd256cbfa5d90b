"""Cells, boxes and the eight orientations. x grows right and y grows down."""

import operator
from collections.abc import Iterable, Iterator, Sequence, Set
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.errors import LifeError

Cells = NDArray[np.int64]
"""Shape (n, 2), with columns x and y."""

Pairs = ArrayLike | Iterable[Sequence[int]]
"""Cells as a script may give them: an array, a list, a set or a generator of x, y pairs."""

# An orientation is a sum of these. The swap is done first.
MIRROR_LEFT_RIGHT, MIRROR_TOP_BOTTOM, SWAP_AXES = 1, 2, 4
ORIENTATIONS = range(8)


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @classmethod
    def around(cls, cells: Cells) -> "Box":
        """The bounding box; of no cells, an empty box at 0,0."""
        if not len(cells):
            return cls(0, 0, 0, 0)
        xs, ys = cells.T
        x, y = int(xs.min()), int(ys.min())
        return cls(x, y, int(xs.max()) - x + 1, int(ys.max()) - y + 1)

    @property
    def right(self) -> int:
        """The first column past the box."""
        return self.x + self.width

    @property
    def bottom(self) -> int:
        """The first row past the box."""
        return self.y + self.height

    def contains(self, cells: Cells) -> NDArray[np.bool_]:
        xs, ys = cells.T
        inside: NDArray[np.bool_] = (xs >= self.x) & (xs < self.right) & (ys >= self.y) & (ys < self.bottom)
        return inside

    def intersection(self, other: "Box") -> "Box | None":
        x, y = max(self.x, other.x), max(self.y, other.y)
        width, height = min(self.right, other.right) - x, min(self.bottom, other.bottom) - y
        return Box(x, y, width, height) if width > 0 and height > 0 else None

    def union(self, other: "Box") -> "Box":
        """The smallest box that holds both."""
        x, y = min(self.x, other.x), min(self.y, other.y)
        return Box(x, y, max(self.right, other.right) - x, max(self.bottom, other.bottom) - y)

    def moved(self, dx: int, dy: int) -> "Box":
        return self._replace(x=self.x + dx, y=self.y + dy)

    def oriented_within(self, width: int, height: int, orientation: int) -> "Box":
        """Where the box goes when a frame of that size, with its corner at 0,0, is turned or mirrored in place."""
        box = self
        if orientation & SWAP_AXES:
            box, width, height = Box(box.y, box.x, box.height, box.width), height, width
        x = width - box.right if orientation & MIRROR_LEFT_RIGHT else box.x
        return box._replace(x=x, y=height - box.bottom if orientation & MIRROR_TOP_BOTTOM else box.y)

    def grown(self, border: int) -> "Box":
        return Box(self.x - border, self.y - border, self.width + 2 * border, self.height + 2 * border)

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def slices(self) -> tuple[slice, slice]:
        """The box's part of an array of rows."""
        return slice(self.y, self.bottom), slice(self.x, self.right)


def as_box(box: Iterable[int]) -> Box:
    """Any four whole numbers. They become Python's, since NumPy's would overflow."""
    try:
        return Box(*map(operator.index, box))
    except TypeError:
        raise LifeError("A box is four whole numbers: x, y, width and height.") from None


def as_cells(cells: Pairs) -> Cells:
    """As an array. The pairs may also come flat, as x, y, x, y."""
    try:
        array = np.asarray(list(cells) if isinstance(cells, Set | Iterator) else cells, dtype=np.int64)
        if array.ndim < 2 or array.shape[-1] == 2 or not array.size:
            return array.reshape(-1, 2)
        hint = f" These have the shape {array.shape}, and each pair should be a row."
    except (OverflowError, TypeError, ValueError):
        hint = ""
    raise LifeError(f"Cells must be pairs of 64-bit whole numbers, x and y.{hint}", code="invalid_cells")


def _are_sorted(cells: Cells) -> bool:
    xs, ys = cells.T
    return bool(((ys[1:] > ys[:-1]) | ((ys[1:] == ys[:-1]) & (xs[1:] > xs[:-1]))).all())


def reading_order(cells: Cells) -> NDArray[np.intp]:
    """The indices of the distinct cells, by y and then x. Of a cell that is given twice, the later is taken."""
    if _are_sorted(cells):
        return np.arange(len(cells))
    order = np.lexsort(cells.T)
    last: NDArray[np.intp] = order[np.append(np.diff(cells[order], axis=0).any(axis=1), True)]
    return last


def sorted_cells(cells: Cells) -> Cells:
    """The distinct cells, by y and then x."""
    if _are_sorted(cells):
        return cells
    xs, ys = cells.T
    box = Box.around(cells)
    if box.width * box.height < 2**63:  # one key a cell sorts many times faster than two
        keys = np.sort((ys - box.y) * box.width + (xs - box.x))
        rows, columns = np.divmod(keys[np.append(True, keys[1:] != keys[:-1])], box.width)
        return np.column_stack((columns + box.x, rows + box.y))
    return cells[reading_order(cells)]


def orient(cells: Cells, orientation: int) -> Cells:
    """The cells turned or mirrored about 0,0."""
    signs = (-1 if orientation & MIRROR_LEFT_RIGHT else 1, -1 if orientation & MIRROR_TOP_BOTTOM else 1)
    return (cells[:, ::-1] if orientation & SWAP_AXES else cells) * np.array(signs, dtype=np.int64)


def turn_by_sixths(cells: Cells, sixths: int) -> Cells:
    """Hexagons turned clockwise about 0,0. With SWAP_AXES, which mirrors them, that makes their twelve orientations."""
    turned: Cells = cells @ np.linalg.matrix_power(np.array(((1, 1), (-1, 0))), sixths % 6)
    return turned


def orient_rows(rows: NDArray[Any], orientation: int) -> NDArray[Any]:
    """A view of arrays of rows, which are the last two axes, turned or mirrored in place."""
    rows = rows.swapaxes(-1, -2) if orientation & SWAP_AXES else rows
    return rows[..., :: -1 if orientation & MIRROR_TOP_BOTTOM else 1, :: -1 if orientation & MIRROR_LEFT_RIGHT else 1]
