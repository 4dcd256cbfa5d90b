"""So many cells a person, and no way round it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import Grid
from engine.rule import LIFE, Coloured
from rooms.commands import Power
from rooms.machine.history import History
from rooms.machine.room import RoomMachine
from tests.support.strategies import seeded

OWNER, ANN, BEN = {"by": 1}, {"by": 2, "lacks": {Power.MANAGE}}, {"by": 3, "lacks": {Power.MANAGE}}
BOX = {"x": 0, "y": 0, "width": 8, "height": 8}


def row(cells, y=0):
    return [[x, y] for x in range(cells)]


def with_budget(table, cells=10):
    table.time = 1000.0
    table.room.clock = lambda: table.time
    table.do("configure", budget={"cells": cells, "seconds": 20})
    return table


@pytest.fixture
def table(new_table):
    return with_budget(new_table(Grid(32, 32, Coloured(LIFE))))


def test_each_person_spends_their_own_and_it_refills_up_to_the_budget(table):
    assert table.do("paint", cells=row(8) * 2, **ANN)["budget_left"] == 2
    assert table.do("paint", cells=row(9), **ANN)["budget_left"] == 1
    assert table.do("stamp", rle="3o!", y=5, **OWNER)["budget_left"] == 7
    refusal = table.refusal("paint", cells=row(4, y=2), **ANN)
    assert [refusal[fact] for fact in ("code", "cost", "budget_left", "retry_after")] == ["over_budget", 4, 1, 6]
    table.time += 6
    assert table.do("paint", cells=row(4, y=2), **ANN)["budget_left"] == 0
    table.time += 10**6
    assert table.refusal("paint", cells=row(11, y=3), **ANN)["detail"].endswith("the whole budget is 10.")
    assert table.do("paint", cells=row(10, y=3), **ANN)["budget_left"] == 0


def test_erasing_costs_only_where_the_cells_are_someone_else_s(table):
    table.do("paint", cells=row(3), **ANN)
    table.do("paint", cells=row(4, y=1) + row(5, y=9), **BEN)
    assert table.do("erase", box=BOX, **ANN)["budget_left"] == 3


def test_large_edits_are_charged_alike(new_table):
    table = with_budget(new_table(Grid(256, 256, Coloured(LIFE))), cells=50_000)
    table.do("stamp", rle="200o$" * 100 + "!", **OWNER)
    assert table.do("stamp", rle="100o$" * 200 + "!", **ANN)["budget_left"] == 30_000
    assert table.do("stamp", rle="100o$" * 200 + "!", **ANN)["budget_left"] == 30_000
    assert table.do("erase", box={**BOX, "width": 150, "height": 256}, **OWNER)["budget_left"] == 10_000


def test_it_holds_without_colours_and_on_the_plane(any_table):
    table = with_budget(any_table)
    table.do("paint", cells=row(10), **ANN)
    assert table.refusal("stamp", rle="o!", y=9, **ANN)["code"] == "over_budget"
    assert table.do("undo", **ANN)["budget_left"] == 0


def test_no_way_back_refunds_or_redraws_for_nothing(table):
    table.do("paint", cells=row(6), **ANN)
    assert table.do("undo", **ANN)["budget_left"] == 4
    assert table.refusal("redo", **ANN)["code"] == "over_budget"
    table.do("rewind", seq=1, generation=0, **OWNER)
    table.do("configure", colours=False, budget={"cells": 10, "seconds": 30}, **OWNER)
    table.room = RoomMachine(History(table.room.history.entries), {}, table.room.rng, clock=table.room.clock)
    assert table.refusal("paint", cells=row(5), **ANN)["budget_left"] == 4


def test_only_the_owner_changes_the_budget_the_settings_or_the_whole_board(new_table):
    table = new_table()
    assert table.refusal("configure", budget={"cells": 1, "seconds": 1}, **ANN)["code"] == "forbidden"
    table.do("paint", cells=row(30), **ANN)
    snapshot = table.room.board.to_bytes()
    table.do("clear", **ANN)
    with_budget(table)
    for type, fields in [
        ("undo", {}),
        ("undo", {"rewind": True}),
        ("rewind", {"seq": 3, "generation": 0}),
        ("restore", {"snapshot": 1, "attachment": snapshot}),
        ("randomize", {}),
        ("clear", {}),
        ("configure", {"rule": "Seeds"}),
        ("configure", {"budget": None}),
    ]:
        assert table.refusal(type, **fields, **ANN)["code"] == "forbidden"
    table.do("configure", budget=None)
    assert "budget_left" not in table.do("paint", cells=row(30), **ANN)


places = st.integers(0, 7)
commands = st.one_of(
    st.builds(dict, type=st.just("paint"), cells=st.lists(st.tuples(places, places), max_size=5), alive=st.booleans()),
    st.builds(dict, type=st.just("stamp"), rle=st.just("2o$bo!"), x=places, mode=st.sampled_from(["xor", "copy"])),
    st.builds(dict, type=st.just("move"), box=st.just(BOX), dx=places),
    st.builds(dict, type=st.sampled_from(["undo", "redo"]), of=st.none() | st.integers(1, 12), rewind=st.booleans()),
    st.builds(dict, type=st.just("rewind"), seq=st.integers(1, 12), generation=st.just(0)),
)


@seeded(30)
@given(st.lists(st.tuples(st.sampled_from([ANN, BEN]), commands), min_size=8, max_size=25))
def test_whatever_people_send_they_fill_no_more_cells_than_their_budget(new_table, sent):
    table, filled = with_budget(new_table(Grid(16, 16, Coloured(LIFE)))), {2: 0, 3: 0}
    for person, command in sent:
        before = table.room.board.states(table.room.board.space.extent)
        table.send(**command, **person)
        after = table.room.board.states(table.room.board.space.extent)
        filled[person["by"]] += ((after != before) & (after > 0)).sum()
    assert max(filled.values()) <= 10
