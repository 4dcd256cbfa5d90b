"""A command is planned, and then applied. Planning only reads the room, and does all that may refuse or take long."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from engine import Universe
from rooms.commands import Rate
from rooms.machine.entries import Entry, Moment
from rooms.machine.gestures import Losses
from rooms.machine.patches import Patch

if TYPE_CHECKING:
    from rooms.machine.referee import Referee


@dataclass(kw_only=True)
class Plan:
    """What is None stays as it is."""

    patch: Patch | None = None
    board: Universe | None = None  # to replace the present one
    carried: list[Entry] = field(default_factory=list)  # later edits, to be made again on that board
    generation: int | None = None  # to run to, after the patch
    running: bool | None = None
    speed: Rate | None = None
    referee: "Referee | None" = None
    enrols: int | None = None  # someone who is to have a colour
    owners: list[int] | None = None  # of all the colours, if one changes hands

    # For the journal's entry
    jump: Moment | None = None
    reverts: int | None = None
    erases: int | None = None

    # For people
    notices: list[str] = field(default_factory=list)
    loses: Losses | None = None
    facts: dict[str, Any] = field(default_factory=dict)  # that join the ack

    @property
    def links(self) -> dict[str, Any]:
        return {"jump": self.jump, "reverts": self.reverts, "erases": self.erases}
