"""From cells to pixels."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from engine import Box, Rule, Universe
from engine.pictures.camera import Camera, hexagons
from engine.pictures.palette import LINE_INDEX, SHADES, TRAIL_INDEX, palette_for

GAPS_FROM, LINES_FROM = 4, 6  # pixels to a cell
MOST_COLOURED = 2**24  # cells in view; from farther away, all have the colour of state 1


@dataclass(frozen=True)
class Shot:
    """What a camera saw: the density of each square of side 2^shift in the box, and its lowest state but 0."""

    camera: Camera
    box: Box
    shift: int
    squares: NDArray[np.uint8]
    rule: Rule
    states: NDArray[np.uint8] | None  # None if every cell is drawn as in state 1

    @classmethod
    def take(cls, universe: Universe, camera: Camera) -> "Shot":
        shift = (math.ceil(1 / camera.scale) - 1).bit_length()  # a square covers a pixel, so that none is missed
        box, states = camera.view(shift), None
        if universe.rule.states > 2 and box.area <= MOST_COLOURED:
            ranks = universe.states(box) - np.uint8(1)  # which puts 0 last
            for _ in range(shift):
                ranks = np.minimum(ranks[::2], ranks[1::2])
                ranks = np.minimum(ranks[:, ::2], ranks[:, 1::2])
            states = ranks + np.uint8(1)
        return cls(camera, box, shift, universe.picture(box, shift), universe.rule, states)

    def seen_by(self, camera: Camera, squares: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """The value of its square at each pixel of a camera, which may have moved on since."""
        framed = np.pad(squares, 1)
        columns, rows = (
            np.clip(places + 1, 0, side - 1).astype(int)
            for places, side in zip(camera.squares_at_pixels(self.box, self.shift), framed.shape[::-1], strict=True)
        )
        return np.asarray(framed.take(rows * framed.shape[1] + columns))


@lru_cache(maxsize=8)
def square_tiles(scale: Fraction, *axes: tuple[Fraction, int]) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """For each pixel, its shade if its cell is alive (a rounded square), and its colour if not (the grid)."""
    size = float(scale)
    across, down = ((float(edge) * size + np.arange(pixels, dtype=np.float32) + 0.5) % size for edge, pixels in axes)
    ground = ((across < 1) | (down < 1)[:, None]) * np.uint8(LINE_INDEX if size >= LINES_FROM else 0)
    centre, half = (size + 1) / 2, (size - 1) / 2 - size // 14  # the first pixel of a cell is the grid's
    radius = size * 0.2 if size >= 8 else 0.5
    x, y = (np.maximum(abs(offsets - centre) - half + radius, 0) for offsets in (across, down))
    cover = np.clip(radius + 0.5 - np.hypot(x, y[:, None]), 0, 1)
    return np.rint(cover * SHADES).astype(np.uint8), ground


def tiles(camera: Camera) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """Those of squares or of hexagons."""
    if not camera.is_hexagonal:
        return square_tiles(camera.scale, *((edge % 1, count) for edge, count in camera.axes()))
    size = float(camera.scale)
    _, _, depth = hexagons(camera.x % 1, camera.y % 1, size, camera.width, camera.height)
    shades = np.rint(np.clip(depth + 0.25 - size / 16, 0, 1) * SHADES).astype(np.uint8)
    return shades, (depth < 0.6) * np.uint8(LINE_INDEX if size >= LINES_FROM else 0)


def paint(shot: Shot, before: Shot | None = None) -> Image.Image:
    """Under a rule of two states, cells that were alive only `before` leave a trail, to show how things move."""
    camera, density = shot.camera, shot.seen_by(shot.camera, shot.squares)
    palette = palette_for(shot.rule)
    if camera.scale >= GAPS_FROM:
        shades, pixels = tiles(camera)
        if before and shot.states is None:
            pixels = np.where((before.seen_by(camera, before.squares) > 0) & (shades > 0), TRAIL_INDEX + shades, pixels)
    else:  # a lone glider must show beside a solid block
        shades = np.rint(3.5 + (SHADES - 3.5) * np.sqrt(np.arange(256) / 255)).astype(np.uint8)[density]
        pixels = np.zeros_like(density)
    cells = palette.indices[1 if shot.states is None else shot.seen_by(camera, shot.states), shades]
    image = Image.fromarray(np.where((density > 0) & (shades > 0), cells, pixels).astype(np.uint8))
    image.putpalette(palette.colours)
    return image
