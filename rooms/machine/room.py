"""One room's board and settings, and what each command does to them."""

import logging
from typing import Any, NamedTuple, assert_never

import numpy as np

from common.errors import Refusal
from engine import LifeError, Pattern, Rule, Universe, read_pattern, universe_from_bytes
from engine.errors import OutOfMemory
from rooms import commands, limits
from rooms.answers import Answer, refused
from rooms.commands import Order
from rooms.machine import drawing, undo
from rooms.machine.boards import Shape, reshaped
from rooms.machine.entries import Entry, Moment, Patch
from rooms.machine.history import History, run_to

logger = logging.getLogger(__name__)

Receipts = dict[tuple[int, str], Answer]
"""The answers given, oldest first, by author and command id."""


class Outcome(NamedTuple):
    """What a command left to be stored: its entries, and the answer that goes with the last of them."""

    entries: list[Entry]
    answer: Answer


def first_entry(board: Universe) -> Entry:
    return Entry(seq=1, action="create", left=board.generation, generation=board.generation, board=board.to_bytes())


class Room:
    def __init__(self, history: History, receipts: Receipts, rng: np.random.Generator) -> None:
        self.history, self.receipts, self.rng = history, receipts, rng
        last = history.last
        self.board = history.board_at(Moment(last.seq, last.generation))
        self.running, self.speed = last.running, last.speed
        self.notice: str | None = None
        self._left = last.generation

    @property
    def now(self) -> Moment:
        return Moment(self.history.last.seq, self.board.generation)

    @property
    def version(self) -> str:
        return f"{self.history.last_change}.{self.board.generation}"

    def apply(self, order: Order, epoch: int, frame: int) -> Outcome:
        """Carry out a command, unless it has been already. `epoch` and `frame` name the frame that will show it."""
        receipt = (order.author, order.command.id)
        if receipt in self.receipts:
            return Outcome([], self.receipts[receipt])
        before = self.now
        self._left = before.generation
        try:
            notices = self._attempt(order, before)
        except LifeError as refusal:
            # Journalled too: otherwise a copy of the command that arrives late could still apply.
            self._record("refusal", order)
            answer = refused(refusal, order.command.id)
        else:
            answer = {
                "type": "ack",
                "id": order.command.id,
                "generation": self.board.generation,
                "population": self.board.population,
                "version": self.version,
                "epoch": epoch,
                "frame": frame,
                "notices": list(notices),
            }
        self.receipts[receipt] = answer
        if len(self.receipts) > limits.HISTORY_ENTRIES:
            del self.receipts[next(iter(self.receipts))]
        return Outcome([self.history[seq] for seq in range(before.seq + 1, self.now.seq + 1)], answer)

    def mark(self, action: str) -> Entry:
        """Append an entry that no command asked for."""
        self._left = self.board.generation
        return self._record(action, board=self.board.to_bytes() if action == "checkpoint" else None)

    def advance(self, generations: int, seconds: float) -> int:
        """Let time pass. A room that cannot go on pauses and says why."""
        try:
            done = self.board.advance(min(generations, limits.MAX_GENERATION - self.board.generation), seconds=seconds)
        except LifeError as error:
            self.running, self.notice = False, f"Paused. {error.detail}"
            return 0
        except Exception:  # left running, the room would fail again under every host
            logger.exception("A room could not advance")
            self.board = self.history.board_at(Moment(self.history.last.seq, self.history.last.generation))
            self.running, self.notice = False, "Paused. The server could not work out the next generation."
            return 0
        if self.board.generation >= limits.MAX_GENERATION:
            self.running, self.notice = False, "Paused. This is the last generation that a room can count to."
        return done

    def shed_memory(self) -> None:
        """Pause, and let go of all that HashLife has remembered."""
        self.board = universe_from_bytes(self.board.to_bytes())
        self.running, self.notice = False, "Paused. This room was using more than its share of the memory."

    def _attempt(self, order: Order, before: Moment) -> tuple[str, ...]:
        """Carry out the command, or raise a LifeError with the room as it was."""
        try:
            if order.command.if_version not in (None, self.version):
                raise Refusal("board_changed", "The board has changed since that version.", version=self.version)
            return self._carry_out(order)
        except Refusal:
            if self.now != before:
                self.board = self.history.board_at(before)
            raise
        except LifeError as error:
            if isinstance(error, OutOfMemory):
                self.board = self.history.board_at(before)
            raise
        except Exception:
            logger.exception("A %s command failed", order.command.action)
            self.board = self.history.board_at(self.now if self.now.seq > before.seq else before)
            raise Refusal("failed", "The server could not carry out that command, so nothing has changed.") from None

    def _carry_out(self, order: Order) -> tuple[str, ...]:
        """Return notices for the sender."""
        match command := order.command:
            case commands.Paint():
                self._drew(order, drawing.paint(self.board, command))
            case commands.Stamp():
                pattern = read_pattern(order.attachment if command.rle is None else command.rle)
                self._drew(order, drawing.stamp(self.board, command, pattern))
                return self._notices_about(pattern)
            case commands.Erase():
                self._drew(order, drawing.erase(self.board, command))
            case commands.Move():
                self._drew(order, drawing.move(self.board, command))
            case commands.Randomize():
                self._drew(order, drawing.randomize(self.board, command, self.rng))
            case commands.Clear():
                self._replace(order, Shape.of(self.board).empty_board())
            case commands.Play() | commands.Pause():
                self.running, self.notice = isinstance(command, commands.Play), None
                self._record(command.action, order)
            case commands.Step():
                self._step(order, command.generations)
            case commands.Speed():
                self.speed, self.notice = command.generations_per_second, None
                self._record(command.action, order)
            case commands.Configure():
                self._configure(order, command)
            case commands.Undo():
                self._revert(order, command)
            case commands.Rewind():
                moment = self._destination(command)
                self._replace(order, self._board_at(moment), pause=True, jump=moment)
            case commands.Restore():
                self._replace(order, universe_from_bytes(order.attachment), pause=True)
            case commands.TakeBack():
                self._replace(order, undo.board_without(self.history, self.now, command.person), erases=command.person)
            case _:
                assert_never(command)
        return ()

    def _notices_about(self, pattern: Pattern) -> tuple[str, ...]:
        notices, shape, grid = pattern.notices, Shape.of(self.board), pattern.grid
        if pattern.rule != shape.rule:
            notices += (f"This pattern is for the rule {pattern.rule}, but the room runs {shape.rule}.",)
        if grid and grid != self.board.space:
            notices += (f"This pattern is for the grid {grid}, and may not behave the same on this board.",)
        return notices

    def _step(self, order: Order, generations: int) -> None:
        target = self.board.generation + generations
        if target > limits.MAX_GENERATION:
            raise Refusal("invalid", f"A room counts up to generation {limits.MAX_GENERATION:,}.")
        run_to(self.board, target, limits.COMMAND_SECONDS)
        self._left = target
        self._record("step", order)

    def _configure(self, order: Order, command: commands.Configure) -> None:
        old = Shape.of(self.board)
        rule = old.rule if command.rule is None else Rule.parse(command.rule)
        new = Shape(rule, command.topology or old.topology, command.width, command.height)
        if new.topology != "infinite":
            new = new._replace(width=new.width or old.width, height=new.height or old.height)
        if new == old:
            self._record("configure", order)
        else:
            self._replace(order, reshaped(self.board, new))

    def _destination(self, command: commands.Rewind) -> Moment:
        if command.generation is None:
            return self.history.last_edit(self.now)
        if command.seq is None:
            return self.history.last_moment_at(command.generation, self.now)
        return self.history.locate(Moment(command.seq, command.generation), self.now)

    def _revert(self, order: Order, command: commands.Undo) -> None:
        gesture = undo.last_gesture(self.history, self.now, order.author, redo=isinstance(command, commands.Redo))
        moment, reverts = gesture.first.before, gesture.first.seq
        if command.rewind:
            self._replace(order, self._board_at(moment), pause=True, jump=moment, reverts=reverts)
        elif not gesture.replaces_board:
            self._record(command.action, order, patch=undo.put_back(self.board, gesture), reverts=reverts)
        else:
            board = self._board_at(moment)
            if gesture.since and not self._can_carry_over(gesture, board):
                raise gesture.objection("Others have changed the board since then.")
            self._replace(order, board, jump=moment, reverts=reverts)
            self._left = board.generation
            for entry in gesture.since:
                assert entry.patch
                patch = Patch.draw(board, entry.patch.cells, entry.patch.after)
                self._record("paint", author=entry.author, gesture=entry.gesture, patch=patch)

    def _can_carry_over(self, gesture: undo.Gesture, old_board: Universe) -> bool:
        """Whether what others have drawn since the gesture means the same when drawn on the old board."""
        return (
            all(entry.patch for entry in gesture.since)
            and self.board.generation == gesture.entries[-1].generation
            and (Shape.of(old_board).width, Shape.of(old_board).height) == Shape.of(self.board)[2:]
        )

    def _board_at(self, moment: Moment) -> Universe:
        return self.history.board_at(self.history.locate(moment, self.now), limits.COMMAND_SECONDS)

    def _drew(self, order: Order, patch: Patch | None) -> None:
        if patch is None:
            self._replace(order, self.board)
        else:
            self._record(order.command.action, order, patch=patch)

    def _replace(self, order: Order, board: Universe, *, pause: bool = False, **fields: Any) -> None:
        stored = board.to_bytes()
        self.board, self.running, self.notice = board, self.running and not pause, None
        self._record(order.command.action, order, board=stored, **fields)

    def _record(self, action: str, order: Order | None = None, **fields: Any) -> Entry:
        if order:
            fields.update(author=order.author, gesture=order.command.gesture)
        entry = Entry(
            seq=self.history.last.seq + 1,
            action=action,
            left=self._left,
            generation=self.board.generation,
            running=self.running,
            speed=self.speed,
            **fields,
        )
        self.history.append(entry)
        return entry
