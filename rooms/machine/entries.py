"""What the journal records. Entries are stored as they are: a change here needs a new `VERSION` and a reader."""

from typing import NamedTuple

from msgspec import Struct, field

from rooms.commands import Rate
from rooms.machine.patches import CellPatch, LayerPatch, Patch

VERSION = 2  # version 1 had only states 0 and 1, and stored a large edit as a whole board; it reads as it is
DEFAULT_SPEED = 30.0


class Moment(NamedTuple):
    """A point in history. A generation alone names none, since clearing, rewinding and paused edits reuse them."""

    seq: int
    generation: int


class Entry(Struct, kw_only=True, frozen=True, omit_defaults=True):
    seq: int
    action: str  # a command's type, or "create", "checkpoint", "takeover" or "refusal"
    left: int  # the generation that the previous entry's board had run to
    generation: int  # the generation once this entry has applied
    running: bool = False
    speed: Rate = DEFAULT_SPEED
    author: int | None = None
    gesture: str | None = None
    cells: CellPatch | None = field(default=None, name="patch")
    layers: LayerPatch | None = None
    board: bytes | None = None  # the whole board, once this entry has applied
    jump: Moment | None = None  # where the line of history continues from, if not from the previous entry
    reverts: int | None = None  # undo and redo: the first seq of the gesture
    erases: int | None = None  # take_back: the person
    referee: bytes | None = None  # when it changes, and beside every board, since history may be cut there
    owners: list[int] = []  # of colours: see owners.py

    @property
    def patch(self) -> Patch | None:
        return self.cells or self.layers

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
    def hands_colour_over(self) -> bool:
        """From a guest to the account that they logged in to."""
        return self.action == "login" and bool(self.owners)

    @property
    def size(self) -> int:
        return len(self.board or b"") + len(self.referee or b"") + (self.patch.size if self.patch else 0)
