"""One room's board and settings, and the journal's entries that say how they came about."""

import logging
import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from common.errors import Refusal
from engine import LifeError, Universe
from rooms import limits
from rooms.answers import Answer, refused
from rooms.commands import Order, Paint, Tell
from rooms.machine.deadline import Deadline
from rooms.machine.entries import Entry, Moment
from rooms.machine.history import History
from rooms.machine.owners import Owners
from rooms.machine.patches import CellPatch, Patch
from rooms.machine.planning import plan_for
from rooms.machine.plans import Plan
from rooms.machine.referee import Case, Referee, last_referee

logger = logging.getLogger(__name__)

Receipts = dict[tuple[int, str], Answer]
"""The answers given, oldest first, by author and command id."""


class Outcome(NamedTuple):
    """What a command left: its entries, the answer that is stored with the last of them, and news for the others."""

    entries: list[Entry]
    answer: Answer
    event: dict[str, Any] | None = None


def first_entry(stored: bytes, generation: int, referee: Referee | None = None, owners: Iterable[int] = ()) -> Entry:
    kept: dict[str, Any] = {"referee": referee.to_bytes() if referee else None, "owners": list(owners)}
    return Entry(seq=1, action="create", left=generation, generation=generation, board=stored, **kept)


class RoomMachine:
    def __init__(
        self, history: History, receipts: Receipts, rng: np.random.Generator, clock: Callable[[], float] = time.time
    ) -> None:
        self.history, self.receipts, self.rng, self.clock = history, receipts, rng, clock
        self.referee = self._recorded_referee = last_referee(history)
        self.board = self._last_recorded_board()
        self.running, self.speed = history.last.running, history.last.speed
        self.notice: str | None = None
        self.owners = Owners(history.entries)

    @property
    def now(self) -> Moment:
        return Moment(self.history.last.seq, self.board.generation)

    @property
    def version(self) -> str:
        return f"{self.history.last_change}.{self.board.generation}"

    def apply(self, order: Order, epoch: int, frame: int) -> Outcome:
        """Carry out a command, unless it has been already. `epoch` and `frame` name the frame that will show it."""
        if order.key in self.receipts:
            return Outcome([], self.receipts[order.key])
        was_running = self.running
        try:
            plan, entries = self._carry_out(order)
        except LifeError as refusal:
            return self.refuse(order, refusal)
        except Exception:
            logger.exception("A %s command failed", order.command.action)
            detail = "The server could not carry out that command, so nothing has changed."
            return self.refuse(order, Refusal("failed", detail))
        has_paused = was_running and not self.running and plan.board is not None
        answer = {
            "type": "ack",
            "id": order.command.id,
            "generation": self.board.generation,
            "population": self.board.population,
            "version": self.version,
            "seq": entries[0].seq,
            "epoch": epoch,
            "frame": frame,
            "notices": plan.notices + ["Going back has paused the room."] * has_paused,
            **plan.facts,
        }
        is_quiet = isinstance(order.command, Paint | Tell)
        event = None if is_quiet else _event(order, plan, entries[0], has_paused=has_paused)
        return Outcome(entries, self._keep(order, answer), event)

    def refuse(self, order: Order, error: LifeError) -> Outcome:
        # A refusal is journalled too, or a copy of the command that arrives late could still apply.
        return Outcome([self.mark("refusal", order.author)], self._keep(order, refused(error, order.command.id)))

    def mark(self, action: str, author: int | None = None) -> Entry:
        """Append an entry that changes nothing."""
        stored = self.board.to_bytes() if action == "checkpoint" else None
        return self._append(action=action, left=self.board.generation, author=author, board=stored)

    def take_over(self) -> Entry:
        self.referee = self.referee.resumed(self.clock())
        return self.mark("takeover")

    def advance(self, generations: int, seconds: float) -> int:
        """Let time pass. A room that cannot go on pauses and says why."""
        try:
            done = self.board.advance(min(generations, limits.MAX_GENERATION - self.board.generation), seconds=seconds)
        except LifeError as error:
            self.pause(error.detail)
            return 0
        except Exception:  # left running, the room would fail again under every host
            logger.exception("A room could not advance")
            self.board = self._last_recorded_board()
            self.pause("The server could not work out the next generation.")
            return 0
        if self.board.generation >= limits.MAX_GENERATION:
            self.pause("This is the last generation that a room can count to.")
        return done

    def pause(self, reason: str) -> None:
        self.running, self.notice = False, f"Paused. {reason}"

    def drop_cache(self) -> None:
        self.board = self.board.copy()

    def _last_recorded_board(self) -> Universe:
        return self.history.board_at(Moment(self.history.last.seq, self.history.last.generation), Deadline())

    def _carry_out(self, order: Order) -> tuple[Plan, list[Entry]]:
        """Whatever this raises, the room is as it was."""
        if order.command.if_version not in (None, self.version):
            raise Refusal("board_changed", "The board has changed since that version.", version=self.version)
        deadline, left = Deadline(limits.COMMAND_SECONDS - order.seconds_spent), self.board.generation
        carried = []
        with self.board.transaction():
            usual = partial(
                plan_for, board=self.board, history=self.history, owners=self.owners, rng=self.rng, deadline=deadline
            )
            plan = self.referee.plan(case := Case(order, self.board, self.history, self.owners, self.clock(), usual))
            board, stored = plan.board or self.board, plan.board and plan.board.to_bytes()
            if plan.patch:
                deadline.check()
                plan.patch.apply(board)
            if plan.generation:
                deadline.run(board, plan.generation)
            for entry in plan.carried:
                assert entry.patch
                deadline.check()
                carried.append((entry, patch := entry.patch.moved_to(board)))
                patch.apply(board)
            referee = (plan.referee or self.referee).after(case, plan, board)

        # Nothing below can fail.
        self.board, self.referee = board, referee
        if plan.board or plan.running is not None or plan.speed:
            self.running = self.running if plan.running is None else plan.running
            self.speed, self.notice = plan.speed or self.speed, None
        by: dict[str, Any] = {"author": order.author, "gesture": order.command.gesture}
        self.owners.people = plan.owners or self.owners.people
        by["owners"] = plan.owners or self.owners.enrol(plan.enrols)
        action = order.command.action
        if plan.patch and plan.generation:  # an entry's patch belongs to its generation, so the running needs another
            entries = [self._append(plan.patch, action=action, left=left, generation=left, **by)]
            entries.append(self._append(action="step", left=plan.generation, **by))
        else:
            left = plan.generation or left
            entries = [self._append(plan.patch, action=action, left=left, board=stored, **by, **plan.links)]
        for entry, patch in carried:
            by = {"author": entry.author, "gesture": entry.gesture}
            entries.append(self._append(patch, action="paint", left=board.generation, **by))
        return plan, entries

    def _append(self, patch: Patch | None = None, **fields: Any) -> Entry:
        fields["cells" if isinstance(patch, CellPatch) else "layers"] = patch
        if self.referee != self._recorded_referee or (self.referee.kind and fields.get("board")):
            fields["referee"], self._recorded_referee = self.referee.to_bytes(), self.referee
        if fields.get("board"):
            fields["owners"] = self.owners.people
        state = {"generation": self.board.generation, "running": self.running, "speed": self.speed}
        self.history.append(entry := Entry(seq=self.history.last.seq + 1, **{**state, **fields}))
        return entry

    def _keep(self, order: Order, answer: Answer) -> Answer:
        self.receipts[order.key] = answer
        if len(self.receipts) > limits.HISTORY_ENTRIES:
            del self.receipts[next(iter(self.receipts))]
        return answer


def _event(order: Order, plan: Plan, entry: Entry, *, has_paused: bool) -> dict[str, Any]:
    return {
        "by": order.author,
        "name": order.name,
        "action": entry.action,
        "seq": entry.seq,
        "generation": entry.generation,
        "before": entry.before._asdict(),
        "box": getattr(order.command, "box", None),
        "person": plan.erases,
        "loses": plan.loses,
        "paused": has_paused,
    }
