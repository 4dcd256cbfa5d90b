"""States as bit planes, the form in which boards, quadtrees and key frames hold them.

Plane 0 is the cells that are not empty. The others are the binary digits of the state less one, lowest first. So two
states take one plane, and whatever cares only where the cells are looks at no other.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

States = NDArray[np.uint8]


def plane_count(states: int) -> int:
    """How many planes hold that many states."""
    return 1 + max(states - 2, 0).bit_length()


def plane_names(states: int) -> list[str]:
    return ["cells", *(f"state{digit}" for digit in range(plane_count(states) - 1))]


def to_planes(states: States, count: int) -> Iterator[NDArray[np.bool_]]:
    """Each plane, in the shape of `states`."""
    yield (occupied := states != 0)
    for digit in range(count - 1):
        yield (states - occupied) & np.uint8(1 << digit) != 0


def from_planes(planes: Iterable[NDArray[Any]]) -> States:
    """The states of planes that hold a 0 or a 1 for each cell."""
    occupied, *digits = (plane.astype(np.uint8, copy=False) for plane in planes)
    return sum((plane * np.uint8(1 << digit) for digit, plane in enumerate(digits)), occupied)


def in_use(planes: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Without the last planes, as far as they are empty."""
    count = next((place + 1 for place in range(len(planes) - 1, 0, -1) if planes[place].any()), 1)
    return planes[:count]


def populations(planes: NDArray[np.uint64]) -> dict[int, int]:
    """How many cells are in each state that has any, given planes packed into words."""

    def split(cells: NDArray[np.uint64], state: int, digit: int) -> Iterator[tuple[int, int]]:
        if digit == len(planes) - 1:
            yield state, int(np.bitwise_count(cells).sum())
            return
        ones = cells & planes[1 + digit]
        for part, value in ((cells ^ ones, 0), (ones, 1 << digit)):
            if part.any():
                yield from split(part, state + value, digit + 1)

    return dict(sorted(split(planes[0], 1, 0))) if planes[0].any() else {}
