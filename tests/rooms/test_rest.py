"""The rooms' REST routes, against both deployments."""

from io import BytesIO

import httpx
import pytest
from PIL import Image

from engine import read_pattern
from tests.support.clients import Person
from tests.support.samples import GLIDER, GOSPER_GUN
from tests.support.services import eventually


def test_a_new_room_is_paused_and_empty(ada, room):
    board = ada.board(room)
    assert (board["generation"], board["population"], board["running"]) == (0, 0, False)
    described = ada.http.get(f"rooms/{room}/").json()
    assert [described[field] for field in ("width", "height", "topology", "role")] == [64, 48, "torus", "owner"]


def test_the_board_includes_every_acknowledged_command(ada, ben, room):
    ada.do(room, "stamp", rle=GLIDER, x=10, y=10)
    assert ben.do(room, "step", generations=4)["generation"] == 4
    board = ada.board(room)
    assert (board["x"], board["y"], board["rle"]) == (11, 11, "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n")
    assert ada.cells(room, x=0, y=13, width=13, height=1) == {(11, 13), (12, 13)}


def test_a_command_sent_twice_applies_once(ada, room):
    assert ada.do(room, "step", id="s") == ada.do(room, "step", id="s")
    assert ada.board(room)["generation"] == 1


def test_a_room_runs_at_its_speed_until_paused(ada, room):
    ada.do(room, "speed", generations_per_second=60)
    ada.do(room, "play")
    eventually(lambda: ada.board(room)["generation"] >= 20)
    paused_at = ada.do(room, "pause")["generation"]
    assert ada.do(room, "speed", generations_per_second="max")["generation"] == paused_at
    ada.do(room, "play")
    eventually(lambda: ada.board(room)["generation"] > 10**5)
    ada.do(room, "pause")


@pytest.mark.parametrize(
    ("command", "status", "code"),
    [
        ({"type": "explode"}, 400, "invalid"),
        ({"type": "stamp", "rle": "hello"}, 400, "unreadable_pattern"),
        ({"type": "stamp", "rle": "100o!"}, 400, "does_not_fit"),
        ({"type": "stamp", "pattern": "nothing"}, 404, "not_found"),
        ({"type": "undo"}, 409, "nothing_to_undo"),
    ],
)
def test_a_bad_command_is_refused_with_its_reason(ada, room, command, status, code):
    response = ada.send(room, id="bad", **command)
    assert (response.status_code, response.json()["code"], response.json()["id"]) == (status, code, "bad")
    assert response.json()["detail"]


