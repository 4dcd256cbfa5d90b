"""Rules that are laid over a room. Every room has one referee, and most have the one that allows everything.

A referee is a value, with its settings and how far play has got. A command that changes anything makes a new one, which
is journalled with that command, so it needs no recovery of its own. A rewind does not take it back.
"""

from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Any, ClassVar

import msgspec

from engine import Universe
from rooms.commands import Command, Order, Power
from rooms.machine.history import History
from rooms.machine.owners import Owners
from rooms.machine.plans import Plan

Task = Coroutine[Any, Any, Order | None]


@dataclass(frozen=True)
class Case:
    """A command, as it comes before a referee."""

    order: Order
    board: Universe
    history: History
    owners: Owners
    time: float  # in seconds since 1970
    plan_for: Callable[[Order], Plan]

    def usual_plan(self, command: Command | None = None) -> Plan:
        """What the command, or another from the same person, would do in a room with no rules."""
        return self.plan_for(msgspec.structs.replace(self.order, command=command or self.order.command))


class Referee(msgspec.Struct, frozen=True, kw_only=True):
    """Subclasses are stored by the names of their fields, so a new field needs a default."""

    kind: ClassVar[str] = ""
    powers: ClassVar[frozenset[Power]] = frozenset(Power)  # nobody has any others in its rooms, not even the owner
    is_personal: ClassVar[bool] = False  # whether its rooms are listed for their owners alone, and not for members

    def plan(self, case: Case) -> Plan:
        """What the command is to do. Raises a LifeError to refuse it."""
        return case.usual_plan()

    def after(self, case: Case, plan: Plan, board: Universe) -> "Referee":
        """The referee once the plan has made this board. A LifeError still refuses, and undoes the plan."""
        return self

    def resumed(self, time: float) -> "Referee":
        """The referee when a host takes the room over, after a sleep or a crash."""
        return self

    def shown(self) -> dict[str, Any]:
        """What every viewer is told, as `play` in the room's state."""
        return {}

    def report(self, board: Universe, history: History) -> dict[str, Any]:
        """What a web process is told when it asks. It runs in the host's turn, so it must be quick."""
        return self.shown()

    def task(self, room_id: int, board: Universe) -> Task | None:
        """What it does unasked, such as waiting for a clock or a job. The room carries out the order that results.

        A host calls this for each new referee, and cancels the last one's task. Only this call may read the board.
        The room stays awake for a task, and starts one again if it fails.
        """
        return None

    def to_bytes(self) -> bytes:
        return msgspec.msgpack.encode((self.kind, self))


KINDS: dict[str, type[Referee]] = {Referee.kind: Referee}


def register(referee: type[Referee]) -> None:
    """An app registers its referees in `AppConfig.ready`."""
    KINDS[referee.kind] = referee


def referee_from_bytes(data: bytes) -> Referee:
    kind, fields = msgspec.msgpack.decode(data, type=tuple[str, msgspec.Raw])
    return msgspec.msgpack.decode(fields, type=KINDS[kind])


def last_referee(history: History) -> Referee:
    stored = next((entry.referee for entry in reversed(history.entries) if entry.referee), None)
    return referee_from_bytes(stored) if stored else Referee()
