"""A pattern is a value: live cells, and what its file said about them."""

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from engine.errors import UnsupportedGrid, quoted
from engine.geometry import Box, Cells, as_cells, orient, sorted_cells
from engine.limits import check_coordinates
from engine.rule import LIFE, Rule

if TYPE_CHECKING:
    from engine.tree import Tree

_SHAPES = {"T": "torus", "P": "bounded", "K": "Klein bottle", "C": "cross-surface", "S": "sphere"}
_SIDE = r"(\d{1,18})(\*?(?:[+-]\d{1,18})?\*?)"
_SUFFIX = re.compile(rf"([TPKCS]){_SIDE}(?:,{_SIDE})?", re.ASCII)


class CellList:
    """Live cells in order of y and then x, with the corner of their bounding box at 0,0."""

    def __init__(self, cells: Cells) -> None:
        box = Box.around(cells)
        self._cells = sorted_cells(cells - np.array((box.x, box.y)) if box.x or box.y else cells.copy())
        self._cells.flags.writeable = False
        self.width, self.height = box.width, box.height
        self.population = len(self._cells)

    def cells(self) -> Cells:
        return self._cells

    def oriented(self, orientation: int) -> "CellList":
        return CellList(orient(self._cells, orientation)) if orientation else self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, CellList) and np.array_equal(self._cells, other._cells)

    def __hash__(self) -> int:
        return hash(self._cells.tobytes())

    def __repr__(self) -> str:
        return f"<{self.population} cells in {self.width}x{self.height}>"


@dataclass(frozen=True)
class GridSpec:
    """The finite grid that a file names after its rule, as in B3/S23:T72,48.

    A pattern with a grid has Golly's coordinates, in which the board is `box`, centred on 0,0.
    """

    width: int
    height: int
    shape: str = "torus"
    seams: tuple[str, str] = ("", "")  # the twist or shift written after each side

    @classmethod
    def parse(cls, suffix: str) -> "GridSpec | None":
        """Read what follows the colon. None stands for a grid that is infinite both ways."""
        match = _SUFFIX.fullmatch("".join(suffix.upper().split()))
        if not match:
            raise UnsupportedGrid(f"The grid {quoted(':' + suffix)} is not known. Write it as :T72,48 or :P72,48.")
        letter, width, across, height, down = match.groups("")
        grid = cls(int(width), int(height or width), _SHAPES[letter], (across, down))
        return grid if grid.width or grid.height else None

    @property
    def box(self) -> Box:
        return Box(-(self.width // 2), -(self.height // 2), self.width, self.height)

    @property
    def topology(self) -> Literal["torus", "bounded"]:
        """The topology of the Grid that runs this; for any other shape, an error that names it."""
        if self.shape not in ("torus", "bounded"):
            shape = self.shape
        elif not (self.width and self.height):
            shape = "tube of infinite length" if self.shape == "torus" else "strip of infinite length"
        elif any(self.seams):
            shape = "shifted torus"
        else:
            return "torus" if self.shape == "torus" else "bounded"
        raise UnsupportedGrid(
            f"This pattern is for a {shape} ({self}). Lifeserver runs a torus, a bounded plane or the infinite plane."
        )

    def __str__(self) -> str:
        letter = next(letter for letter, shape in _SHAPES.items() if shape == self.shape)
        if letter == "S":
            return f":S{self.width}"
        return f":{letter}{self.width}{self.seams[0]},{self.height}{self.seams[1]}"


@dataclass(frozen=True)
class Pattern:
    """`body` holds the cells with the corner of their bounding box at 0,0; `x` and `y` say where that corner lies."""

    body: "CellList | Tree"
    rule: Rule = LIFE
    x: int = 0
    y: int = 0
    generation: int = 0
    name: str = ""
    author: str = ""
    comments: tuple[str, ...] = ()
    grid: GridSpec | None = None
    notices: tuple[str, ...] = ()  # what the reader dropped or assumed, to be shown to the person

    @classmethod
    def from_cells(cls, cells: ArrayLike, rule: Rule | str = LIFE, **metadata: Any) -> "Pattern":
        """The pattern of these absolute cells, given in any order."""
        cells = as_cells(cells)
        box = Box.around(cells)
        check_coordinates(box.x, box.y, box.right - 1, box.bottom - 1)
        return cls(CellList(cells), Rule.parse(rule), **{"x": box.x, "y": box.y, **metadata})

    @property
    def width(self) -> int:
        return self.body.width

    @property
    def height(self) -> int:
        return self.body.height

    @property
    def population(self) -> int:
        return self.body.population

    def cells(self) -> Cells:
        """The live cells, measured from the corner of their bounding box, in order of y and then x."""
        return self.body.cells()

    def oriented(self, orientation: int) -> "Pattern":
        """The pattern turned or mirrored (see engine.geometry), with its corner where it was."""
        return replace(self, body=self.body.oriented(orientation))
