"""Matches on real servers, played as a bot would."""

import runpy
import sys
from pathlib import Path

import pytest

from engine import read_pattern
from tests.support.clients import Person
from tests.support.services import eventually


class Player(Person):
    def new_match(self, **fields):
        response = self.http.post("matches/", json=fields)
        assert response.status_code == 201, response.text
        return response.json()["slug"]

    def match(self, room):
        return self.http.get(f"rooms/{room}/match/").raise_for_status().json()

    def ask(self, room, what):
        return self.http.post(f"rooms/{room}/match/{what}/")

    def cells_in(self, room, state):
        board = self.board(room, states="all")
        pattern = read_pattern(board["rle"])
        return (pattern.cells()[pattern.states() == state] + (board["x"], board["y"])).tolist()


@pytest.fixture
def players(server):
    return [Player(server.url, name) for name in ("Ada", "Ben", "Cat")]


def refusal(response):
    return response.status_code, response.json()["code"]


def test_two_bots_play_over_rest_and_a_socket_while_a_third_watches(deployment):
    ada, ben, cat = (Player(deployment.url, name) for name in ("Ada", "Ben", "Cat"))
    room = ada.new_match(seed=7, clock=600)
    assert (ada.match(room)["state"], len(ada.cells(room))) == ("waiting", 80)
    assert ben.ask(room, "join").json()["state"] == "playing"
    assert refusal(cat.ask(room, "join")) == (409, "seat_taken")
    assert refusal(ben.send(room, "turn")) == refusal(cat.send(room, "turn")) == (409, "not_your_turn")
    assert refusal(ada.send(room, "turn", kill=[99, 0])) == (400, "illegal_move")
    assert refusal(ada.send(room, "clear")) == refusal(ada.send(room, "take_back", person=ben.id)) == (403, "forbidden")
    assert refusal(ada.send(room, "tell", news="timeout", facts={"round": 1})) == (400, "invalid")

    with ben.connect(room, "?frames=rle") as socket, cat.connect(room) as watcher:
        kill = ada.cells_in(room, 3)[0]
        for _ in range(2):  # a repeat is not a second turn
            assert ada.do(room, "turn", kill=kill, id="first")["generation"] == 1
        assert socket.do("turn")["generation"] == 2
        watcher.until("key", "step", where=lambda frame: frame["generation"] == 2)
        assert (watcher.replica.state["play"]["turn"], watcher.replica.cells) == (ada.id, ada.cells(room))
        assert socket.do("resign")["type"] == "ack"

    match, scores = cat.match(room), cat.board(room, states="all")["scores"]
    assert (match["state"], match["winner"], match["turn"]) == ("over", ada.id, None)
    assert [{field: player[field] for field in scores[0]} for player in match["players"]] == scores
    assert cat.http.get(f"rooms/{room}/match/moves/").json()["moves"] == [{"kill": kill}, {}]


def test_the_computer_answers_and_moves_first_in_the_rematch(deployment):
    ada = Player(deployment.url, "Ada")
    room = ada.new_match(opponent="computer", level="hard", seed="any", clock=600)
    assert [player["name"] for player in ada.match(room)["players"]] == ["Ada", "Computer (hard)"]
    assert refusal(ada.ask(room, "rematch")) == (409, "match_not_over")
    ada.do(room, "turn")
    eventually(lambda: ada.match(room)["round"] == 2, 120)
    ada.do(room, "resign")
    again = ada.ask(room, "rematch").json()["slug"]
    eventually(lambda: ada.match(again)["turn"] == ada.id, 60)
    assert ada.match(again)["generation"] == 1


def test_the_clock_passes_for_someone_who_has_gone(players):
    ada, ben, _ = players
    room = ada.new_match(seed=7, clock=1)
    ben.ask(room, "join")
    eventually(lambda: ben.match(room)["players"][0]["missed"])
    assert ben.http.get(f"rooms/{room}/match/moves/").json()["moves"][0] == {}


def test_a_rematch_changes_seats_and_keeps_one_for_the_other_player(players):
    ada, ben, cat = players
    room = ada.new_match(clock=600)
    ben.ask(room, "join")
    ada.do(room, "resign")
    assert refusal(cat.ask(room, "rematch")) == (403, "forbidden")
    deleted = ada.ask(room, "rematch").json()["slug"]
    ada.http.delete(f"rooms/{deleted}/")
    again = ada.ask(room, "rematch").json()["slug"]
    assert ada.ask(room, "rematch").json()["slug"] == cat.match(room)["rematch"]["slug"] == again != deleted
    assert refusal(cat.ask(again, "join")) == (409, "seat_taken")
    assert ben.ask(room, "rematch").json()["slug"] == again
    match = cat.match(again)
    assert (match["turn"], match["clock"]) == (ben.id, 600)
    assert [score["id"] for score in cat.board(again, states="all")["scores"]] == [ben.id, ada.id]


def test_the_owner_cannot_shut_the_opponent_out(players):
    ada, ben, cat = players
    room = ada.new_match(clock=600)
    ben.ask(room, "join")
    cat.ask(room, "join")
    assert refusal(ada.http.patch(f"rooms/{room}/members/{ben.id}/", json={"removed": True})) == (403, "forbidden")
    for path, changes in {
        f"members/{cat.id}/": {"removed": True},
        f"members/{ben.id}/": {"role": "viewer", "muted": True},
        "": {"visibility": "private", "stay": [], "locked": True},
    }.items():
        ada.http.patch(f"rooms/{room}/{path}", json=changes).raise_for_status()
    ada.do(room, "turn")
    ben.do(room, "turn")


def test_a_copy_of_a_match_is_an_ordinary_room(players):
    ada = players[0]
    copy = ada.http.post(f"rooms/{ada.new_match()}/fork/").json()["slug"]
    ada.do(copy, "step")
    assert refusal(ada.http.get(f"rooms/{copy}/match/")) == refusal(ada.ask(copy, "join")) == (404, "not_found")
    assert refusal(ada.send(copy, "turn")) == (400, "invalid")


def test_it_rejects_a_match_that_it_cannot_make(players):
    for fields in ({"level": "hard"}, {"opponent": "Ben"}, {"opponent": "computer", "level": "x"}, {"clock": 0}):
        assert refusal(players[0].http.post("matches/", json=fields)) == (400, "invalid")


def test_the_example_bot_plays_a_match_to_its_end(server, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["match_bot.py", server.url])
    runpy.run_path(str(Path(__file__).parents[3] / "docs/examples/match_bot.py"), run_name="__main__")
    assert capsys.readouterr().out.endswith("Computer (easy) wins\n")
