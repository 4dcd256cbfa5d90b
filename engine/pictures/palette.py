"""A rule's colours, each in a few shades, within the 256 that a GIF can have."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor

from engine import Rule

GROUND, LINE, TRAIL, CELL = (10, 15, 20), (21, 30, 39), (20, 66, 72), (94, 230, 184)
SHADES = 7  # of a colour, up from the ground: enough to smooth an edge, few enough to compress well
LINE_INDEX, TRAIL_INDEX = 1, 1  # shade s of the trail is at its index + s
FIRST_INDEX = TRAIL_INDEX + SHADES + 1  # of the cells' colours
ROOM = 256 - FIRST_INDEX


class Palette(NamedTuple):
    colours: bytes
    indices: NDArray[np.uint8]  # by state and shade


@lru_cache(maxsize=8)
def palette_for(rule: Rule) -> Palette:
    """The more colours there are, the fewer shades each has. Any that still find no room take the nearest."""
    own_ground, *own = (colour and ImageColor.getrgb(colour) for colour in rule.colours)
    colours = np.array([colour or CELL for colour in own])
    ground, line, trail = np.array([GROUND, LINE, TRAIL])
    if own_ground:
        ground = np.array(own_ground)
        line, trail = ground + np.where(ground < 128, 14, -14), (3 * ground + colours[0]) / 4
    kept = np.array(list(dict.fromkeys(map(tuple, colours)))[:ROOM])
    count = min(SHADES, ROOM // len(kept))
    entries = [ground, line]
    for colour, shades in ((trail, SHADES), *((colour, count) for colour in kept)):
        entries += [ground + (colour - ground) * shade / shades for shade in range(1, shades + 1)]
    nearest = ((colours[:, None] - kept) ** 2).sum(axis=2).argmin(axis=1)
    steps = np.maximum(np.rint(np.arange(SHADES + 1) * count / SHADES) - 1, 0)
    indices = FIRST_INDEX + count * np.append(0, nearest)[:, None] + steps
    return Palette(np.rint(entries).astype(np.uint8).tobytes(), indices.astype(np.uint8))
