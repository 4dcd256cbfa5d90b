"""From cells to pixels."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from engine import Box, Rule, Universe
from engine.pictures.camera import GAPS_FROM, LINES_FROM, Camera, hexagons, line_width
from engine.pictures.layout import Sheet
from engine.pictures.options import Options
from engine.pictures.palette import LINE_INDEX, SHADES, TRAIL_INDEX, Palette, palette_for

MOST_COLOURED = 2**25  # cells in view, enough for the largest room; from farther away, all have the colour of state 1
# A lone glider must show beside a solid block.
SHADE_OF_DENSITY = np.rint(3.5 + (SHADES - 3.5) * np.sqrt(np.arange(256) / 255)).astype(np.uint8)

Tiles = tuple[NDArray[np.uint8], NDArray[np.bool_]]
"""For each pixel, its shade if its cell is alive, and whether it lies on a line of the grid."""


class Style(NamedTuple):
    palette: Palette
    grid_lines: bool
    is_plain: bool  # cells reach to the lines, as on squared paper, rather than being rounded as on a card

    @classmethod
    def of(cls, rule: Rule, options: Options) -> "Style":
        is_plain = options.theme == "light" or options.is_cropped or options.kind == "svg"
        return cls(palette_for(rule, options.theme, is_plain), options.grid_lines, is_plain)

    def line_index(self, camera: Camera) -> int:
        """The colour of the lines, which is the ground's where there are none."""
        return LINE_INDEX if self.grid_lines and camera.scale >= LINES_FROM else 0


@dataclass(frozen=True)
class Shot:
    """What a camera saw: the density of each square of side 2^shift in the box, and its lowest state but 0."""

    camera: Camera
    box: Box
    shift: int
    squares: NDArray[np.uint8]
    states: NDArray[np.uint8] | None  # None if every cell is drawn as in state 1

    @classmethod
    def take(cls, universe: Universe, camera: Camera, shift: int | None = None) -> "Shot":
        if shift is None:  # a square covers a pixel, so that none is missed
            shift = (math.ceil(1 / camera.scale) - 1).bit_length()
        box, states = camera.view(shift), None
        if universe.rule.states > 2 and box.area <= MOST_COLOURED:
            ranks = universe.states(box) - np.uint8(1)  # which puts 0 last
            for _ in range(shift):
                ranks = np.minimum(ranks[::2], ranks[1::2])
                ranks = np.minimum(ranks[:, ::2], ranks[:, 1::2])
            states = ranks + np.uint8(1)
        return cls(camera, box, shift, universe.picture(box, shift), states)

    def seen_by(self, camera: Camera, squares: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """The value of its square at each pixel of a camera, which may have moved on since."""
        framed = np.pad(squares, 1)
        columns, rows = (
            np.clip(places + 1, 0, side - 1).astype(int)
            for places, side in zip(camera.squares_at_pixels(self.box, self.shift), framed.shape[::-1], strict=True)
        )
        return np.asarray(framed.take(rows * framed.shape[1] + columns))


@lru_cache(maxsize=8)
def square_tiles(scale: Fraction, is_plain: bool, *axes: tuple[Fraction, int]) -> Tiles:
    size = float(scale)
    across, down = ((float(edge) * size + np.arange(pixels, dtype=np.float32) + 0.5) % size for edge, pixels in axes)
    line = line_width(scale) if is_plain else 1
    lines = (across < line) | (down < line)[:, None]  # the first pixels of a cell are the grid's
    if is_plain:
        return ~lines * np.uint8(SHADES), lines
    centre, half = (size + 1) / 2, (size - 1) / 2 - size // 14
    radius = size * 0.2 if size >= 8 else 0.5
    x, y = (np.maximum(abs(offsets - centre) - half + radius, 0) for offsets in (across, down))
    cover = np.clip(radius + 0.5 - np.hypot(x, y[:, None]), 0, 1)
    return np.rint(cover * SHADES).astype(np.uint8), lines


def tiles(camera: Camera, is_plain: bool) -> Tiles:
    """Those of squares or of hexagons."""
    if not camera.is_hexagonal:
        return square_tiles(camera.scale, is_plain, *((edge % 1, count) for edge, count in camera.axes()))
    size = float(camera.scale)
    _, _, depth = hexagons(camera.x % 1, camera.y % 1, size, camera.width, camera.height)
    half_line = line_width(camera.scale) / 2 if is_plain else 0.5
    gap = half_line if is_plain else size / 16
    return np.rint(np.clip(depth + 0.25 - gap, 0, 1) * SHADES).astype(np.uint8), depth < half_line + 0.1


def paint(shot: Shot, style: Style, before: Shot | None = None, *, has_border: bool = False) -> Image.Image:
    """Under a rule of two states, cells that were alive only `before` leave a trail, to show how things move."""
    camera, density = shot.camera, shot.seen_by(shot.camera, shot.squares)
    if camera.scale >= GAPS_FROM:
        shades, lines = tiles(camera, style.is_plain)
        pixels = lines * np.uint8(style.line_index(camera))
        if before and shot.states is None:
            pixels = np.where((before.seen_by(camera, before.squares) > 0) & (shades > 0), TRAIL_INDEX + shades, pixels)
    else:
        shades, pixels = SHADE_OF_DENSITY[density], np.zeros_like(density)
    if has_border:
        pixels[[0, -1]] = pixels[:, [0, -1]] = LINE_INDEX
    cells = style.palette.indices[1 if shot.states is None else shot.seen_by(camera, shot.states), shades]
    image = Image.fromarray(np.where((density > 0) & (shades > 0), cells, pixels).astype(np.uint8))
    image.putpalette(style.palette.colours)
    return image


def paint_sheet(sheet: Sheet, pictures: Iterable[Image.Image], style: Style) -> Image.Image:
    image = Image.new("RGB", (sheet.width, sheet.height), style.palette.hex(0))
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(sheet.text_size)
    for panel, picture in zip(sheet.panels, pictures, strict=True):
        image.paste(picture, (panel.x, panel.y))
        pen.text(sheet.caption_place(panel), panel.caption, style.palette.text, font, anchor="ms")
    return image
