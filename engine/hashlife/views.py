"""Windows on a root that is centred on 0,0: cell for cell, or scaled down."""

import numpy as np
from numpy.typing import NDArray

from engine.compiling import kernel
from engine.geometry import Box
from engine.hashlife.table import Table
from engine.quadtree import EMPTY, LEAF_LEVEL, LEAF_SIDE, Ids, by_plane


def bit_planes(table: Table, root: int, level: int, box: Box, count: int) -> bytes:
    """The first `count` planes."""
    words = -(-box.width // 32)
    if words <= 0 or box.height <= 0:
        return b""
    x, y = box.x % LEAF_SIDE, box.y % LEAF_SIDE
    in_leaves = Box(box.x >> LEAF_LEVEL, box.y >> LEAF_LEVEL, 2 * words + 2, -(-(y + box.height) // LEAF_SIDE))
    leaves, ids = table.leaves_for(_blocks(table, root, level, in_leaves, LEAF_LEVEL))
    planes = by_plane(leaves.take(ids, axis=0))[:, :, :count].transpose(2, 0, 3, 1)
    rows = np.ascontiguousarray(planes).view(np.uint32).reshape(count, -1, words + 1)[:, y : y + box.height]
    window = rows[..., :-1] >> x | rows[..., 1:] << 32 - x
    window[..., -1] &= (2**32 - 1) >> -box.width % 32
    return bytes(window.astype("<u4", order="C").data)


def picture(table: Table, root: int, level: int, box: Box, shift: int) -> NDArray[np.uint8]:
    x, y, width, height = (length >> shift for length in box)
    per_block = LEAF_SIDE >> min(shift, LEAF_LEVEL)  # pixels along a side of the smallest square that has an id
    (left, x), (top, y) = divmod(x, per_block), divmod(y, per_block)
    in_blocks = Box(left, top, -(-(x + width) // per_block), -(-(y + height) // per_block))
    # The root's quarters meet at 0,0, so each lies within one pixel however large the pixels are.
    blocks = _blocks(table, root, level, in_blocks, min(max(shift, LEAF_LEVEL), level - 1))
    pixels = np.zeros((in_blocks.height * per_block, in_blocks.width * per_block), np.uint8)
    table.count(root)
    leaves, blocks = table.leaves_for(blocks) if shift < LEAF_LEVEL else (EMPTY.leaves, blocks)
    _shade(leaves, table.counts, blocks, shift, max(255 * 0.25**shift, 5e-324), pixels)
    return np.ascontiguousarray(pixels[y : y + height, x : x + width])


def _blocks(table: Table, root: int, level: int, box: Box, block_level: int) -> Ids:
    half = 1 << level - 1 - block_level
    return table.quadtree(root, level).blocks(box._replace(x=box.x + half, y=box.y + half), block_level)


@kernel
def _shade(
    leaves: NDArray[np.uint16],
    counts: NDArray[np.float64],
    blocks: Ids,
    shift: int,
    scale: float,
    pixels: NDArray[np.uint8],
) -> None:
    for row in range(blocks.shape[0]):
        for column in range(blocks.shape[1]):
            block = blocks[row, column]
            if not block:
                continue
            if shift >= LEAF_LEVEL:
                pixels[row, column] = np.ceil(min(counts[block] * scale, 255.0))
                continue
            side, per_leaf = 1 << shift, LEAF_SIDE >> shift
            for y in range(per_leaf):
                lines = 0  # the rows of cells in this row of pixels, to skip it if they are empty
                for line in range(y * side, (y + 1) * side):
                    lines |= leaves[block, line]
                for x in range(per_leaf if lines else 0):
                    bits, live = 0, 0
                    for line in range(y * side, (y + 1) * side):
                        bits = bits << side | leaves[block, line] >> x * side & (1 << side) - 1
                    while bits:
                        bits &= bits - 1
                        live += 1
                    pixels[row * per_leaf + y, column * per_leaf + x] = 255 * live + side * side - 1 >> 2 * shift
