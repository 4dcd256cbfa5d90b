"""The rules of a match, in a room's machine with a clock that the test turns."""

from typing import get_args

import msgspec
import numpy as np
import pytest

from play.matches import rules
from play.matches.referee import Match, Seat
from rooms.commands import Command, Order, Tell, parse_command
from rooms.machine.entries import Entry
from rooms.machine.history import History
from rooms.machine.room import RoomMachine, first_entry

ADA, BEN, CAT = 1, 2, 3


def block(x, y):
    return [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)]


BLOCKS = (block(1, 1), block(15, 13))


class Table:
    def __init__(self, opening=BLOCKS, *, is_joined=True):
        self.time = 1000.0
        match = Match(seats=(Seat(person=ADA, name="Ada", is_taken=True), Seat()), opening=opening)
        self.load([first_entry(rules.board_of(opening).to_bytes(), 0, referee=match, owners=[ADA])])
        if is_joined:
            assert self.tell(BEN, "seat") == "ack"

    def load(self, entries):
        self.room = RoomMachine(History(entries), {}, np.random.default_rng(), lambda: self.time)

    def restart(self):
        self.load(msgspec.msgpack.decode(msgspec.msgpack.encode(self.room.history.entries), type=list[Entry]))
        self.room.take_over()

    def apply(self, person, command):
        """Gives "ack", or the code of a refusal, which must have changed nothing."""
        before = self.room.referee, self.cells, self.room.version
        answer = self.room.apply(Order(person, f"Person {person}", command), 1, 1).answer
        assert answer["type"] == "ack" or before == (self.room.referee, self.cells, self.room.version)
        return answer.get("code", "ack")

    def send(self, person, type="turn", /, **fields):
        return self.apply(person, parse_command({"type": type, **fields}))

    def tell(self, person, news, **facts):
        return self.apply(person, Tell(news=news, facts=facts))

    def time_out(self):
        return self.tell(self.match["turn"], "timeout", round=self.match["round"])

    @property
    def match(self):
        return self.room.referee.shown()

    @property
    def result(self):
        return self.match["state"], self.match["winner"], self.match["ending"]

    @property
    def cells(self):
        return tuple(map(set, rules.cells_on(self.room.board)))


@pytest.mark.parametrize("seed", ["0", "1", "anything"])
def test_an_opening_has_forty_cells_each_alike_under_a_half_turn(seed):
    first, second = map(set, rules.cells_on(rules.board_of(rules.opening(seed))))
    assert len(first) == len(second) == 40
    assert {(17 - x, 15 - y) for x, y in first} == second
    assert rules.opening(seed) == rules.opening(seed) != rules.opening(seed + "!")


def test_nobody_moves_until_the_second_seat_is_taken_and_then_it_is_taken_for_good():
    table = Table(is_joined=False)
    assert (table.match["state"], table.match["turn"], table.match["deadline"]) == ("waiting", None, None)
    assert [table.send(ADA), table.send(ADA, "resign")] == ["not_your_turn"] * 2
    assert [table.tell(person, "seat") for person in (ADA, BEN, CAT)] == ["seat_taken", "ack", "seat_taken"]
    assert (table.match["state"], table.match["turn"], table.match["deadline"]) == ("playing", ADA, 1060)
    assert table.room.owners.people == [player["id"] for player in table.match["players"]] == [ADA, BEN]


def test_the_players_take_turns_and_a_round_is_one_of_each():
    table = Table()
    assert [table.send(person) for person in (BEN, CAT, ADA, ADA)] == [*["not_your_turn"] * 2, "ack", "not_your_turn"]
    assert (table.match["turn"], table.match["round"], table.room.board.generation) == (BEN, 1, 1)
    assert table.send(BEN) == "ack"
    assert [table.send(ADA, round=1), table.send(ADA, round=2)] == ["not_your_turn", "ack"]


def test_a_kill_comes_before_the_generation_and_a_newborn_goes_to_the_majority():
    table = Table(([*block(1, 1), (8, 8)], [(9, 8), (10, 8), (11, 8)]))
    assert table.send(ADA, kill=[11, 8]) == "ack"
    assert table.cells == (set(block(1, 1)), {(9, 7), (9, 8), (9, 9)})
    assert [player["population"] for player in table.match["players"]] == [4, 3]


def test_a_birth_costs_two_cells_and_the_edges_are_dead():
    table = Table(([(0, 5), (0, 7), (9, 1), (9, 9)], block(15, 13)))
    assert table.send(ADA, birth=[0, 6], sacrifice=[[9, 1], [9, 9]]) == "ack"
    assert table.cells[0] == {(0, 6), (1, 6)}


