"""Runs of colours for a rule's states."""

import colorsys
from collections.abc import Sequence

import numpy as np

Colour = str | None
"""As #rrggbb. None leaves the colour to the theme."""

_GOLDEN_TURN = 0.382


def gradient(first: Sequence[int], last: Sequence[int], count: int) -> list[Colour]:
    return [f"#{colour.tobytes().hex()}" for colour in np.linspace(first, last, count).round().astype(np.uint8)]


def spectrum(count: int) -> list[Colour]:
    """Each far in hue from the one before. All show on a dark ground and on a light one."""
    colours = (colorsys.hsv_to_rgb((0.58 + place * _GOLDEN_TURN) % 1, 0.72, 0.86) for place in range(count))
    return ["#" + bytes(round(255 * part) for part in colour).hex() for colour in colours]
