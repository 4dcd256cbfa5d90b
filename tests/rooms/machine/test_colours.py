"""Who owns which cells, through every command and every way back."""

import msgspec
import pytest

from engine import Grid
from engine.rule import LIFE, Coloured
from rooms import limits
from rooms.commands import Order, Tell
from rooms.machine.entries import Entry
from rooms.machine.history import History
from rooms.machine.owners import scores
from rooms.machine.room import RoomMachine

ANN, BEN, CY = 11, 12, 13
BLINKER, BLOCK = [[4, 5], [5, 5], [6, 5]], [[20, 20], [21, 20], [20, 21], [21, 21]]


@pytest.fixture
def table(new_table):
    return new_table(Grid(32, 32, Coloured(LIFE)))


def shares(room):
    return {score["id"]: score["population"] for score in scores(room.owners.people, room.board)}


def after_a_crash(room):
    stored = [msgspec.msgpack.decode(msgspec.msgpack.encode(entry), type=Entry) for entry in room.history.entries]
    return RoomMachine(History(stored), {}, room.rng)


def test_whatever_you_draw_is_yours_and_what_you_move_stays_whose_it_was(table):
    table.do("paint", cells=BLINKER, by=ANN)
    table.do("stamp", rle="2o$2o!", x=20, y=20, by=BEN)
    table.do("stamp", rle="x = 2, y = 1, rule = LifeColours\nAB!", x=10, y=10, by=BEN)
    table.do("randomize", density=1, box={"x": 0, "y": 28, "width": 3, "height": 3}, by=CY)
    table.do("paint", cells=BLOCK[:1], by=CY)
    table.do("move", box={"x": 0, "y": 0, "width": 8, "height": 8}, dx=20, by=CY)
    assert shares(table.room) == {ANN: 3, BEN: 5, CY: 10}


def test_a_large_edit_is_yours_too(new_table):
    table = new_table(Grid(256, 256, Coloured(LIFE)))
    table.do("randomize", density=1, box={"x": 0, "y": 0, "width": 200, "height": 200}, by=ANN)
    table.do("stamp", rle="200o$" * 100 + "!", mode="copy", by=BEN)
    assert table.room.history.last.layers
    assert shares(table.room) == {ANN: 20_000, BEN: 20_000}
    table.do("undo", by=BEN)
    assert shares(table.room) == {ANN: 40_000, BEN: 0}


def test_nobody_draws_in_another_s_colour_or_gets_one_without_drawing(table):
    table.do("paint", cells=BLINKER, by=ANN)
    assert table.refusal("paint", cells=BLOCK, state=2, by=BEN)["code"] == "invalid"
    assert table.refusal("stamp", rle="x = 2, y = 1, rule = WireWorld\nAB!", by=BEN)["code"] == "invalid"
    table.do("paint", cells=BLINKER[:1], alive=False, by=BEN)
    table.do("paint", cells=BLOCK, state=2, by=ANN)
    assert shares(table.room) == {ANN: 6}


def test_colours_survive_undo_rewind_take_back_and_restore(table):
    table.do("paint", cells=BLINKER, by=ANN)
    table.do("paint", cells=BLINKER[:2] + BLOCK, by=BEN)
    table.do("undo", by=BEN)
    assert shares(table.room) == {ANN: 3, BEN: 0}
    table.do("redo", by=BEN)
    snapshot = table.room.board.to_bytes()
    table.run(5)
    assert shares(table.room) == {ANN: 0, BEN: 7}
    table.do("take_back", person=BEN)
    assert shares(table.room) == {ANN: 3, BEN: 0}
    table.do("rewind", seq=1, generation=0)
    table.do("paint", cells=BLOCK, by=CY)
    assert shares(table.room) == {ANN: 0, BEN: 0, CY: 4}
    table.do("restore", snapshot=1, attachment=snapshot)
    assert shares(table.room) == shares(after_a_crash(table.room)) == {ANN: 1, BEN: 6, CY: 0}


def test_the_first_250_people_get_a_colour_and_keep_it_when_history_is_cut(table, monkeypatch):
    for person in range(252):
        table.do("paint", cells=[divmod(person, 32)], by=1000 + person)
        if person == 200:
            table.room.mark("checkpoint")
    monkeypatch.setattr(limits, "HISTORY_ENTRIES", 100)
    table.room.history.forget_oldest()
    assert table.room.history.first.action == "checkpoint"
    assert shares(after_a_crash(table.room)) == {1000 + person: 1 for person in range(250)}
    assert table.room.board.colour_counts()[1] == 2


def test_a_guest_who_logs_in_keeps_their_colour_unless_the_account_has_one(table):
    def log_in(guest, account):
        return table.room.apply(Order(account, "", Tell(news="login", facts={"guest": guest})), 1, 1).answer["type"]

    table.do("paint", cells=BLINKER, by=ANN)
    table.room.mark("checkpoint")
    table.do("paint", cells=BLOCK, by=BEN)
    assert [log_in(ANN, BEN), log_in(99, CY), log_in(ANN, CY)] == ["refused", "refused", "ack"]
    table.do("paint", cells=[[0, 0]], by=CY)
    assert list(shares(after_a_crash(table.room)).items()) == list(shares(table.room).items()) == [(CY, 4), (BEN, 4)]


def test_the_switch_keeps_the_cells_and_other_settings_keep_the_colours(new_table):
    table = new_table()
    table.do("paint", cells=BLOCK, by=BEN)
    table.do("configure", colours=True)
    table.do("paint", cells=BLINKER, by=ANN)
    cells = table.cells
    assert table.do("configure", rule="HighLife", width=40, topology="bounded")["notices"] == []
    assert table.room.board.colour_counts() == {1: 4, 2: 3}
    for settings in [{"rule": "WireWorld"}, {"topology": "infinite"}, {"rule": "Life:T0,40"}]:
        assert "Colours need" in table.refusal("configure", **settings)["detail"]
    table.do("configure", colours=False)
    assert (table.cells, str(table.room.board.rule), shares(table.room)) == (cells, "B36/S23", {})
    table.do("undo")
    assert shares(table.room) == {ANN: 3}
