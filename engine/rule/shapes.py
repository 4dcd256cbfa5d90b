"""The neighbourhoods of Larger than Life, as squares of weights with the cell itself in the middle."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Weights = NDArray[np.int32]

MAX_RANGE = 500


class Shape(NamedTuple):
    name: str
    weight: Callable[[Any, Any, int], Any]  # of the cells at dx and dy, for a range
    max_range: int = MAX_RANGE
    stretch: int = 1  # how many cells it reaches sideways for each of its range

    def weights(self, size: int) -> Weights:
        reach = size * self.stretch
        dy, dx = np.indices((2 * reach + 1,) * 2, np.int32) - np.int32(reach)
        weights: Weights = np.broadcast_to(self.weight(dx, dy, size), dx.shape).astype(np.int32)
        return weights


def _triangular(dx: Any, dy: Any, size: int) -> Any:
    """The triangles that touch this one at a corner, and so on outward. Every second cell has it upside down."""
    return (abs(dy) <= size) & (abs(dx) <= 2 * size - np.maximum(dy, -1 - dy))


def _gaussian(dx: Any, dy: Any, size: int) -> Any:
    return (size + 1 - abs(dx)) * (size + 1 - abs(dy)) + ((dx == 0) & (dy == 0))


SHAPES = {
    "M": Shape("moore", lambda dx, dy, r: 1),
    "N": Shape("von-neumann", lambda dx, dy, r: abs(dx) + abs(dy) <= r),
    "C": Shape("circular", lambda dx, dy, r: dx * dx + dy * dy <= r * r + r),
    "2": Shape("euclidean", lambda dx, dy, r: dx * dx + dy * dy <= r * r),
    "+": Shape("cross", lambda dx, dy, r: dx * dy == 0),
    "X": Shape("saltire", lambda dx, dy, r: abs(dx) == abs(dy)),
    "*": Shape("star", lambda dx, dy, r: (dx * dy == 0) | (abs(dx) == abs(dy))),
    "#": Shape("hash", lambda dx, dy, r: (abs(dx) == 1) | (abs(dy) == 1) | (dx == 0) & (dy == 0)),
    "B": Shape("checkerboard", lambda dx, dy, r: ((dx + dy) % 2 == 1) | (dx == 0) & (dy == 0)),
    "D": Shape("aligned-checkerboard", lambda dx, dy, r: (dx + dy) % 2 == 0),
    "G": Shape("gaussian", _gaussian, max_range=50),
    # These three lie on hexagons, where NE and SW are not neighbours.
    "H": Shape("hexagonal", lambda dx, dy, r: abs(dx - dy) <= r),
    "A": Shape("hexagonal", lambda dx, dy, r: (dx * dy == 0) | (dx == dy)),
    "3": Shape("hexagonal", lambda dx, dy, r: (dx * dy == 0) & (dx + dy < 0) | (dx == dy) & (dx >= 0)),
    "L": Shape("triangular", _triangular, max_range=MAX_RANGE // 2, stretch=2),
}
"""By the letter after N. The name is the rule's `neighbourhood`."""


def custom_weights(digits: str, size: int) -> Weights:
    """A bit for each cell but the middle one, in reading order, as hexadecimal."""
    bits = (np.array([int(digit, 16) for digit in digits])[:, None] >> np.arange(3, -1, -1) & 1).ravel()
    return np.insert(bits, len(bits) // 2, 1).reshape(2 * size + 1, -1).astype(np.int32)


def given_weights(digits: str, size: int) -> Weights:
    """One or two hexadecimal digits for each cell, in reading order. The highest bit is a minus sign."""
    each = len(digits) // (2 * size + 1) ** 2
    numbers = np.array([int(digits[start : start + each], 16) for start in range(0, len(digits), each)], np.int32)
    signs, sizes = np.divmod(numbers, 16**each // 2)
    weights: Weights = np.where(signs, -sizes, sizes).reshape(2 * size + 1, -1)
    return weights
