"""A space's halo, in the layout of the bit-parallel kernel."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from engine.geometry import Cells
from engine.grid.kernel import TILE, Words
from engine.space import Space


@lru_cache(maxsize=16)
def seams_of(space: Space) -> tuple[bool, bool, Words, Words]:
    """The space's `plain_seams`, and for the others, two lists.

    One has each bit of the halo and the bit that it copies, counted from the start of a buffer. The other has the strip
    and the row of each tile that is beside the halo, and of the tile that it sees there.
    """
    assert space.extent
    _, _, width, height = space.extent
    outside, sources = space.halo(1, across_plain_seams=False)

    def bits(cells: Cells) -> NDArray[np.int64]:
        xs, ys = cells.T
        beside = -(-width // 64) * 64
        xs = np.select([xs < 0, xs >= width], [beside + 63, beside], xs)
        numbers: NDArray[np.int64] = (xs // 64 * (height + 2) + ys + 1) * 64 + xs % 64
        return numbers

    xs, ys = outside.T
    columns = [(xs + dx) % width if space.plain_seams[0] else np.clip(xs + dx, 0, width - 1) for dx in (-1, 1)]
    pairs = np.concatenate([np.column_stack((x, np.clip(ys, 0, height - 1), sources)) for x in columns])
    contacts = np.unique(pairs // TILE, axis=0)
    halo = np.column_stack((bits(outside), bits(sources)))
    return *space.plain_seams, halo.astype(np.uint64, order="C"), contacts.astype(np.uint64, order="C")
