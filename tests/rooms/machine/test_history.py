from engine import Grid
from rooms import limits
from rooms.machine.timeline import timeline
from tests.support.samples import GLIDER


def test_rewind_goes_to_the_last_moment_at_that_generation_edits_included(any_table):
    table = any_table
    table.do("stamp", rle=GLIDER)
    table.run(2)
    table.do("paint", cells=[[20, 20]])
    at_two = table.cells
    table.do("play")
    table.run(5)
    table.do("rewind", generation=2)
    assert (table.cells, table.generation, table.room.running) == (at_two, 2, False)


def test_rewind_follows_the_current_line_and_not_an_abandoned_one(table):
    table.do("stamp", rle=GLIDER)
    table.run(3)
    table.do("stamp", rle="2o$2o!", x=20, y=20)
    table.run(7)
    table.do("rewind", generation=1)
    assert table.refusal("rewind", generation=5)["code"] == "not_in_history"
    table.run(8)
    assert table.do("rewind", generation=5)["population"] == 5


def test_a_rewind_can_be_undone(table):
    table.do("stamp", rle=GLIDER)
    table.run(10)
    later = table.cells
    for generation in (8, 4, 1):
        table.do("rewind", generation=generation, gesture="scrub")
    table.do("undo")
    assert (table.cells, table.generation) == (later, 10)


def test_one_command_returns_to_the_last_edit_again_and_again(table):
    table.run(3)
    table.do("stamp", rle=GLIDER)
    drawn = table.cells
    for _ in range(2):
        table.run(9)
        table.do("rewind", to="last_edit")
        assert (table.cells, table.generation) == (drawn, 3)


def test_a_timeline_can_be_scrubbed_back_and_then_forward(table):
    table.do("stamp", rle=GLIDER)
    table.run(4)
    table.do("pause")
    table.run(4)
    table.do("paint", cells=[[20, 20]], gesture="stroke")
    table.do("paint", cells=[[21, 20]], gesture="stroke")
    at_eight = table.cells
    table.run(2)
    _, stamp, stroke = timeline(table.room.history, table.room.now)["marks"]
    assert [(mark["action"], mark["generation"], mark["until"]) for mark in (stamp, stroke)] == [
        ("stamp", 0, 8),
        ("paint", 8, 10),
    ]
    assert table.do("rewind", seq=stamp["seq"], generation=6)["population"] == 5
    table.do("rewind", seq=stroke["seq"], generation=8)
    assert table.cells == at_eight
    assert table.refusal("rewind", seq=stamp["seq"], generation=9)["code"] == "not_in_history"


def test_history_stays_within_its_bytes_and_still_starts_with_a_board(new_table, monkeypatch):
    monkeypatch.setattr(limits, "HISTORY_BYTES", 5000)
    table = new_table(Grid(100, 100))
    for _ in range(20):
        table.do("randomize")
        table.run(1)
        table.do("paint", cells=[[0, 0]])
        table.room.history.forget_oldest()
    assert 2500 < sum(entry.size for entry in table.room.history.entries) <= 5000
    assert table.refusal("rewind", generation=1)["code"] == "not_in_history"
    table.do("rewind", generation=table.room.history.first.generation)


def test_what_rewinds_leave_behind_stays_on_the_timeline_until_the_board_changes(table):
    table.do("stamp", rle=GLIDER)
    table.run(8)
    table.do("paint", cells=[[20, 20]])
    table.run(2)
    for generation in (5, 3):
        table.do("rewind", generation=generation)
    future = timeline(table.room.history, table.room.now)["future"]
    assert [(mark["action"], mark["generation"], mark["until"]) for mark in future] == [
        ("stamp", 4, 8),
        ("paint", 8, 10),
    ]
    assert table.do("rewind", seq=future[1]["seq"], generation=8)["population"] == 6
    table.run(1)
    assert timeline(table.room.history, table.room.now)["future"] == []