@pytest.mark.parametrize(
    "move",
    [
        {"kill": [5, 5]},
        {"kill": [18, 0]},
        {"kill": [-17, 1]},
        {"kill": [2**50, 2**50]},
        {"kill": [1, 1], "birth": [5, 5], "sacrifice": [[1, 2], [2, 2]]},
        {"kill": [15, 13], "sacrifice": [[1, 2], [2, 2]]},
        {"sacrifice": [[1, 2], [2, 2]]},
        {"birth": [5, 5]},
        {"birth": [5, 5], "sacrifice": [[1, 1]]},
        {"birth": [5, 5], "sacrifice": [[1, 1], [1, 1]]},
        {"birth": [5, 5], "sacrifice": [[1, 1], [1, 2], [2, 2]]},
        {"birth": [5, 5], "sacrifice": [[1, 1], [15, 13]]},
        {"birth": [5, 5], "sacrifice": [[1, 1], [5, 5]]},
        {"birth": [5, 5], "sacrifice": [[1, 1], [1, 16]]},
        {"birth": [5, 16], "sacrifice": [[1, 1], [1, 2]]},
        {"birth": [1, 1], "sacrifice": [[1, 1], [1, 2]]},
        {"birth": [15, 13], "sacrifice": [[1, 1], [1, 2]]},
    ],
    ids=str,
)
def test_an_illegal_move_is_refused_and_keeps_the_turn(move):
    assert Table().send(ADA, **move) == "illegal_move"


def test_no_other_command_gets_round_a_turn_before_during_or_after():
    box = {"x": 0, "y": 0, "width": 9, "height": 9}
    fields = {"paint": {"cells": [[5, 5]]}, "stamp": {"rle": "o!"}, "erase": {"box": box}, "move": {"box": box}}
    fields |= {"speed": {"generations_per_second": 5}, "rewind": {"generation": 0}, "restore": {"snapshot": 1}}
    fields |= {"take_back": {"person": BEN}, "configure": {"rule": "B2/S"}}
    others = {kind.__struct_config__.tag for kind in get_args(Command)} - {"turn", "resign"}
    table = Table(is_joined=False)
    for go_on in (lambda: table.tell(BEN, "seat"), lambda: table.send(ADA), lambda: table.send(BEN, "resign"), None):
        assert {table.send(ADA, type, **fields.get(type, {})) for type in others} == {"forbidden"}
        assert not go_on or go_on() == "ack"


@pytest.mark.parametrize(
    ("opening", "winner"),
    [((block(1, 1), [(9, 9)]), ADA), (([(9, 9)], block(1, 1)), BEN), (([(1, 1)], [(9, 9)]), None)],
)
def test_whoever_has_no_cells_loses_and_if_both_it_is_a_draw(opening, winner):
    table = Table(opening)
    table.send(ADA)
    assert table.result == ("over", winner, "no_cells")
    assert (table.match["turn"], table.match["deadline"], table.send(BEN)) == (None, None, "not_your_turn")


def test_it_is_a_draw_after_the_hundredth_round():
    table = Table()
    assert [table.send(person) for person in (ADA, BEN) * 100] == ["ack"] * 200
    assert (*table.result, table.match["round"]) == ("over", None, "rounds", 100)


def test_a_player_may_resign_out_of_turn_and_a_spectator_may_not():
    table = Table()
    assert [table.send(person, "resign") for person in (CAT, BEN, ADA)] == ["forbidden", "ack", "not_your_turn"]
    assert table.result == ("over", ADA, "resigned")


def test_the_clock_passes_twice_and_then_resigns():
    table = Table()
    for missed in (1, 2):
        assert [table.time_out(), table.send(BEN), table.send(ADA), table.send(BEN)] == ["ack"] * 4
        assert [player["missed"] for player in table.match["players"]] == [missed, 0]
    table.time_out()
    assert table.result == ("over", BEN, "timed_out")


def test_a_clock_that_runs_out_as_the_move_arrives_costs_nothing():
    table = Table()
    for person in (ADA, BEN):
        table.send(person)
        assert table.tell(ADA, "timeout", round=1) == "not_your_turn"


def test_a_restart_loses_nothing_and_gives_the_turn_its_whole_time_again():
    table = Table(rules.opening("restart"))
    table.send(ADA, kill=min(table.cells[1]))
    table.time_out()
    match, cells = table.match, table.cells
    table.time += 3600
    table.restart()
    assert (table.match, table.cells) == ({**match, "deadline": table.time + 60}, cells)
    assert table.send(ADA) == "ack"


def test_a_guest_who_logs_in_keeps_the_seat_but_nobody_gets_both():
    table = Table()
    assert table.tell(BEN, "login", guest=ADA) == "seat_taken"
    assert [table.tell(CAT, "login", guest=ADA), table.send(ADA), table.send(CAT)] == ["ack", "not_your_turn", "ack"]
    assert table.room.owners.people == [CAT, BEN]


def test_of_two_rematches_asked_for_at_once_the_first_stands():
    table = Table()
    table.send(ADA, "resign")
    for person, slug in ((BEN, "first"), (ADA, "second")):
        table.tell(person, "rematch", slug=slug, instead_of=None)
    assert table.match["rematch"] == {"slug": "first", "by": BEN}
