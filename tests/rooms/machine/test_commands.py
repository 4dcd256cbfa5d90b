from itertools import product

import pytest

from common.errors import Refusal
from engine import Grid, InfinitePlane, read_pattern
from rooms import limits
from rooms.commands import parse_command
from rooms.machine import drawing
from rooms.machine.boards import whole_pattern
from tests.support.samples import GLIDER

GLIDER_CELLS = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}


def shifted(cells, dx, dy):
    return {(x + dx, y + dy) for x, y in cells}


def box(x, y, width, height):
    return {"x": x, "y": y, "width": width, "height": height}


@pytest.fixture(params=["as cells", "as layers"])
def either_size(request, monkeypatch):
    if request.param == "as layers":
        monkeypatch.setattr(limits, "MAX_PATCH_CELLS", 1)


def test_paint_sets_and_clears_cells(any_table):
    any_table.do("paint", cells=[[1, 0], [2, 1], [2, 1]])
    any_table.do("paint", cells=[[1, 0]], alive=False)
    assert any_table.cells == {(2, 1)}


def test_a_stamped_glider_moves_one_cell_in_four_steps(any_table):
    any_table.do("stamp", rle=GLIDER, x=10, y=10)
    assert any_table.do("step", generations=4)["generation"] == 4
    assert any_table.cells == shifted(GLIDER_CELLS, 11, 11)


@pytest.mark.usefixtures("either_size")
class TestDrawing:
    def test_a_stamp_wraps_on_a_torus(self, table):
        table.do("stamp", rle=GLIDER, x=31, y=-1)
        assert table.cells == {(0, 31), (1, 0), (31, 1), (0, 1), (1, 1)}

    @pytest.mark.parametrize(
        ("mode", "expected"),
        [
            ("or", {(0, 0), (1, 0), (2, 0), (5, 5)}),
            ("copy", {(0, 0), (2, 0), (5, 5)}),
            ("xor", {(1, 0), (2, 0), (5, 5)}),
        ],
    )
    def test_stamp_modes(self, any_table, mode, expected):
        any_table.do("paint", cells=[[0, 0], [1, 0], [5, 5]])
        any_table.do("stamp", rle="obo!", mode=mode)
        assert any_table.cells == expected

    def test_a_copy_stamp_clears_across_the_seam(self, table):
        table.do("paint", cells=[[0, 0], [2, 0]])
        table.do("stamp", rle="obo!", mode="copy", x=31)
        assert table.cells == {(31, 0), (1, 0), (2, 0)}

    def test_a_stamp_can_be_turned(self, any_table):
        any_table.do("stamp", rle="3o$o!", orientation=5)
        assert any_table.cells == {(0, 0), (1, 0), (1, 1), (1, 2)}

    def test_a_hexagonal_ship_flies_in_all_its_twelve_orientations(self, any_table):
        any_table.do("configure", rule="B2o/S2m34H")
        shapes, courses = set(), set()
        for orientation, sixths in product((0, 4), range(6)):
            any_table.do("clear")
            any_table.do("stamp", rle="2bo2$o$b4o!", x=10, y=10, orientation=orientation, sixths=sixths)
            before = any_table.cells
            any_table.do("step", generations=4)
            dx, dy = (late - early for late, early in zip(min(any_table.cells), min(before), strict=True))
            assert any_table.cells == shifted(before, dx, dy)
            shapes.add(frozenset(before))
            courses.add((dx, dy))
        assert len(shapes) == 12
        assert courses == {(2, 0), (2, 2), (0, 2), (-2, 0), (-2, -2), (0, -2)}

    def test_hexagons_are_moved_and_turned_by_sixths_in_their_states(self, any_table, monkeypatch):
        any_table.do("configure", rule="B2/S/C3H")
        any_table.do("stamp", rle="x = 3, y = 1, rule = B2/S/C3H\nA.B!", x=5, y=5)
        any_table.do("move", box=box(2, 3, 9, 9), dx=10, sixths=1)
        assert any_table.cells == {(12, 3), (14, 5)}
        assert any_table.room.board.extract().states().tolist() == [1, 2]
        monkeypatch.setattr(drawing, "MOST_LISTED", 1)
        assert any_table.refusal("move", box=box(12, 3, 3, 3), sixths=1)["code"] == "pattern_too_large"

    def test_squares_are_not_turned_by_sixths(self, table):
        assert table.refusal("stamp", rle=GLIDER, sixths=1)["code"] == "invalid"

    @pytest.mark.parametrize(("outside", "left"), [(False, {(9, 9)}), (True, {(1, 1), (2, 2)})])
    def test_erase(self, any_table, outside, left):
        any_table.do("paint", cells=[[1, 1], [2, 2], [9, 9]])
        any_table.do("erase", box=box(0, 0, 4, 4), outside=outside)
        assert any_table.cells == left

    def test_a_move_may_overlap_its_source(self, any_table):
        any_table.do("stamp", rle=GLIDER, x=5, y=5)
        any_table.do("move", box=box(4, 4, 5, 5), dx=-1)
        assert any_table.cells == shifted(GLIDER_CELLS, 4, 5)

    def test_a_random_fill_stays_in_its_box(self, any_table):
        any_table.do("paint", cells=[[20, 20]])
        any_table.do("randomize", box=box(3, 4, 2, 5), density=1)
        assert any_table.cells == {(x, y) for x in (3, 4) for y in range(4, 9)} | {(20, 20)}

    def test_a_move_over_a_dead_edge_loses_nothing(self, new_table):
        table = new_table(Grid(8, 8, topology="bounded"))
        table.do("stamp", rle=GLIDER)
        assert table.refusal("move", box=box(0, 0, 3, 3), dx=-1)["code"] == "does_not_fit"


