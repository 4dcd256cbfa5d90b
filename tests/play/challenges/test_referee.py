"""No command gets round a challenge's terms."""

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import read_pattern
from engine.rule import LIFE
from engine.storage import pack_pattern
from play.challenges.referee import ChallengeReferee
from play.challenges.terms import Terms
from rooms.commands import Power
from tests.rooms.machine.conftest import Table
from tests.support.naive import naive_advance

START = {(0, 0), (1, 0), (2, 0)}
AREA = {(x, y) for x in range(2, 6) for y in range(4)}
MOST = 3


def attempt():
    fields = {
        "goal": {"type": "dies", "within": 9},
        "area": {"x": 2, "y": 0, "width": 4, "height": 4},
        "max_cells": MOST,
    }
    terms = msgspec.convert({"start": pack_pattern(read_pattern("3o!")), **fields}, Terms)
    return Table(terms.starting_board(), ChallengeReferee(terms=terms))


def drawing_of(table):
    return {(x, y) for x, y, _ in table.room.referee.report(table.room.board, table.room.history)["cells"]}


@pytest.mark.parametrize(
    ("command", "sentence"),
    [
        ({"type": "paint", "cells": [[4, 1], [6, 1]]}, "inside the marked area"),
        ({"type": "stamp", "rle": "3o!", "x": 3, "y": 2}, "That makes 4 cells"),
        ({"type": "move", "box": {"x": 3, "y": 3, "width": 1, "height": 1}, "dy": 1}, "inside the marked area"),
        ({"type": "paint", "cells": [[2, 0]], "alive": False}, "cannot be changed"),
        ({"type": "erase", "box": {"x": 3, "y": 3, "width": 1, "height": 1}, "outside": True}, "cannot be changed"),
    ],
)
def test_an_edit_that_breaks_the_terms_is_refused_whole(command, sentence):
    table = attempt()
    table.do("paint", cells=[[3, 3]])
    assert sentence in table.refusal(**command)["detail"]


def test_cells_change_only_at_generation_0_and_one_command_goes_back_there():
    table = attempt()
    table.do("paint", cells=[[3, 0], [3, 1]])
    table.do("step", generations=5)
    assert "only at generation 0" in table.refusal("paint", cells=[[4, 1]])["detail"]
    table.do("rewind", generation=0)
    assert table.cells == START | {(3, 0), (3, 1)}
    table.do("paint", cells=[[4, 1]])


def test_undoing_an_erasure_gives_no_more_cells():
    table = attempt()
    table.do("paint", cells=[[3, 0], [3, 1], [3, 2]])
    table.do("paint", cells=[[3, 0]], alive=False, by=2)
    table.do("paint", cells=[[5, 3]])
    assert "That makes 4 cells" in table.refusal("undo", by=2)["detail"]


def test_clearing_starts_again_and_can_be_undone():
    table = attempt()
    table.do("paint", cells=[[3, 0]])
    table.do("step", generations=2)
    table.do("clear")
    assert (table.cells, table.generation, drawing_of(table)) == (START, 0, set())
    table.do("undo")
    assert (table.generation, drawing_of(table)) == (2, {(3, 0)})


def test_a_snapshot_is_restored_only_if_it_is_of_a_drawing():
    table = attempt()
    table.do("paint", cells=[[3, 0]])
    drawn = table.room.board.to_bytes()
    table.do("step")
    run = table.room.board.to_bytes()
    table.do("clear")
    assert table.refusal("restore", snapshot=1, attachment=run)["code"] == "forbidden"
    table.do("restore", snapshot=1, attachment=drawn)
    assert drawing_of(table) == {(3, 0)}


small = st.integers(0, 3)
places = st.tuples(st.integers(1, 6), small)
boxes = places.map(lambda place: {"x": place[0], "y": place[1], "width": 2, "height": 2})
seqs = st.integers(1, 14)


def command(type, **fields):
    return st.fixed_dictionaries({"type": st.just(type), "by": st.integers(1, 2), **fields})


paints = command("paint", cells=st.lists(places, min_size=1, max_size=2), alive=st.sampled_from([True, True, False]))
commands = st.one_of(
    paints,
    paints.map(dict),
    command("stamp", rle=st.just("2o!"), x=small, y=small, mode=st.sampled_from(["or", "xor", "copy"])),
    command("erase", box=boxes),
    command("move", box=boxes, dx=st.integers(-1, 1), dy=small),
    command("step", generations=st.integers(1, 2)),
    command("clear"),
    command("undo", rewind=st.booleans(), of=st.none() | seqs),
    command("redo", rewind=st.booleans()),
    command("rewind", generation=small, seq=st.none() | seqs),
)


@settings(max_examples=50)
@given(st.lists(commands, min_size=8, max_size=24))
def test_after_any_commands_the_board_comes_from_a_drawing_that_keeps_to_the_terms(sent):
    table = attempt()
    for fields in sent:
        assert table.send(lacks=set(Power) - ChallengeReferee.powers, **fields).get("code") != "failed"
        drawing = drawing_of(table)
        assert drawing <= AREA - START
        assert len(drawing) <= MOST
        assert table.cells == naive_advance(START | drawing, LIFE, table.generation)
