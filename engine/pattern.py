"""A pattern is a value: cells in their states, and what its file said about them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.bodies import MOST_LISTED, Body, CellList, body_of
from engine.errors import LifeError, PatternTooLarge
from engine.geometry import MIRROR_LEFT_RIGHT, MIRROR_TOP_BOTTOM, SWAP_AXES, Box, Cells, Pairs, as_box, as_cells
from engine.limits import MAX_ARRAY_BYTES, check_coordinates
from engine.planes import States
from engine.rule import LIFE, Rule
from engine.space import Space

_REACH = 16  # cells this far apart can be parts of one object, as in a gun
_NARROWEST_CUT = 4  # cells this far apart do not feel each other
_QUARTER_TURNS = (
    0,
    SWAP_AXES | MIRROR_LEFT_RIGHT,
    MIRROR_LEFT_RIGHT | MIRROR_TOP_BOTTOM,
    SWAP_AXES | MIRROR_TOP_BOTTOM,
)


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
        cls, cells: Pairs, rule: Rule | str = LIFE, *, states: ArrayLike | None = None, **metadata: Any
    ) -> "Pattern":
        """The pattern of these absolute cells, given in any order. Without `states`, all are in state 1."""
        cells, rule = as_cells(cells), Rule.parse(rule)
        if states is not None:
            states = np.broadcast_to(rule.checked(states), len(cells))
            cells, states = cells[states > 0], states[states > 0]
        box = Box.around(cells)
        check_coordinates(box.x, box.y, box.right - 1, box.bottom - 1)
        return cls(CellList(cells, states), rule, **{"x": box.x, "y": box.y, **metadata})

    @classmethod
    def from_numpy(cls, array: ArrayLike, rule: Rule | str = LIFE, **metadata: Any) -> "Pattern":
        """The pattern of these rows of states or booleans. The array's corner is at 0,0."""
        rows, rule = np.asarray(array), Rule.parse(rule)
        if rows.ndim != 2:
            raise LifeError(f"A pattern needs an array of rows and columns, not one of shape {rows.shape}.")
        if rows.dtype.kind not in "biuf" or (rows.dtype.kind == "f" and (rows % 1 != 0).any()):
            raise LifeError("A pattern's states are whole numbers. Compare the array with a threshold, as in a > 0.5.")
        body, box = body_of(rule.checked(rows))
        return cls(body, rule, **{"x": box.x, "y": box.y, **metadata})

    def to_numpy(self, box: Iterable[int] | None = None) -> States:
        """Rows of states: those of the bounding box, or of another x, y, width and height, such as a whole board."""
        wanted = self.box if box is None else as_box(box)
        if min(wanted.width, wanted.height) < 0:
            raise LifeError("A box cannot have a negative width or height.")
        if wanted.area > MAX_ARRAY_BYTES:
            size = f"{wanted.width:,} by {wanted.height:,} cells would take {wanted.area / 2**30:,.1f} GiB"
            raise PatternTooLarge(f"An array of {size}, and the limit is {MAX_ARRAY_BYTES >> 30} GiB. Give a box.")
        rows = np.zeros((wanted.height, wanted.width), np.uint8)
        if shared := wanted.intersection(self.box):
            rows[shared.moved(-wanted.x, -wanted.y).slices] = self.body.array(shared.moved(-self.x, -self.y))
        return rows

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

    def turned(self, quarters: int = 1) -> "Pattern":
        """Clockwise, with its corner where it was."""
        return self.oriented(_QUARTER_TURNS[quarters % 4])

    def mirrored(self, *, top_to_bottom: bool = False) -> "Pattern":
        """Left to right, unless it is asked otherwise, with its corner where it was."""
        return self.oriented(MIRROR_TOP_BOTTOM if top_to_bottom else MIRROR_LEFT_RIGHT)

    def shifted(self, dx: int, dy: int) -> "Pattern":
        return replace(self, x=self.x + int(dx), y=self.y + int(dy))

    def same_cells(self, other: "Pattern", *, anywhere: bool = False) -> bool:
        """Unlike ==, this pays no heed to names, rules or generations and, with `anywhere`, to places."""
        return self.body == other.body and (anywhere or not self.population or self.box == other.box)

    def __or__(self, other: "Pattern") -> "Pattern":
        """The cells of both. Where they meet, the other's state counts."""
        return self._combined(other, lambda own, others: np.where(others, others, own))

    def __and__(self, other: "Pattern") -> "Pattern":
        return self._combined(other, lambda own, others: own * (others > 0))

    def __sub__(self, other: "Pattern") -> "Pattern":
        return self._combined(other, lambda own, others: own * (others == 0))

    def __xor__(self, other: "Pattern") -> "Pattern":
        return self._combined(other, lambda own, others: own * (others == 0) + others * (own == 0))

    def _combined(self, other: "Pattern", choose: Callable[[States, States], NDArray[Any]]) -> "Pattern":
        """A new pattern under this one's rule, with a state chosen for each cell of either."""
        check_pattern(other)
        placed = [pattern.cells() + as_cells((pattern.x, pattern.y)) for pattern in (self, other)]
        cells, places = np.unique(np.concatenate(placed), axis=0, return_inverse=True)
        own, others = np.zeros((2, len(cells)), np.uint8)
        own[places.ravel()[: self.population]] = self.states()
        others[places.ravel()[self.population :]] = other.states()
        return self.from_cells(cells, self.rule, states=choose(own, others), grid=self.grid)

    def _repr_png_(self) -> bytes:
        from engine import notebook  # it builds on patterns, and loads Pillow

        return notebook.picture(self)

    def _repr_html_(self) -> str:
        from engine import notebook

        return notebook.as_html(self)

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


def check_pattern(given: object) -> None:
    """A script may well give a pattern's text, its array or its board instead."""
    if not isinstance(given, Pattern):
        raise TypeError(
            f"Give a Pattern, not a {type(given).__name__}. "
            "`read_pattern` makes one of a file, `Pattern.from_numpy` of an array, and `extract` of a board."
        )


def _off_the_seam(places: NDArray[np.int64], side: int) -> NDArray[np.int64]:
    """Places on a circle. If an object may lie across 0, they are turned so that 0 is in their widest gap."""
    places = places % side
    used = np.unique(places)
    gaps = np.diff(used, prepend=used[-1] - side)
    if gaps[0] > _REACH or gaps.max() < max(gaps[0] + 1, _NARROWEST_CUT):
        return places
    return (places + int(gaps.max() // 2 - used[gaps.argmax()])) % side