@pytest.mark.parametrize(
    ("topology", "stamp", "needs"),
    [("torus", {"rle": "12o!"}, (12, 8)), ("bounded", {"rle": GLIDER, "x": 7, "y": -2}, (10, 10))],
)
def test_a_stamp_that_does_not_fit_is_refused_with_the_size_it_needs(new_table, topology, stamp, needs):
    refusal = new_table(Grid(8, 8, topology=topology)).refusal("stamp", **stamp)
    assert (refusal["code"], refusal["width"], refusal["height"]) == ("does_not_fit", *needs)


@pytest.mark.parametrize(
    ("rule", "named"), [("B36/S23", ["B36/S23"]), ("Life:K8*,8", [":K8*,8"]), ("Life:P8,8", [":P8,8"]), ("Life:T8", [])]
)
def test_a_stamp_for_another_rule_or_grid_says_so(new_table, rule, named):
    notices = new_table(Grid(8, 8)).do("stamp", rle=f"x = 1, y = 1, rule = {rule}\no!")["notices"]
    assert all(name in notice for name, notice in zip(named, notices, strict=True))


def test_randomize_follows_its_density_and_clear_resets_the_generation(new_table):
    table = new_table(Grid(200, 200))
    assert table.do("randomize", density=0.2)["population"] == pytest.approx(8000, rel=0.05)
    table.run(3)
    assert table.do("clear")["generation"] == 0
    assert table.cells == set()


def test_a_seed_gives_a_room_the_soup_that_it_gives_the_engine(new_table):
    table, grid = new_table(Grid(20, 20)), Grid(20, 20)
    grid.randomize(0.35, seed=0)
    for box in (None, {"x": 0, "y": 0, "width": 20, "height": 20}):
        table.do("randomize", seed=0, box=box)
        assert table.cells == set(map(tuple, grid.extract().cells().tolist()))
        table.do("clear")


def test_reshaping_loses_no_cell(table):
    table.do("stamp", rle=GLIDER, x=20, y=2)
    table.run(4)
    table.do("configure", width=100, topology="bounded", rule="HighLife")
    assert (table.cells, table.generation) == (shifted(GLIDER_CELLS, 21, 3), 4)
    assert (table.room.board.width, table.room.board.height, str(table.room.board.rule)) == (100, 32, "B36/S23")
    table.do("configure", width=10)
    assert table.cells == shifted(GLIDER_CELLS, 4, 15)
    table.do("configure", topology="infinite")
    table.do("move", box=box(0, 0, 20, 20), dx=-1000)
    table.do("configure", topology="torus", width=9, height=9)
    assert table.cells == shifted(GLIDER_CELLS, 3, 3)


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"width": 4}, "does_not_fit"),
        ({"rule": "B9/S"}, "unsupported_rule"),
        ({"rule": "/0/3", "topology": "infinite"}, "unsupported_rule"),
        ({"width": 50, "topology": "infinite"}, "invalid"),
    ],
)
def test_a_bad_reshaping_changes_nothing(table, change, code):
    table.do("stamp", rle="5o!")
    assert table.refusal("configure", **change)["code"] == code


def test_a_step_that_takes_too_long_changes_nothing(new_table, monkeypatch):
    monkeypatch.setattr(limits, "COMMAND_SECONDS", 0.01)
    table = new_table(Grid(512, 512, "B2/S"))
    table.do("randomize")
    table.run(2)
    assert table.refusal("step", generations=10**9)["code"] == "too_slow"


