"""From cells to pixels."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from engine import Box, Rule, Universe

GROUND, LINE, TRAIL, CELL = (10, 15, 20), (21, 30, 39), (20, 66, 72), (94, 230, 184)
SHADES = 7  # of a colour, up from the ground: enough to smooth an edge, few enough to compress well
LINE_INDEX, TRAIL_INDEX, CELL_INDEX = 1, 1, 1 + SHADES  # shade s of a colour is at its index + s
MOST_COLOURS = (255 - CELL_INDEX) // SHADES  # of cells, that a palette has room for

FEWEST_ROWS = 9  # a block should not fill the picture
MARGIN = Fraction(5, 4)
GAPS_FROM, LINES_FROM = 4, 6  # pixels to a cell


class Camera(NamedTuple):
    """The centre is in cells. Fractions keep it exact at any distance, and so a loop closes to the pixel."""

    x: Fraction
    y: Fraction
    scale: Fraction  # pixels to a cell
    width: int
    height: int

    @classmethod
    def framing(cls, box: Box, width: int, *, margin: Fraction = MARGIN, whole: bool = True) -> "Camera":
        """With `whole`, a cell or a pixel is a whole number of the other, which looks crisp."""
        height = width * 3 // 4
        scale = min(width / (box.width * margin + 2), height / max(box.height * margin + 2, Fraction(FEWEST_ROWS)))
        if whole:
            scale = Fraction(int(scale)) if scale >= 1 else scale
        return cls(box.x + Fraction(box.width, 2), box.y + Fraction(box.height, 2), scale, width, height)

    def axes(self) -> list[tuple[Fraction, int]]:
        """For x and y: the cell coordinate of the picture's edge, on a whole pixel, and the pixels from there on."""
        sides = ((self.x, self.width), (self.y, self.height))
        return [(math.floor(centre * self.scale - pixels // 2) / self.scale, pixels) for centre, pixels in sides]


@lru_cache(maxsize=8)
def palette_for(rule: Rule) -> tuple[bytes, NDArray[np.uint8]]:
    """The palette, and the index in it of each state's colour. If they are too many, neighbouring states share one."""
    colours = [ImageColor.getrgb(colour) if colour else CELL for colour in rule.colours[1:]]
    kept = np.linspace(0, len(colours) - 1, min(len(colours), MOST_COLOURS)).round().astype(int)
    shaded = bytes(
        round(low + (high - low) * shade / SHADES)
        for colour in (TRAIL, *(colours[index] for index in kept))
        for shade in range(1, SHADES + 1)
        for low, high in zip(GROUND, colour, strict=True)
    )
    places = np.searchsorted(kept, np.arange(-1, len(colours)))
    return bytes(GROUND + LINE) + shaded, (CELL_INDEX + SHADES * places).astype(np.uint8)


@dataclass(frozen=True)
class Shot:
    """What a camera saw: the density of each square of side 2^shift in the box, and if they are cells, their states."""

    camera: Camera
    box: Box
    shift: int
    squares: NDArray[np.uint8]
    rule: Rule
    states: NDArray[np.uint8] | None  # None if every cell is drawn as in state 1

    @classmethod
    def take(cls, universe: Universe, camera: Camera) -> "Shot":
        shift = (math.ceil(1 / camera.scale) - 1).bit_length()  # a square covers a pixel, so that none is missed
        (left, width), (top, height) = (
            (edge // 2**shift - 1 << shift, int(pixels / camera.scale) + (4 << shift) >> shift << shift)
            for edge, pixels in camera.axes()
        )
        box = Box(left, top, width, height)
        states = universe.states(box) if universe.rule.states > 2 and not shift else None
        return cls(camera, box, shift, universe.picture(box, shift), universe.rule, states)

    def seen_by(self, camera: Camera, squares: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """The value of its square at each pixel of a camera, which may have moved on since."""
        square = 2**self.shift
        columns, rows = (
            np.floor(float((edge - corner) / square) + (np.arange(pixels) + 0.5) / float(camera.scale * square))
            for (edge, pixels), corner in zip(camera.axes(), self.box[:2], strict=True)
        )
        framed = np.pad(squares, 1)
        seen = framed.take(rows.astype(int) + 1, 0, mode="clip").take(columns.astype(int) + 1, 1, mode="clip")
        return np.asarray(seen)


@lru_cache(maxsize=8)
def tiles(scale: Fraction, *axes: tuple[Fraction, int]) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """For each pixel, its shade if its cell is alive (a rounded square), and its colour if not (the grid)."""
    size = float(scale)
    across, down = ((float(edge) * size + np.arange(pixels, dtype=np.float32) + 0.5) % size for edge, pixels in axes)
    ground = ((across < 1) | (down < 1)[:, None]) * np.uint8(LINE_INDEX if size >= LINES_FROM else 0)
    centre, half = (size + 1) / 2, (size - 1) / 2 - size // 14  # the first pixel of a cell is the grid's
    radius = size * 0.2 if size >= 8 else 0.5
    x, y = (np.maximum(abs(offsets - centre) - half + radius, 0) for offsets in (across, down))
    cover = np.clip(radius + 0.5 - np.hypot(x, y[:, None]), 0, 1)
    return np.rint(cover * SHADES).astype(np.uint8), ground


def paint(shot: Shot, before: Shot | None = None) -> Image.Image:
    """Under a rule of two states, cells that were alive only `before` leave a trail, to show how things move."""
    camera, density = shot.camera, shot.seen_by(shot.camera, shot.squares)
    palette, indices = palette_for(shot.rule)
    colours = CELL_INDEX if shot.states is None else indices[shot.seen_by(camera, shot.states)]
    if camera.scale >= GAPS_FROM:
        shades, pixels = tiles(camera.scale, *((edge % 1, count) for edge, count in camera.axes()))
        if before and shot.states is None:
            pixels = np.where((before.seen_by(camera, before.squares) > 0) & (shades > 0), TRAIL_INDEX + shades, pixels)
    else:  # a lone glider must show beside a solid block
        shades = np.rint(3.5 + (SHADES - 3.5) * np.sqrt(np.arange(256) / 255)).astype(np.uint8)[density]
        pixels = np.zeros_like(density)
    image = Image.fromarray(np.where((density > 0) & (shades > 0), colours + shades, pixels).astype(np.uint8))
    image.putpalette(palette)
    return image
