"""Coloured rooms over REST and sockets."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from engine import Grid, pictures, read_pattern
from engine.rule import LIFE, Coloured
from tests.support.clients import Person

BLINKER, BLOCK = [[4, 5], [5, 5], [6, 5]], [[20, 20], [21, 20], [20, 21], [21, 21]]
COLOURS = Coloured(LIFE).colours


@pytest.fixture
def ada(server):
    return Person(server.url, "Ada")


@pytest.fixture
def ben(server):
    return Person(server.url, "Ben")


@pytest.fixture
def room(ada, ben):
    room = ada.new_room(width=32, height=32, colours=True)
    ada.do(room, "paint", cells=BLINKER)
    ben.do(room, "stamp", rle="2o$2o!", x=20, y=20)
    return room


def colours_in(picture):
    return {"#" + bytes(colour).hex() for _, colour in Image.open(BytesIO(picture)).convert("RGB").getcolors()}


def test_the_board_has_two_states_unless_all_are_asked_for(ada, ben, room):
    about = ada.http.get(f"rooms/{room}/").json()
    assert (about["rule"], about["colours"]) == ("B3/S23", True)
    assert ada.board(room)["rle"] == "x = 18, y = 17, rule = B3/S23\n3o15$16b2o$16b2o!\n"
    assert "scores" not in ada.board(room)
    assert read_pattern(ada.http.get(f"rooms/{room}/board.rle").text).rule == LIFE

    assert ada.board(room, states="all")["rle"] == "x = 18, y = 17, rule = LifeColours\n3B15$16.2C$16.2C!\n"
    corner = ada.board(room, states="all", x=0, y=0, width=8, height=8)
    assert corner["rle"].endswith("3B!\n")
    assert corner["scores"] == [
        {"id": ada.id, "name": "Ada", "state": 2, "population": 3},
        {"id": ben.id, "name": "Ben", "state": 3, "population": 4},
    ]


def test_forks_and_snapshots_keep_colours_and_whose_they_are(ada, ben, room):
    before = ada.board(room, states="all")
    fork = ben.http.post(f"rooms/{room}/fork/").json()["slug"]
    snapshot = ada.http.post(f"rooms/{room}/snapshots/", json={"name": "Start"}).json()["id"]
    ada.do(room, "configure", colours=False)
    assert ada.board(room, states="all")["scores"] == []
    ada.do(room, "restore", snapshot=snapshot)
    for board in (ada.board(room, states="all"), ben.board(fork, states="all")):
        assert (board["rle"], board["scores"]) == (before["rle"], before["scores"])
    assert set(COLOURS[2:4]) <= colours_in(ben.http.get(f"{ben.url}/r/{fork}.png").content)


def test_a_coloured_file_is_drawn_in_colour_and_opens_as_nobody_s(ada, room):
    file = ada.http.get(f"rooms/{room}/board.rle", params={"states": "all"}).text
    for kind in ("png", "gif"):
        assert set(COLOURS[2:4]) <= colours_in(pictures.render(read_pattern(file), kind, width=160))
    saved = ada.http.post("patterns/", content=file, headers={"Content-Type": "text/plain"}).json()["slug"]
    opened = ada.board(ada.new_room(pattern=saved), states="all")
    assert (opened["population"], opened["scores"], set(read_pattern(opened["rle"]).states())) == (7, [], {1})


def test_a_thumbnail_of_a_large_board_shows_a_lone_cell_s_colour():
    board = Grid(1000, 700, Coloured(LIFE))
    board.set_states([(0, 0), (501, 333), (999, 699)], [1, 251, 2])
    assert {COLOURS[state] for state in (1, 2, 251)} < colours_in(pictures.thumbnail(board))


def test_a_client_of_the_release_replays_the_same_steps_without_the_colours(ada, ben, room):
    with ada.connect(room) as old, ada.connect(room, "?frames=rle") as bot:
        key = old.until("key")
        assert (key["planes"], key["definition"]["kernel"], key["state"]["rule"]) == (["cells"], "table", "B3/S23")
        assert bot.until("board")["rle"] == ada.board(room)["rle"]
        ben.do(room, "paint", cells=BLINKER[:2])
        replica = old.catch_up(old.do("step", generations=3))
    assert replica.cells == ada.cells(room)
    assert np.max(replica.grid) == 1
    assert [message["type"] for message in old.received].count("key") == 1


@pytest.mark.parametrize(
    "fields", [{"topology": "infinite"}, {"rule": "WireWorld"}, {"rule": "Life:T0,20"}, {"rule": "R21,C2,S9,B7"}]
)
def test_a_room_that_cannot_have_colours_is_refused(ada, fields):
    response = ada.http.post("rooms/", json={"colours": True, **fields})
    assert response.status_code == 400
    assert response.json()["detail"].startswith("Colours need")


def test_a_budget_comes_with_a_new_room_and_says_what_is_left(ada, ben):
    budget = {"cells": 5, "seconds": 86_400}
    room = ada.new_room(colours=True, budget=budget)
    assert ben.do(room, "paint", cells=BLOCK)["budget_left"] == 1
    refused = ben.send(room, "paint", cells=BLINKER)
    assert (refused.status_code, refused.json()["code"]) == (409, "over_budget")
    assert ben.http.get(f"rooms/{room}/budget/").json() == {"budget": budget, "budget_left": 1}
    assert ben.send(room, "configure", budget=None).status_code == 403
    assert ada.send(room, "configure", budget={"cells": 0, "seconds": 1}).status_code == 400
    ada.do(room, "configure", budget=None)
    assert ben.http.get(f"rooms/{room}/budget/").json() == {"budget": None, "budget_left": None}
