from tests.support.samples import GLIDER

BLOCK = [[20, 20], [21, 20], [20, 21], [21, 21]]
BLOCK_CELLS = set(map(tuple, BLOCK))


def test_undo_leaves_other_peoples_cells(any_table):
    table = any_table
    table.do("paint", cells=[[1, 1], [2, 2]], by=1)
    table.do("paint", cells=[[2, 2], [3, 3]], by=2)
    table.do("undo", by=1)
    assert table.cells == {(2, 2), (3, 3)}
    table.do("redo", by=1)
    assert table.cells == {(1, 1), (2, 2), (3, 3)}


def test_a_gesture_is_undone_whole_and_one_at_a_time(table):
    table.do("paint", cells=[[0, 0]], gesture="first")
    table.do("paint", cells=[[0, 0]], alive=False, gesture="second")
    table.do("paint", cells=[[9, 9]], by=2)
    table.do("paint", cells=[[0, 0], [1, 0]], gesture="second")
    table.do("undo")
    assert table.cells == {(0, 0), (9, 9)}
    table.do("undo")
    assert table.cells == {(9, 9)}
    assert table.refusal("undo")["code"] == "nothing_to_undo"


def test_a_new_edit_ends_what_could_be_redone(table):
    table.do("paint", cells=[[0, 0]])
    table.do("undo")
    table.do("paint", cells=[[1, 1]])
    assert table.refusal("redo")["code"] == "nothing_to_redo"


def test_once_generations_have_run_undo_offers_to_go_back(any_table):
    table = any_table
    table.do("paint", cells=BLOCK, by=2)
    table.do("play")
    table.run(7)
    table.do("stamp", rle=GLIDER)
    table.run(5)
    later = table.cells
    offer = table.refusal("undo")
    assert (offer["code"], offer["moment"]["generation"]) == ("generations_ran", 7)
    table.do("undo", rewind=True)
    assert (table.cells, table.generation, table.room.running) == (BLOCK_CELLS, 7, False)
    table.do("redo")
    assert (table.cells, table.generation) == (later, 12)


def test_undoing_a_clear_keeps_what_others_have_drawn_since(any_table):
    table = any_table
    table.do("paint", cells=BLOCK)
    table.run(9)
    table.do("clear")
    table.do("paint", cells=[[1, 1]], by=2)
    table.do("undo")
    assert (table.cells, table.generation) == (BLOCK_CELLS | {(1, 1)}, 9)
    table.do("undo", by=2)
    assert table.cells == BLOCK_CELLS


def test_a_randomize_can_be_undone_on_a_running_board(table):
    table.do("paint", cells=BLOCK)
    table.do("play")
    table.do("randomize")
    table.run(20)
    table.do("undo")
    assert (table.cells, table.generation, table.room.running) == (BLOCK_CELLS, 0, True)


def test_undo_asks_before_losing_someone_elses_work(table):
    table.do("randomize")
    table.run(3)
    table.do("paint", cells=BLOCK, by=2)
    assert table.refusal("undo")["code"] == "generations_ran"


def test_an_edit_under_someone_elses_clear_is_not_painted_back(table):
    table.do("paint", cells=BLOCK, by=2)
    table.do("paint", cells=BLOCK, alive=False)
    table.do("clear", by=2)
    assert table.refusal("undo")["code"] == "generations_ran"


def test_undo_and_redo_walk_back_and_forth_through_every_kind_of_change(any_table):
    table, boards = any_table, []
    commands = [
        {"type": "stamp", "rle": GLIDER},
        {"type": "randomize"},
        {"type": "paint", "cells": BLOCK},
        {"type": "configure", "rule": "B36/S23"},
        {"type": "clear"},
        {"type": "paint", "cells": [[3, 3]]},
    ]
    for command in commands:
        boards.append((table.cells, table.room.board.rule))
        table.do(**command)
    boards.append((table.cells, table.room.board.rule))
    for _ in range(2):
        for action, expected in [*(("undo", b) for b in boards[-2::-1]), *(("redo", b) for b in boards[1:])]:
            table.do(action)
            assert (table.cells, table.room.board.rule) == expected


def test_undo_passes_over_an_edit_that_was_rewound_away(table):
    table.do("paint", cells=BLOCK)
    table.run(2)
    table.do("paint", cells=[[1, 1]])
    table.do("rewind", generation=0, by=2)
    table.do("undo")
    assert table.cells == set()


def test_taking_back_replays_the_board_without_that_persons_scribbles(any_table, new_table):
    table, unspoilt = any_table, new_table()
    for each in (table, unspoilt):
        each.do("stamp", rle=GLIDER, x=5, y=5)
        each.run(3)
    table.do("paint", cells=[[6, 6], [7, 6], [8, 8], [5, 7]], by=2)
    table.do("stamp", rle="2o$2o!", x=1, y=25, by=3)
    for each in (table, unspoilt):
        each.run(6)
        each.do("paint", cells=BLOCK, by=4)
        each.run(2)
    table.do("take_back", person=2)
    assert table.cells == unspoilt.cells | {(1, 25), (2, 25), (1, 26), (2, 26)}
    table.do("take_back", person=3)
    assert (table.cells, table.generation) == (unspoilt.cells, 11)
    assert table.refusal("take_back", person=5)["code"] == "nothing_to_undo"
