"""What the journal records. Entries are stored as they are: a change here needs a new `VERSION` and a migration."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from engine import Universe
from engine.geometry import Cells
from rooms.commands import Rate

VERSION = 1
DEFAULT_SPEED = 30.0


class Moment(NamedTuple):
    """A point in history. A generation alone names none, since clearing, rewinding and paused edits reuse them."""

    seq: int
    generation: int


class Patch(Struct, frozen=True):
    """The cells that an edit touched, with their old and new values, a byte each."""

    xy: bytes
    old: bytes
    new: bytes

    @classmethod
    def of(cls, cells: Cells, before: NDArray[np.bool_], after: NDArray[np.bool_]) -> "Patch":
        return cls(cells.astype("<i8").tobytes(), before.tobytes(), after.tobytes())

    @classmethod
    def draw(cls, board: Universe, cells: Cells, alive: bool | NDArray[np.bool_]) -> "Patch":
        """Set the cells on the board, and record that."""
        before = board.get_cells(cells)
        board.set_cells(cells, alive)
        return cls.of(cells, before, board.get_cells(cells))

    @property
    def cells(self) -> Cells:
        return np.frombuffer(self.xy, "<i8").reshape(-1, 2).copy()

    @property
    def before(self) -> NDArray[np.bool_]:
        return np.frombuffer(self.old, bool).copy()

    @property
    def after(self) -> NDArray[np.bool_]:
        return np.frombuffer(self.new, bool).copy()


class Entry(Struct, kw_only=True, frozen=True, omit_defaults=True):
    seq: int
    action: str  # a command's type, or "create", "checkpoint", "takeover" or "refusal"
    left: int  # the generation that the previous entry's board had run to
    generation: int  # the generation once this entry has applied
    running: bool = False
    speed: Rate = DEFAULT_SPEED
    author: int | None = None
    gesture: str | None = None
    patch: Patch | None = None
    board: bytes | None = None  # the whole board, once this entry has applied
    jump: Moment | None = None  # where the line of history continues from, if not from the previous entry
    reverts: int | None = None  # undo and redo: the first seq of the gesture
    erases: int | None = None  # take_back: the person

    @property
    def before(self) -> Moment:
        return Moment(self.seq - 1, self.left)

    @property
    def origin(self) -> Moment:
        return self.jump or self.before

    @property
    def replaces_board(self) -> bool:
        return self.board is not None and self.action != "checkpoint"

    @property
    def changes_board(self) -> bool:
        return self.patch is not None or self.replaces_board

    @property
    def is_edit(self) -> bool:
        """Whether it made a new board, as opposed to returning to an old one."""
        return self.changes_board and self.jump is None

    @property
    def starts_afresh(self) -> bool:
        """Whether its board cannot be had by replaying the patches before it."""
        return self.replaces_board and self.jump is None and self.erases is None

    @property
    def size(self) -> int:
        return len(self.board or b"") + (len(self.patch.xy) + 2 * len(self.patch.old) if self.patch else 0)
