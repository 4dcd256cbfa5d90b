"""An edit is an edit at any size, and one that is refused has changed nothing."""

import numpy as np
import pytest

from engine import Grid, InfinitePlane, read_pattern
from engine.errors import OutOfMemory
from rooms import limits
from rooms.commands import Power
from rooms.machine import deadline, patches

BLOCK = "400o$" * 400 + "!"
EVERYWHERE = {"x": -(2**49), "y": -(2**49), "width": 2**50, "height": 2**50}


@pytest.fixture(params=["torus", "infinite"])
def table(request, new_table, monkeypatch):
    monkeypatch.setattr(limits, "COMMAND_SECONDS", 600)
    return new_table(Grid(512, 512) if request.param == "torus" else InfinitePlane())


def test_a_move_that_is_refused_leaves_the_pattern(new_table):
    rng, lines = np.random.default_rng(0), ["[M2]", *("." * (tile % 8) + "*$" for tile in range(200))]
    for level in range(4, 40):
        lines += [f"{level} {' '.join(map(str, row))}" for row in rng.integers(-200, 0, (200, 4)) + len(lines)]
    plane, pattern = InfinitePlane(), read_pattern("\n".join(lines))
    plane.paste(pattern, pattern.x, pattern.y - 1)
    table = new_table(plane)
    assert table.send("move", box=EVERYWHERE, dx=1, dy=1)["code"] == "pattern_too_large"
    assert table.room.board.population == pattern.population


def test_a_patch_that_fails_halfway_is_rolled_back(table, monkeypatch):
    def half(board, old, new):
        board.erase(old.bounds())
        raise OutOfMemory("No room.")

    table.do("stamp", rle=BLOCK)
    monkeypatch.setattr(patches, "_exchange", half)
    assert table.refusal("move", box={"x": 0, "y": 0, "width": 400, "height": 400}, dx=1)["code"] == "out_of_memory"


def test_a_large_stamp_is_undone_and_taken_back_as_a_glider_is(table):
    table.do("stamp", rle="2o$2o!", x=450, y=450, by=1)
    block = table.cells
    table.do("stamp", rle=BLOCK, by=2)
    table.do("paint", cells=[[5, 5]], by=1)
    table.do("undo", by=2)
    assert table.cells == block | {(5, 5)}
    table.do("redo", by=2)
    table.run(3)
    assert table.refusal("undo", by=2, lacks=[Power.REWIND])["code"] == "generations_ran"
    assert table.refusal("undo", by=2)["code"] == "generations_ran"
    table.do("take_back", person=2)
    assert (table.cells, table.generation) == (block, 3)


def test_taking_back_keeps_a_large_edit_of_someone_else(table):
    table.do("paint", cells=[[500, 500]], by=2)
    table.do("stamp", rle=BLOCK)
    assert table.do("take_back", person=2)["population"] == 400 * 400


def test_a_take_back_has_one_limit_for_all_of_its_stretches(table, monkeypatch):
    table.do("paint", cells=[[0, 0]], by=2)
    for _ in range(10):
        table.run(1)
        table.do("paint", cells=[[9, 9]])
    clock = iter(range(0, 10**6, 50))
    monkeypatch.setattr(deadline, "time", type("Clock", (), {"monotonic": lambda: next(clock)}))
    assert table.refusal("take_back", person=2)["code"] == "too_slow"


def test_a_take_back_says_when_history_is_too_short_for_all_of_it(table, monkeypatch):
    monkeypatch.setattr(limits, "HISTORY_ENTRIES", 4)
    for x in range(6):
        table.do("paint", cells=[[2 * x, 0]], by=2)
        table.room.mark("checkpoint")
    table.room.history.forget_oldest()
    answer = table.do("take_back", person=2)
    assert 0 < answer["population"] < 6
    assert "before it stays" in answer["notices"][0]
