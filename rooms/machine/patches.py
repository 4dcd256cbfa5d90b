"""A patch is what an edit does to a board: the cells that it touches, with their old and new states.

A small one lists them. A large one holds two boards, which keep a region compressed or as a tree. They behave alike.
Both are stored in the journal as they are, so a change here needs a new `entries.VERSION`.
"""

from collections.abc import Iterable
from enum import Enum, auto
from typing import TypeVar

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

from engine import Universe, universe_from_bytes
from engine.geometry import Cells, as_cells
from engine.limits import MAX_COORDINATE
from engine.planes import States
from engine.universe import Blend
from rooms import limits

Board = TypeVar("Board", bound=Universe)


class CellPatch(Struct, frozen=True):
    xy: bytes
    old: bytes
    new: bytes

    @classmethod
    def setting(cls, board: Universe, cells: Cells, states: ArrayLike) -> "CellPatch":
        """The patch that would give these cells of the board those states."""
        after = np.full(len(cells), board.rule.checked(states))
        return cls(cells.astype("<i8").tobytes(), board.get_states(cells).tobytes(), after.tobytes())

    @property
    def cells(self) -> Cells:
        return np.frombuffer(self.xy, "<i8").reshape(-1, 2)

    @property
    def before(self) -> States:
        return np.frombuffer(self.old, np.uint8)

    @property
    def after(self) -> States:
        return np.frombuffer(self.new, np.uint8)

    @property
    def size(self) -> int:
        return len(self.xy) + len(self.old) + len(self.new)

    def apply(self, board: Universe) -> None:
        board.set_states(self.cells, self.after)

    def revert(self, board: Universe) -> None:
        board.set_states(self.cells, self.before)

    def moved_to(self, board: Universe) -> "Patch":
        """The same edit, of another board."""
        return self.setting(board, self.cells, self.after)


class LayerPatch(Struct, frozen=True):
    """The touched cells that were not empty before, and those that are not empty after, each as a stored board."""

    old: bytes
    new: bytes

    @property
    def size(self) -> int:
        return len(self.old) + len(self.new)

    def layers(self) -> tuple[Universe, Universe]:
        return universe_from_bytes(self.old), universe_from_bytes(self.new)

    def apply(self, board: Universe) -> None:
        _exchange(board, *self.layers())

    def revert(self, board: Universe) -> None:
        _exchange(board, *self.layers()[::-1])

    def moved_to(self, board: Universe) -> "Patch":
        return patch_between(under(board, mask_of(board, [self])), self.layers()[1])


Patch = CellPatch | LayerPatch


def _exchange(board: Universe, old: Universe, new: Universe) -> None:
    board.blend(old, Blend.OUTSIDE)
    board.blend(new, Blend.UNDER)


def patch_between(old: Universe, new: Universe) -> Patch:
    """The patch that takes away the cells of `old` and adds those of `new`. `old` has all that `new` would cover."""
    if old.population + new.population <= limits.MAX_PATCH_CELLS:
        patterns = old.extract(), new.extract()
        if all(abs(number) <= MAX_COORDINATE for pattern in patterns for number in pattern.box):
            cells = np.concatenate([pattern.cells() + as_cells((pattern.x, pattern.y)) for pattern in patterns])
            return CellPatch.setting(old, cells, new.get_states(cells))
    return LayerPatch(old.to_bytes(), new.to_bytes())


def blended(board: Board, other: Board, keep: Blend) -> Board:
    """A copy of the board, blended with the other."""
    result = board.copy()
    result.blend(other, keep)
    return result


def under(board: Board, mask: Board) -> Board:
    """A copy of the board's cells that lie under those of the mask."""
    bounds = mask.bounds()
    part = board.copy(bounds) if bounds else board.blank()
    part.blend(mask, Blend.INSIDE)
    return part


class Touch(Enum):
    ANY = auto()
    FILLED = auto()  # from empty to any other state
    EMPTIED = auto()


def mask_of(board: Universe, patches: Iterable[Patch], touch: Touch = Touch.ANY) -> Universe:
    """A board like this one, which is empty except where one of the patches touches it in that way."""
    mask, lists = board.blank(), []
    for patch in patches:
        if isinstance(patch, CellPatch):
            lists.append(patch)
            continue
        first, second = patch.layers()[:: -1 if touch is Touch.FILLED else 1]
        first.blend(second, Blend.UNDER if touch is Touch.ANY else Blend.OUTSIDE)
        mask.blend(first, Blend.UNDER)
    joined = CellPatch(*(b"".join(getattr(patch, field) for patch in lists) for field in CellPatch.__struct_fields__))
    was, is_now = joined.before > 0, joined.after > 0
    chosen = {Touch.ANY: np.ones_like(was), Touch.FILLED: is_now & ~was, Touch.EMPTIED: was & ~is_now}[touch]
    mask.set_states(joined.cells[chosen], 1)
    return mask
