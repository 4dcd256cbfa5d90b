"""Going back says what it would lose, and a reserved power cannot be had in another way."""

import pytest

from engine import Grid
from rooms.commands import Power
from tests.support.samples import GLIDER

ALL = {"x": 0, "y": 0, "width": 32, "height": 32}
EDITOR = {"by": 2, "lacks": [Power.CLEAR, Power.REWIND, Power.SETTINGS, Power.MANAGE]}


@pytest.mark.parametrize("order", [(1, 2), (2, 1)])
def test_a_cell_that_both_drew_is_dead_once_both_undo(any_table, order):
    for by in (1, 2):
        any_table.do("paint", cells=[[4, 4]], by=by)
    assert [any_table.do("undo", by=by)["population"] for by in order] == [1, 0]
    assert any_table.do("redo", by=order[0])["population"] == 1


def test_an_undo_behind_a_clear_says_what_would_be_lost_and_the_clear_can_be_undone(table):
    table.do("paint", cells=[[1, 1]], by=1)
    table.do("paint", cells=[[2, 2]], by=2)
    cleared = table.do("clear", by=2)
    refusal = table.refusal("undo", by=1)
    assert refusal["loses"] == {"generations": 0, "edits": [{"by": 2, "action": "paint", "count": 1}]}
    assert refusal["replaced"] == {"by": 2, "action": "clear", "seq": cleared["seq"]}
    table.do("undo", of=cleared["seq"], by=1)
    assert table.cells == {(1, 1), (2, 2)}


def test_an_undo_can_name_its_gesture(table):
    first = table.do("paint", cells=[[1, 1]])
    table.do("paint", cells=[[5, 5]], by=2)
    taken = table.do("take_back", person=2)
    table.do("paint", cells=[[9, 9]])
    table.do("undo", of=taken["seq"])
    table.do("undo", of=first["seq"])
    assert table.cells == {(5, 5), (9, 9)}
    assert table.refusal("undo", of=first["seq"])["code"] == "nothing_to_undo"


@pytest.mark.parametrize("command", [{"type": "clear"}, {"type": "randomize"}, {"type": "rewind", "generation": 0}])
def test_a_careful_command_asks_only_if_others_work_would_go(table, command):
    table.run(1)
    table.do("stamp", rle=GLIDER, by=2)
    assert table.refusal(**command, careful=True)["loses"]["edits"] == [{"by": 2, "action": "stamp", "count": 1}]
    table.do(**command, careful=True, by=2)


def test_going_back_says_that_it_has_paused_the_room(table):
    table.do("play")
    table.run(3)
    assert "paused" in table.do("rewind", generation=1)["notices"][0]
    assert table.do("rewind", generation=0)["notices"] == []


@pytest.mark.parametrize("manner", [{"careful": True}, {"lacks": [Power.REWIND]}])
def test_undoing_a_soup_that_has_run_is_going_back(table, manner):
    table.do("randomize")
    table.run(5)
    assert table.refusal("undo", **manner)["loses"]["generations"] == 5


@pytest.mark.parametrize(
    "command",
    [
        {"type": "erase", "box": ALL},
        {"type": "erase", "box": {**ALL, "x": 20}, "outside": True},
        {"type": "paint", "cells": [[x, y] for x in range(4) for y in range(4)], "alive": False},
        {"type": "stamp", "rle": "o9$9bo!", "mode": "copy"},
        {"type": "stamp", "rle": GLIDER, "mode": "xor"},
        {"type": "randomize", "box": ALL, "density": 0},
        {"type": "randomize", "density": 0},
    ],
)
def test_a_reserved_clear_cannot_be_had_by_another_command(any_table, command):
    any_table.do("stamp", rle=GLIDER)
    any_table.do("stamp", rle="9o!", x=22, y=22, **EDITOR)
    assert any_table.refusal(**command, **EDITOR)["code"] == "forbidden"


def test_with_clear_reserved_an_editor_erases_their_own_work_and_touches_up_others(any_table):
    table = any_table
    table.do("stamp", rle=GLIDER)
    table.do("stamp", rle="9o!", x=22, y=22, **EDITOR)
    table.do("erase", box={**ALL, "x": 20}, **EDITOR)
    table.do("move", box=ALL, dx=5, **EDITOR)
    for cell in ([6, 0], [7, 1]):
        table.do("paint", cells=[cell], alive=False, **EDITOR)
    assert table.refusal("paint", cells=[[5, 2]], alive=False, **EDITOR)["code"] == "forbidden"


def test_alone_on_a_board_an_editor_may_erase_what_their_work_has_become(table):
    table.do("stamp", rle=GLIDER, **EDITOR)
    table.run(20)
    assert table.do("erase", box=ALL, **EDITOR)["population"] == 0


def test_going_back_gives_no_other_reserved_power(table):
    theirs = table.do("paint", cells=[[0, 0]])
    assert table.refusal("undo", of=theirs["seq"], **EDITOR)["code"] == "forbidden"
    snapshot = Grid(8, 8).to_bytes()
    assert (
        table.refusal("restore", snapshot=1, attachment=snapshot, by=2, lacks=[Power.SETTINGS])["code"] == "forbidden"
    )
    table.do("clear", by=2)
    table.do("undo", by=2)
    assert table.refusal("redo", **EDITOR)["code"] == "forbidden"
