"""What any referee can count on, shown with a toy: a tap paints cells and runs a generation, for a number of lives."""

import msgspec
import numpy as np
import pytest

from common.errors import Refusal
from engine import Grid
from rooms import limits
from rooms.commands import Order, Paint, Tell
from rooms.machine import referee
from rooms.machine.history import History
from rooms.machine.plans import Plan
from rooms.machine.room import RoomMachine

BLINKER = [[4, 5], [5, 5], [6, 5]]


class Toy(referee.Referee, frozen=True):
    kind = "toy"
    lives: int = 2

    def plan(self, case):
        if isinstance(case.order.command, Tell):
            return Plan(referee=referee.Referee())
        plan = case.usual_plan()
        if isinstance(case.order.command, Paint):
            plan.generation, plan.facts = case.board.generation + 1, {"lives": self.lives - 1}
        return plan

    def after(self, case, plan, board):
        if board.population > 3 or (plan.patch and not self.lives):
            raise Refusal("forbidden", "No.")
        return Toy(lives=self.lives - bool(plan.patch))


@pytest.fixture
def table(new_table, monkeypatch):
    monkeypatch.setitem(referee.KINDS, "toy", Toy)
    return new_table(Grid(32, 32), Toy())


def reloaded(room):
    stored = msgspec.msgpack.encode(room.history.entries)
    entries = msgspec.msgpack.decode(stored, type=list[type(room.history.last)])
    return RoomMachine(History(entries), {}, np.random.default_rng())


def test_an_edit_and_a_generation_in_one_plan_replay_in_that_order(table):
    assert table.do("paint", cells=BLINKER)["lives"] == 1
    again = reloaded(table.room)
    assert table.cells == table.cells_of(again.board) == {(5, 4), (5, 5), (5, 6)}
    assert (again.board.generation, again.referee) == (1, Toy(lives=1))


def test_a_refusal_after_the_plan_has_applied_leaves_the_board_and_the_referee(table):
    assert table.refusal("paint", cells=[[1, 1], [1, 2], [2, 1], [2, 2]])["code"] == "forbidden"
    assert table.room.referee == Toy(lives=2)


def test_going_back_in_history_does_not_take_the_referee_back(table):
    table.do("paint", cells=BLINKER)
    table.do("rewind", generation=0)
    assert table.room.referee == reloaded(table.room).referee == Toy(lives=1)


def test_the_referee_outlives_the_entries_that_made_it(table, monkeypatch):
    table.do("paint", cells=BLINKER)
    table.room.mark("checkpoint")
    monkeypatch.setattr(limits, "HISTORY_ENTRIES", 1)
    table.room.history.forget_oldest()
    assert len(table.room.history.entries) == 1
    assert reloaded(table.room).referee == Toy(lives=1)


def test_a_referee_can_be_dismissed_and_then_nobody_takes_news(table):
    first, second = (table.room.apply(Order(1, "Ada", Tell(news="enough")), 1, 1).answer for _ in range(2))
    assert (first["type"], second["code"]) == ("ack", "invalid")
    assert reloaded(table.room).referee == referee.Referee()
