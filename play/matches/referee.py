"""A match's referee: who sits where, whose turn it is, the clock, and how it ended."""

import asyncio
import time
import zlib
from typing import Any, Literal, Self

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from common.database import DatabaseThreads
from common.errors import Refusal
from engine import Universe
from engine.geometry import as_cells
from jobs import queue
from play.matches import opponent, rules
from play.matches.rules import Move
from rooms.commands import Order, Power, Resign, Tell, Turn
from rooms.machine.history import History
from rooms.machine.patches import CellPatch
from rooms.machine.plans import Plan
from rooms.machine.referee import Case, Referee, Task

CLOCK_SECONDS, LONGEST_CLOCK_SECONDS = 60, 600
MISSES = 3  # turns that the clock passes, of which the last resigns

Ending = Literal["no_cells", "rounds", "resigned", "timed_out"]

_waiting_for_jobs = DatabaseThreads("opponent", 8)


class Seat(Struct, frozen=True, kw_only=True):
    person: int | None = None  # who has it or, until it is taken, for whom it is kept
    name: str = ""
    is_taken: bool = False
    level: opponent.Level | None = None  # of the computer
    population: int = rules.CELLS_EACH
    missed: int = 0


class Match(Referee, frozen=True, kw_only=True):
    kind = "match"
    powers = frozenset({Power.CHAT, Power.MANAGE})

    seats: tuple[Seat, Seat]
    opening: rules.Opening
    clock: int = CLOCK_SECONDS
    moves: tuple[Move, ...] = ()
    asked_at: float = 0  # when the present turn began
    ending: Ending | None = None
    winner: int | None = None  # a seat
    rematch: tuple[str, int] | None = None  # its room's slug, and the seat that asked

    @property
    def state(self) -> str:
        return "over" if self.ending else "playing" if all(seat.is_taken for seat in self.seats) else "waiting"

    @property
    def turn(self) -> int:
        return len(self.moves) % 2

    @property
    def round(self) -> int:
        return 1 + max(0, len(self.moves) - bool(self.ending)) // 2

    @property
    def deadline(self) -> float | None:
        """The computer has none, since it is not its fault if the server is busy."""
        return self.asked_at + self.clock if self.state == "playing" and not self.seats[self.turn].level else None

    # Commands

    def plan(self, case: Case) -> Plan:
        order = case.order
        match command := order.command:
            case Turn():
                self._check_turn(order.author, command.round)
                move = Move(command.kill, command.birth, tuple(command.sacrifice))
                return self._with_seat(self.turn, name=order.name)._play(move, case)
            case Resign():
                seat = self._seat_of(order.author)
                self._check_playing()
                return Plan(referee=replace(self, ending="resigned", winner=1 - seat))
            case Tell(news="seat"):
                return Plan(referee=self._seated(order, case.time), enrols=order.author)
            case Tell(news="timeout"):
                self._check_turn(order.author, command.facts["round"])
                match = self._with_seat(self.turn, missed=self.seats[self.turn].missed + 1)
                if match.seats[self.turn].missed == MISSES:
                    return Plan(referee=replace(match, ending="timed_out", winner=1 - self.turn))
                return match._play(Move(), case)
            case Tell(news="rematch"):
                return Plan(referee=self._with_rematch(order.author, **command.facts))
            case Tell(news="login"):
                return Plan(referee=self._handed_over(command.facts["guest"], order), owners=case.usual_plan().owners)
        raise Refusal("forbidden", "In a match, the board changes only by turns.")

    def after(self, case: Case, plan: Plan, board: Universe) -> Self:
        if plan.generation is None:
            return self
        first, second = map(len, rules.cells_on(board))
        match = self._with_seat(0, population=first)._with_seat(1, population=second)
        if not (first and second):
            return replace(match, ending="no_cells", winner=0 if first else 1 if second else None)
        return replace(match, ending="rounds") if len(self.moves) == 2 * rules.ROUNDS else match

    def resumed(self, now: float) -> Self:
        """Nobody loses time because the server was away."""
        return replace(self, asked_at=now) if self.state == "playing" else self

    def _play(self, move: Move, case: Case) -> Plan:
        rules.check(move, case.board, self.turn)
        changes = move.changes(self.turn)
        patch = CellPatch.setting(case.board, as_cells(list(changes)), list(changes.values())) if changes else None
        match = replace(self, moves=(*self.moves, move), asked_at=case.time)
        return Plan(patch=patch, generation=case.board.generation + 1, referee=match)

    def _check_playing(self) -> None:
        if self.state != "playing":
            raise Refusal("not_your_turn", "The match is over." if self.ending else "A seat is still empty.")

    def _check_turn(self, person: int, round: int | None) -> None:
        self._check_playing()
        if person != self.seats[self.turn].person:
            raise Refusal("not_your_turn", f"It is {self.seats[self.turn].name}'s turn.")
        if round not in (None, self.round):
            raise Refusal("not_your_turn", f"That move was for round {round}, and this is round {self.round}.")

    def _seat_of(self, person: int) -> int:
        for number, seat in enumerate(self.seats):
            if seat.person == person:
                return number
        raise Refusal("forbidden", "Only the two players may do that.")

    def _seated(self, order: Order, now: float) -> Self:
        people = [seat.person for seat in self.seats]
        if order.author not in people and None not in people:
            detail = "That seat is kept for someone else." if self.state == "waiting" else "Both seats are taken."
            raise Refusal("seat_taken", f"{detail} You can stay and watch.")
        number = people.index(order.author if order.author in people else None)
        if self.seats[number].is_taken:
            raise Refusal("seat_taken", "You have a seat already.")
        return replace(self._with_seat(number, person=order.author, name=order.name, is_taken=True), asked_at=now)

    def _with_rematch(self, person: int, slug: str, instead_of: str | None) -> Self:
        """Of two players who ask at once, the first is heard."""
        seat, offered = self._seat_of(person), self.rematch and self.rematch[0]
        return replace(self, rematch=(slug, seat)) if offered == instead_of else self

    def _handed_over(self, guest: int, order: Order) -> Self:
        if any(seat.person == order.author for seat in self.seats):
            raise Refusal("seat_taken", "Nobody can have both seats.")
        return self._with_seat(self._seat_of(guest), person=order.author, name=order.name)

    def _with_seat(self, number: int, **changes: Any) -> Self:
        changed = replace(self.seats[number], **changes)
        return replace(self, seats=(self.seats[0], changed) if number else (changed, self.seats[1]))

    # What people are told

    def shown(self) -> dict[str, Any]:
        players = [
            {"id": seat.person, "name": seat.name, "state": state, "population": seat.population}
            | {"missed": seat.missed, "level": seat.level}
            for seat, state in zip(self.seats, rules.STATES, strict=True)
            if seat.is_taken
        ]
        return {
            "state": self.state,
            "turn": self.seats[self.turn].person if self.state == "playing" else None,
            "round": self.round,
            "generation": len(self.moves),
            "winner": None if self.winner is None else self.seats[self.winner].person,
            "players": players,
            "ending": self.ending,
            "clock": self.clock,
            "deadline": self.deadline,
            "last_move": msgspec.to_builtins(self.moves[-1]) if self.moves else None,
            "invited": next((seat.person for seat in self.seats if not seat.is_taken), None),
            "rematch": self.rematch and {"slug": self.rematch[0], "by": self.seats[self.rematch[1]].person},
        }

    def report(self, board: Universe, history: History) -> dict[str, Any]:
        return {**self.shown(), "opening": self.opening, "moves": msgspec.to_builtins(self.moves)}

    # What happens unasked

    def task(self, room_id: int, board: Universe) -> Task | None:
        if self.state != "playing":
            return None
        return self._computers_turn(room_id, rules.cells_on(board)) if self.deadline is None else self._timeout()

    async def _timeout(self) -> Order:
        await asyncio.sleep(self.asked_at + self.clock - time.time())
        return self._order(Tell(news="timeout", facts={"round": self.round}))

    async def _computers_turn(self, room_id: int, cells: rules.Opening) -> Order:
        position = {"own": cells[self.turn], "others": cells[1 - self.turn]}
        seed = zlib.crc32(msgspec.json.encode((self.opening, self.round)))  # the same match can be played again
        arguments = {**position, "level": self.seats[self.turn].level, "seed": seed}
        move = await _waiting_for_jobs.run(queue.run, opponent.choose_move, b"", arguments, asker=f"room:{room_id}")
        return self._order(msgspec.convert({**move, "round": self.round}, Turn))

    def _order(self, command: Turn | Tell) -> Order:
        seat = self.seats[self.turn]
        assert seat.person
        return Order(seat.person, seat.name, command)
