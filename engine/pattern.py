"""A pattern is a value: cells in their states, and what its file said about them."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.bodies import MOST_LISTED, Body, CellList
from engine.geometry import Box, Cells, as_cells
from engine.limits import check_coordinates
from engine.planes import States
from engine.rule import LIFE, Rule
from engine.space import Space

_REACH = 16  # cells this far apart can be parts of one object, as in a gun
_NARROWEST_CUT = 4  # cells this far apart do not feel each other


@dataclass(frozen=True)
class Pattern:
    """`body` holds the cells with the corner of their bounding box at 0,0; `x` and `y` say where that corner lies."""

    body: Body
    rule: Rule = LIFE
    x: int = 0
    y: int = 0
    generation: int = 0
    name: str = ""
    author: str = ""
    comments: tuple[str, ...] = ()
    grid: Space | None = None  # what its file names after the rule; the board is then at `grid.box`
    notices: tuple[str, ...] = ()  # what the reader dropped or assumed, to be shown to the person

    @classmethod
    def from_cells(
        cls, cells: ArrayLike, rule: Rule | str = LIFE, *, states: ArrayLike | None = None, **metadata: Any
    ) -> "Pattern":
        """The pattern of these absolute cells, given in any order. Without `states`, all are in state 1."""
        cells, rule = as_cells(cells), Rule.parse(rule)
        if states is not None:
            states = np.broadcast_to(rule.checked(states), len(cells))
            cells, states = cells[states > 0], states[states > 0]
        box = Box.around(cells)
        check_coordinates(box.x, box.y, box.right - 1, box.bottom - 1)
        return cls(CellList(cells, states), rule, **{"x": box.x, "y": box.y, **metadata})

    @property
    def width(self) -> int:
        return self.body.width

    @property
    def height(self) -> int:
        return self.body.height

    @property
    def box(self) -> Box:
        return Box(self.x, self.y, self.width, self.height)

    @property
    def population(self) -> int:
        return self.body.population

    def cells(self) -> Cells:
        """Those not in state 0, measured from the corner of their bounding box, in order of y and then x."""
        return self.body.cells()

    def states(self) -> States:
        """The state of each of `cells()`."""
        return self.body.states()

    def oriented(self, orientation: int) -> "Pattern":
        """The pattern turned or mirrored (see engine.geometry), with its corner where it was."""
        return replace(self, body=self.body.oriented(orientation))

    def joined(self) -> "Pattern":
        """On a torus, the same cells moved round it until no seam runs through them, where that can be done."""
        if not (self.grid and self.grid.wraps and 0 < self.population <= MOST_LISTED):
            return self
        board = self.grid.box
        if max(self.width - board.width, self.height - board.height) > 0:
            return self
        xs, ys = (self.cells() + np.array(((self.x - board.x) % board.width, (self.y - board.y) % board.height))).T
        cells = np.column_stack((_off_the_seam(xs, board.width), _off_the_seam(ys, board.height)))
        box = Box.around(cells)
        return replace(self, body=CellList(cells, self.states()), x=box.x + board.x, y=box.y + board.y)


def _off_the_seam(places: NDArray[np.int64], side: int) -> NDArray[np.int64]:
    """Places on a circle. If an object may lie across 0, they are turned so that 0 is in their widest gap."""
    places = places % side
    used = np.unique(places)
    gaps = np.diff(used, prepend=used[-1] - side)
    if gaps[0] > _REACH or gaps.max() < max(gaps[0] + 1, _NARROWEST_CUT):
        return places
    return (places + int(gaps.max() // 2 - used[gaps.argmax()])) % side
