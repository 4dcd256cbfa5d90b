"""Rooms under rules of more than two states, and on other grids."""

import numpy as np
import pytest

from engine import Rule, evolve, read_pattern
from tests.support.clients import Person
from tests.support.deployment import Deployment

BRAIN_SHIP = "x = 2, y = 2, rule = /2/3\n2A$2B!"
SWAP = "@RULE Swap\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:permute\n{}\n@NAMES\n1 <b>one</b>\n"
ANY = "var a={0,1,2}\nvar b=a\nvar c=a\nvar d=a\n"


def pattern_of(person, room):
    return read_pattern(person.board(room)["rle"], all_states=True)


@pytest.fixture
def ada(server):
    return Person(server.url, "Ada")


def test_a_viewer_who_can_replay_gets_states_and_steps_and_an_older_one_gets_the_cells(ada):
    room = ada.new_room(rule="Brian's Brain", width=40, height=30)
    with ada.connect(room, "?replays=generations") as new, ada.connect(room) as old:
        for socket in (new, old):
            socket.until("key")
        new.do("stamp", rle="2A$2B!", x=5, y=20)
        new.do("paint", cells=[[30, 3]], state=2)
        painted = new.do("paint", cells=[[30, 3]], state=2)
        assert new.catch_up(painted).grid[3, 30] == 2
        ack = new.do("step", generations=7)
        assert new.catch_up(ack).grid[13:15, 5:7].tolist() == [[1, 1], [2, 2]]
        assert np.array_equal(old.catch_up(ack).grid, new.replica.grid > 0)
    kinds = [[message["type"] for message in socket.received] for socket in (new, old)]
    assert (kinds[0].count("key"), kinds[1].count("step")) == (1, 0)


def test_brians_brain_and_its_history_come_back_after_a_crash(tmp_path):
    with Deployment(tmp_path) as deployment:
        ada = Person(deployment.url)
        room = ada.new_room(rule="/2/3", width=400, height=400)
        ada.do(room, "stamp", rle=BRAIN_SHIP, x=390, y=390)
        ada.do(room, "step", generations=5)
        ada.do(room, "stamp", rle="300B$" * 300 + "!")
        before = ada.board(room)
        deployment.webs[0].kill()
        deployment.webs[0].start()
        assert ada.board(room) == before
        assert ada.do(room, "undo")["population"] == 4
        ada.do(room, "rewind", generation=0)
        assert (ada.board(room)["y"], pattern_of(ada, room)) == (390, read_pattern(BRAIN_SHIP))


@pytest.mark.parametrize(
    "rule",
    [
        "WireWorld:T0,0",
        "345/2/4:T0,0",
        "B3/S23:K40*,20",
        "R2,C2,S6-9,B7-8,NM:T0,0",
        "B3/S23:T30+3,20",
        "LifeHistory:T0,24",
    ],
)
def test_a_room_runs_as_the_engine_does_and_goes_back(ada, rule):
    room = ada.new_room(rule=rule)
    ada.do(room, "randomize", box={"x": 2, "y": 2, "width": 12, "height": 12}, density=0.5)
    start = read_pattern(ada.http.get(f"rooms/{room}/board.rle").text, all_states=True)
    ada.do(room, "step", generations=30)
    assert pattern_of(ada, room).body == evolve(start, 30).body
    ada.do(room, "undo", rewind=True)
    ada.do(room, "redo")
    ada.do(room, "rewind", generation=0)
    assert pattern_of(ada, room).body == start.body


def test_two_tables_of_one_name_do_not_meet_and_each_travels_with_its_board(ada):
    texts = [SWAP.format(ANY + f"1,a,b,c,d,{state}") for state in (2, 0)]
    rooms = [ada.new_room(rule=texts[0], width=8, height=8), ada.new_room(width=8, height=8)]
    ada.do(rooms[1], "configure", rule=texts[1])
    for room in rooms:
        ada.do(room, "stamp", rle="x = 2, y = 1, rule = Swap\nAB!")
        ada.do(room, "step")
    assert [pattern_of(ada, room).states().tolist() for room in rooms] == [[2, 2], [2]]
    assert [pattern_of(ada, room).rule for room in rooms] == [Rule.parse(text) for text in texts]
    assert Rule.parse(ada.http.get(f"rooms/{rooms[1]}/rule/").json()["text"]) == Rule.parse(texts[1])


def test_a_table_that_is_lacking_or_malformed_is_refused_by_name_or_line(ada):
    room = ada.new_room()
    assert ada.send(room, "stamp", rle="x = 1, y = 1, rule = Codd\nA!").json()["missing_rule"] == "Codd"
    assert ada.send(room, "configure", rule=SWAP.format("1,0,0,0,0,7")).json()["line"] == 6


def test_marks_are_kept_in_a_history_room_and_dropped_with_a_question(ada):
    marked, room = "x = 3, y = 1, rule = LifeHistory\nABC!", ada.new_room()
    assert "marks" in ada.do(room, "stamp", rle=marked)["notices"][0]
    ada.do(room, "configure", rule="LifeHistory")
    ada.do(room, "stamp", rle=marked)
    assert pattern_of(ada, room).states().tolist() == [1, 2, 3]
    assert ada.send(room, "configure", rule="Life", careful=True).json()["cells"] == 1
    assert ada.do(room, "configure", rule="Life")["population"] == 2


@pytest.mark.parametrize(("query", "states"), [("", [1, 1]), ("?states=all", [1, 2, 3])])
def test_a_saved_pattern_has_marks_in_a_room_only_if_it_was_saved_with_them(ada, query, states):
    source = "x = 3, y = 1, rule = LifeHistory\nABC!"
    slug = ada.http.post(f"/patterns/{query}", json={"source": source}).json()["slug"]
    room = ada.new_room(rule="LifeHistory")
    ada.do(room, "stamp", pattern=slug)
    assert pattern_of(ada, room).states().tolist() == states
    assert pattern_of(ada, ada.new_room(pattern=slug)).states().tolist() == states


def test_an_unreadable_stamp_is_refused_with_its_place(ada):
    refusal = ada.send(ada.new_room(), "stamp", rle="x = 3, y = 3\nbo$2b?o!").json()
    assert (refusal["code"], refusal["line"], refusal["column"]) == ("unreadable_pattern", 2, 6)
