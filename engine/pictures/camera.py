"""Which cells lie at which pixels."""

import math
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine import Box, Rule
from engine.geometry import Cells

FEWEST_ROWS = 9  # a block should not fill the picture
MARGIN = Fraction(5, 4)
GAPS_FROM, LINES_FROM = 4, 6  # pixels to a cell
ROW_HEIGHT = Fraction(math.sqrt(3) / 2)  # of hexagons, in their widths

Numbers = NDArray[np.float64]


class Camera(NamedTuple):
    """The centre is in cells. Fractions keep it exact at any distance, and so a loop closes to the pixel.

    Each row of hexagons lies half a cell left of the one above, so that a cell touches all but its NE and SW.
    """

    x: Fraction
    y: Fraction
    scale: Fraction  # pixels to a cell
    width: int
    height: int
    is_hexagonal: bool = False

    @classmethod
    def for_rule(cls, rule: Rule, width: int) -> "Camera":
        """One of 4:3 that is not yet aimed."""
        return cls(Fraction(0), Fraction(0), Fraction(1), width, width * 3 // 4, rule.neighbourhood == "hexagonal")

    def framing(self, box: Box, *, margin: Fraction = MARGIN, whole: bool = True) -> "Camera":
        """With `whole`, a cell or a pixel is a whole number of the other, which looks crisp."""
        across, down = self.drawn_size(Fraction(box.width), Fraction(box.height))
        scale = min(self.width / (across * margin + 2), self.height / max(down * margin + 2, Fraction(FEWEST_ROWS)))
        if whole:
            scale = Fraction(int(scale)) if scale >= 1 else scale
        return self._replace(x=box.x + Fraction(box.width, 2), y=box.y + Fraction(box.height, 2), scale=scale)

    def outline(self, box: Box, cells: Cells | None = None) -> Box:
        """The upright rectangle round a box as it is drawn. That of hexagons counts x in halves of a cell.

        It fits closer if it is given the cells, from the box's corner.
        """
        if not self.is_hexagonal:
            return box
        least, most = 1 - box.height, 2 * (box.width - 1)
        if cells is not None:
            places = cells @ (2, -1)
            least, most = int(places.min()), int(places.max())
        return box._replace(x=2 * box.x - box.y + least, width=most - least + 2)

    def with_margin(self, outline: Box, cells: int) -> Box:
        across = 2 * cells if self.is_hexagonal else cells
        return Box(outline.x - across, outline.y - cells, outline.width + 2 * across, outline.height + 2 * cells)

    def cropped(self, outline: Box, most_scale: int | None = None) -> "Camera":
        """The largest picture, within this one's size, of just that outline and the lines that close its grid."""
        across, down = Fraction(outline.width), Fraction(outline.height)
        if self.is_hexagonal:
            across, down = across / 2, (down + Fraction(1, 3)) * ROW_HEIGHT
        line = line_width(min(self.width / across, self.height / down))
        scale = min((self.width - line) / across, (self.height - line) / down, Fraction(most_scale or self.width))
        scale = Fraction(int(scale)) if scale >= 1 else scale
        width, height = (math.ceil(side * scale) + line_width(scale) for side in (across, down))
        if self.is_hexagonal:
            y = outline.y + Fraction(outline.height, 2)
            x = (outline.x - Fraction(1, 2) + across + y) / 2
        else:
            x, y = outline.x + width // 2 / scale, outline.y + height // 2 / scale
        return self._replace(x=x, y=y, scale=scale, width=width, height=height)

    def drawn_size(self, columns: Fraction, rows: Fraction) -> tuple[Fraction, Fraction]:
        """In widths of a cell."""
        return (columns + rows / 2, rows * ROW_HEIGHT) if self.is_hexagonal else (columns, rows)

    def shows(self, box: Box) -> bool:
        """Whether the box is in the picture, and clear of its edges."""
        reach = max(self.x - box.x, box.right - self.x), max(self.y - box.y, box.bottom - self.y)
        across, down = self.drawn_size(*reach)
        return max(across / self.width, down / self.height) * self.scale <= Fraction(9, 20)

    def axes(self) -> list[tuple[Fraction, int]]:
        """For x and y: the cell coordinate of the picture's edge, on a whole pixel, and the pixels from there on."""
        sides = ((self.x, self.width), (self.y, self.height))
        return [(math.floor(centre * self.scale - pixels // 2) / self.scale, pixels) for centre, pixels in sides]

    def view(self, shift: int) -> Box:
        """Whole squares of side 2^shift that cover the picture."""
        rows = self.height / self.scale / (ROW_HEIGHT if self.is_hexagonal else 1)
        columns = self.width / self.scale + (rows / 2 if self.is_hexagonal else 0)
        (left, width), (top, height) = (
            ((centre - span / 2) // 2**shift - 2 << shift, int(span) + (6 << shift) >> shift << shift)
            for centre, span in ((self.x, columns), (self.y, rows))
        )
        return Box(left, top, width, height)

    def squares_at_pixels(self, box: Box, shift: int) -> tuple[Numbers, Numbers]:
        """The column and the row, among the box's squares of side 2^shift, that each pixel lies in."""
        square, size = 2**shift, float(self.scale * 2**shift)
        if not self.is_hexagonal:
            columns, rows = (
                np.floor(float((edge - corner) / square) + (np.arange(pixels) + 0.5) / size)
                for (edge, pixels), corner in zip(self.axes(), box[:2], strict=True)
            )
            return columns, rows[:, None]
        (left, x), (top, y) = divmod((self.x - box.x) / square, 1), divmod((self.y - box.y) / square, 1)
        columns, rows, _ = hexagons(x, y, size, self.width, self.height)
        return columns + left, rows + top


def line_width(scale: Fraction) -> int:
    """In pixels. Lines grow with the cells, so that they still show when a large picture is printed small."""
    return 1 + scale // 32 if scale >= GAPS_FROM else 0


@lru_cache(maxsize=2)
def hexagons(x: Fraction, y: Fraction, size: float, width: int, height: int) -> tuple[Numbers, Numbers, Numbers]:
    """For each pixel of a picture whose centre is at x, y: its hexagon's column and row, and its pixels to the edge."""
    down = (np.arange(height)[:, None] + 0.5 - height / 2) / size / float(ROW_HEIGHT)
    xs, ys = float(x) + (np.arange(width) + 0.5 - width / 2) / size + down / 2, float(y) + down
    nearest = []
    for row in (np.floor(ys - 0.5), np.floor(ys + 0.5)):
        below = ys - row - 0.5
        column, right = np.divmod(xs - below / 2, 1)
        right = abs(right - 0.5)
        nearest.append((column, row, 0.5 - np.maximum(right, right / 2 + abs(below) * 3 / 4)))
    is_upper = nearest[0][2] >= nearest[1][2]
    columns, rows, depth = (np.where(is_upper, upper, lower) for upper, lower in zip(*nearest, strict=True))
    return columns, rows, depth * size
