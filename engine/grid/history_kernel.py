"""History's planes, kept up to date beside the live cells that kernel.py steps.

By the numbering of engine.planes, the four planes hold the cells that are not empty, those of them that are dead, the
marked ones, and those that are a start or a boundary. The second follows from the first and the live cells, and is left
to whoever reads it.
"""

import numpy as np

from engine.compiling import kernel
from engine.grid.kernel import TILE, Words


@kernel
def follow(old: Words, new: Words, planes: Words, doomed: Words, heat: Words, height: int) -> int:
    """Catch up with one generation of the base rule, and return how many tiles it changed.

    `doomed` are the cells beside a boundary. A tile that is as it was two generations ago has nothing new to show.
    """
    occupied, marked, special = planes[0], planes[2], planes[3]
    hot = 0
    for strip in range(heat.shape[0]):
        for tile in range(heat.shape[1]):
            if not heat[strip, tile]:
                continue
            hot += 1
            start = strip * (height + 2) + 1 + tile * TILE
            for row in range(min(TILE, height - tile * TILE)):
                index = np.uint64(start + row)
                was_alive, is_special = old[index], special[index]
                lives = new[index] & ~(was_alive & doomed[index] | ~was_alive & is_special)
                ended = is_special & was_alive & ~lives
                new[index], special[index] = lives, is_special ^ ended
                marked[index] |= ended
                occupied[index] |= lives
    return hot