def test_a_command_that_crashes_halfway_is_refused_and_changes_nothing(table, monkeypatch):
    def crash(board, command):
        board.set_cells([(9, 9)], True)
        raise RuntimeError

    table.do("stamp", rle=GLIDER)
    table.run(3)
    monkeypatch.setattr(drawing, "paint", crash)
    assert table.refusal("paint", cells=[[0, 0]])["code"] == "failed"
    table.do("step")


def test_a_repeat_gets_the_stored_answer_even_after_a_rewind(table):
    first = table.do("step", id="once")
    table.do("rewind", generation=0)
    assert table.do("step", id="once") == first
    assert table.generation == 0
    assert table.do("step", id="once", by=2)["generation"] == 1


def test_a_refused_command_stays_refused(table):
    first = table.refusal("undo", id="early")
    table.do("paint", cells=[[0, 0]])
    assert table.refusal("undo", id="early") == first


@pytest.mark.parametrize("change", [{"type": "step"}, {"type": "paint", "cells": [[5, 5]], "by": 2}])
def test_a_conditional_command_is_refused_once_the_board_has_changed(table, change):
    version = table.do("paint", cells=[[0, 0]])["version"]
    table.do("speed", generations_per_second=5)
    version = table.do("paint", cells=[[1, 0]], if_version=version)["version"]
    table.do(**change)
    assert table.refusal("clear", if_version=version)["code"] == "board_changed"


def test_a_room_pauses_and_says_why_at_the_last_generation(table):
    table.do("play")
    table.room.advance(2**60, seconds=10)
    assert (table.generation, table.room.running) == (limits.MAX_GENERATION, False)
    assert "last generation" in table.room.notice


@pytest.mark.parametrize(
    "data",
    [
        None,
        {"type": "explode"},
        {"type": "paint"},
        {"type": "paint", "cells": [[0.5, 1]]},
        {"type": "paint", "cells": [[2**70, 1]]},
        {"type": "step", "generation": 4},
        {"type": "step", "generations": 0},
        {"type": "speed", "generations_per_second": 0},
        {"type": "stamp"},
        {"type": "rewind"},
        {"type": "play", "id": "a\0"},
        {"type": "configure", "width": 4097},
    ],
)
def test_a_malformed_command_is_invalid(data):
    with pytest.raises(Refusal) as caught:
        parse_command(data)
    assert caught.value.code == "invalid"


def test_a_room_whose_engine_fails_pauses_at_its_last_entry(table, monkeypatch):
    table.do("stamp", rle=GLIDER)
    table.do("play")
    monkeypatch.setattr(table.room.board, "advance", lambda *_, **__: 1 / 0)
    assert table.room.advance(1, seconds=1) == 0
    assert (table.cells, table.room.running) == (GLIDER_CELLS, False)
    assert table.room.notice.startswith("Paused")


def test_a_plane_that_outgrows_its_memory_pauses_and_says_why(new_table):
    table = new_table(InfinitePlane())
    table.room.board = InfinitePlane("B2/S", max_bytes=2**20)
    table.do("randomize")
    table.do("play")
    for _ in range(100):
        if table.room.running:
            table.room.advance(64, seconds=1)
    assert not table.room.running
    assert "memory" in table.room.notice
    assert table.room.board.population > 0


def test_a_glider_across_the_seams_stays_whole_when_the_torus_is_resized(table):
    table.do("stamp", rle=GLIDER, x=31, y=30)
    glider = read_pattern(GLIDER).body
    assert whole_pattern(table.room.board).body == glider
    for side in (64, 5):
        table.do("configure", width=side, height=side)
        assert table.room.board.extract().body == glider
        table.do("undo")


def test_a_box_may_wrap_and_a_move_may_turn_it(table):
    table.do("stamp", rle="3o$o!", x=31)
    table.do("move", box=box(31, 0, 4, 2), wrap=True, dx=10, orientation=5)
    assert table.cells == {(9, 0), (10, 0), (10, 1), (10, 2)}


def test_states_are_painted_and_one_that_the_rule_lacks_is_refused(new_table):
    table = new_table(Grid(8, 8, "/2/3"))
    table.do("paint", cells=[[1, 1], [2, 1]], state=2)
    table.do("paint", cells=[[2, 1]])
    assert table.room.board.extract().states().tolist() == [2, 1]
    assert table.refusal("paint", cells=[[0, 0]], state=3)["code"] == "invalid"
    assert "no state for 1 of the cells" in table.do("configure", rule="Life")["notices"][0]
    assert table.refusal("stamp", rle="x = 1, y = 1, rule = /2/3\nB!")["code"] == "invalid"
    table.do("undo")
    assert table.room.board.extract().states().tolist() == [2, 1]