@pytest.mark.parametrize("body", [b"{", b'{"type": "play", "id": "\\ud800"}', b'{"type": "play", "id": "\xff"}', b"[]"])
def test_a_body_that_is_no_command_is_a_400(ada, room, body):
    response = ada.http.post(f"rooms/{room}/commands/", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code == 400


@pytest.mark.parametrize(
    "fields", [{"width": 2}, {"rule": "nonsense"}, {"topology": "infinite", "width": 9}, {"default_role": "owner"}]
)
def test_a_room_that_cannot_be_is_refused(ada, fields):
    assert ada.http.post("rooms/", json=fields).status_code == 400


@pytest.mark.parametrize(
    ("source", "fields", "shape"),
    [
        (GOSPER_GUN, {}, ["infinite", None, None, "B3/S23"]),
        (GOSPER_GUN, {"width": 50, "height": 40}, ["torus", 50, 40, "B3/S23"]),
        (f"x = 36, y = 9, rule = B38/S23:P70,30\n{GOSPER_GUN}", {}, ["bounded", 70, 30, "B38/S23"]),
    ],
)
def test_a_pattern_opens_on_the_plane_unless_a_grid_is_named(ada, source, fields, shape):
    slug = ada.http.post("patterns/", json={"source": source}).json()["slug"]
    room = ada.http.post("rooms/", json={"pattern": slug, **fields}).json()
    assert [room[field] for field in ("topology", "width", "height", "rule")] == shape
    assert ada.board(room["slug"])["population"] == 36


def test_a_private_pattern_cannot_be_stamped_or_opened_by_others(ada, ben, room):
    slug = ada.http.post("patterns/", json={"source": GLIDER, "visibility": "private"}).json()["slug"]
    assert ben.send(room, "stamp", pattern=slug).status_code == 404
    assert ben.http.post("rooms/", json={"pattern": slug}).status_code == 404
    assert ada.do(room, "stamp", pattern=slug)["population"] == 5


@pytest.mark.parametrize("extension", ["rle", "mc"])
def test_a_downloaded_board_names_its_grid(ada, room, extension):
    ada.do(room, "stamp", rle=GLIDER, x=32, y=24)
    pattern = read_pattern(ada.http.get(f"rooms/{room}/board.{extension}").content)
    assert (pattern.population, str(pattern.grid), pattern.x, pattern.y) == (5, ":T64,48", 0, 0)


def test_the_largest_soup_goes_out_and_in_as_rle_but_more_is_refused(cluster):
    ada = Person(cluster.url)
    room = ada.new_room(width=4096, height=4096)
    population = ada.do(room, "randomize", density=0.5)["population"]
    rle = ada.board(room)["rle"]
    ada.do(room, "clear")

    def stamped():
        """This is about sizes. A busy machine can pass the time limit, which `benchmarks.heavy_rooms` measures."""
        answer = ada.send(room, "stamp", rle=rle).json()
        return answer.get("code") not in ("too_slow", "busy") and answer

    assert eventually(stamped, 150)["population"] == population
    assert ada.send(room, "stamp", rle=rle + " " * 3 * 2**20).json()["code"] == "pattern_too_large"


def test_a_room_may_be_sent_back_whole_but_its_board_changes_by_command(ada, room):
    path = f"rooms/{room}/"
    assert ada.http.patch(path, json={**ada.http.get(path).json(), "name": "New"}).json()["name"] == "New"
    assert "configure" in ada.http.patch(path, json={"width": 50}).json()["detail"]


def test_a_fork_is_ones_own_and_goes_its_own_way(ada, ben, room):
    ada.do(room, "stamp", rle=GLIDER)
    ada.do(room, "step", generations=4)
    fork = ben.http.post(f"rooms/{room}/fork/").json()
    assert (fork["role"], fork["generation"], ben.cells(fork["slug"])) == ("owner", 4, ada.cells(room))
    ben.do(fork["slug"], "clear")
    assert ada.board(room)["population"] == 5
    assert {r["slug"] for r in ben.http.get("rooms/?mine=true").json()["results"]} == {room, fork["slug"]}


def test_a_snapshot_restores_its_board_in_its_own_room_only(ada, ben, room):
    ada.do(room, "stamp", rle=GLIDER)
    ada.do(room, "step", generations=3)
    kept, snapshot = ada.cells(room), ada.http.post(f"rooms/{room}/snapshots/", json={"name": "Start"}).json()
    ada.do(room, "clear")
    assert (ben.do(room, "restore", snapshot=snapshot["id"])["generation"], ada.cells(room)) == (3, kept)
    assert ben.send(ben.new_room(), "restore", snapshot=snapshot["id"]).status_code == 404
    assert ben.http.delete(f"rooms/{room}/snapshots/{snapshot['id']}/").status_code == 403
    assert ada.http.delete(f"rooms/{room}/snapshots/{snapshot['id']}/").status_code == 204


def test_history_names_who_did_what(ada, ben, room):
    ben.do(room, "paint", cells=[[1, 1]])
    ada.do(room, "step", generations=5)
    history = ada.http.get(f"rooms/{room}/history/").json()
    assert [(m["action"], m["name"], m["until"]) for m in history["marks"]] == [
        ("create", None, 0),
        ("paint", "Ben", 5),
    ]


def test_the_lobby_lists_public_rooms_while_they_are_watched(deployment, ada, room):
    def lobby():
        return {found["slug"]: found for found in httpx.get(f"{deployment.url}/api/v1/rooms/").json()["results"]}

    public = ada.new_room(visibility="public")
    ada.do(public, "stamp", rle=GLIDER)
    assert public not in lobby()
    with ada.connect(public), ada.connect(room):
        listed = eventually(lambda: lobby().get(public))
        assert (listed["viewers"], listed["population"], room in lobby()) == (1, 5, False)
        assert Image.open(BytesIO(httpx.get(listed["thumbnail"]).content)).format == "PNG"
    eventually(lambda: public not in lobby())
