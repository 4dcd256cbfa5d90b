import random

import msgspec
import numpy as np
import pytest

from engine import Grid
from rooms import limits
from rooms.hosting.reports import timeline
from rooms.machine.entries import Entry
from rooms.machine.history import History
from rooms.machine.room import Room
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
    _, stamp, stroke = timeline(table.room)["marks"]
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


def random_command(rng, table):
    def place():
        return {"x": rng.randrange(-4, 30), "y": rng.randrange(-4, 30)}

    return rng.choice(
        [
            {"type": "paint", "cells": [list(place().values()) for _ in range(6)], "gesture": rng.choice("ab")},
            {"type": "stamp", "rle": GLIDER, **place(), "mode": rng.choice(["or", "copy", "xor"])},
            {"type": "move", "box": {**place(), "width": 9, "height": 9}, "dx": 2},
            {"type": "randomize", "box": {**place(), "width": 9, "height": 9}},
            {"type": "step", "generations": rng.randint(1, 4)},
            {"type": "clear"},
            {"type": "configure", "topology": rng.choice(["torus", "bounded", "infinite"])},
            {"type": "rewind", "generation": rng.randint(0, table.generation)},
            {"type": "take_back", "person": rng.randint(1, 3)},
            *({"type": action, "rewind": rng.random() < 0.2} for action in ("undo", "undo", "redo")),
        ]
    )


@pytest.mark.parametrize("seed", range(8))
def test_the_stored_journal_rebuilds_every_moment(table, seed):
    rng, moments = random.Random(seed), []
    for _ in range(120):
        answer = table.send(by=rng.randint(1, 3), **random_command(rng, table))
        assert answer.get("code") != "failed"
        table.run(rng.choice([0, 0, 0, 2]))
        if rng.random() < 0.05:
            table.room.mark("checkpoint")
        moments.append((table.room.now, table.cells))
    table.room.mark("takeover")

    stored = msgspec.msgpack.encode(table.room.history.entries)
    reloaded = Room(History(msgspec.msgpack.decode(stored, type=list[Entry])), {}, np.random.default_rng())
    assert (table.cells_of(reloaded.board), reloaded.version) == (table.cells, table.room.version)
    for moment, cells in moments:
        assert table.cells_of(reloaded.history.board_at(moment)) == cells
