"""A teacher and her pupils, on a real server."""

import base64
import csv
import json

import httpx
import numpy as np
import pytest
from websockets.sync.client import connect

from tests.support.clients import Person

AREA = {"x": 0, "y": 0, "width": 6, "height": 6}
STILL = {"type": "is", "kind": "still life"}
CORNER = {(0, 0), (1, 0), (0, 1)}


class Teacher(Person):
    def make(self, **fields):
        return self.http.post("challenges/", json={"name": "Mend it", "goal": STILL, **fields})

    def wall(self, slug, person=None):
        headers = {"Authorization": f"Bearer {(person or self).token}"}
        return connect(f"{self.url.replace('http', 'ws', 1)}/ws/challenges/{slug}/", additional_headers=headers)


class Lesson:
    def __init__(self, url, **fields):
        self.url, self.teacher = url, Teacher(url, "Ms Lovelace")
        fields = fields or {"start": "2o$o!", "area": AREA, "max_cells": 2}
        self.slug = self.teacher.make(**fields).raise_for_status().json()["slug"]
        self.route = f"challenges/{self.slug}/"

    def join(self, name):
        pupil = Person(self.url, name)
        pupil.room = pupil.http.post(f"{self.route}attempts/").raise_for_status().json()["slug"]
        return pupil

    def results(self):
        return [(row["name"], row["solved"]) for row in self.teacher.http.get(f"{self.route}attempts/").json()]

    def show(self, room):
        self.teacher.http.put(f"{self.route}shown/", json={"room": room}).raise_for_status()


@pytest.fixture
def lesson(server):
    return Lesson(server.url)


def cells_of(picture):
    view = picture["view"]
    rows = np.frombuffer(base64.b64decode(picture["planes"]), np.uint8).reshape(view["height"], -1)
    return {(view["x"] + x, view["y"] + y) for y, x in np.argwhere(np.unpackbits(rows, 1, bitorder="little")).tolist()}


def check(person, room):
    return person.http.post(f"rooms/{room}/challenge/check/").raise_for_status().json()


def until(wall, condition):
    for _ in range(600):
        message = json.loads(wall.recv(60))
        if message["type"] == "wall":
            wall.send('{"type": "seen"}')
        if found := condition(message):
            return found
    raise AssertionError("The wall never showed it")


def test_a_pupil_tries_fails_goes_back_and_solves_while_the_wall_follows(deployment):
    lesson = Lesson(deployment.url)
    ada, _ = lesson.join("Ada"), lesson.join("Ben")
    assert ada.http.post(f"{lesson.route}attempts/").json()["slug"] == ada.room
    assert ada.cells(ada.room) == CORNER
    with lesson.teacher.wall(lesson.slug) as wall:
        ada.do(ada.room, "paint", cells=[[4, 4]])
        until(wall, lambda message: CORNER | {(4, 4)} in map(cells_of, message.get("boards", {}).values()))
        ada.do(ada.room, "step", generations=3)
        assert check(ada, ada.room)["detail"].startswith("It changes until generation 1 and settles as 4 cells, but")
        until(wall, lambda message: 3 in [board["generation"] for board in message.get("boards", {}).values()])

        ada.do(ada.room, "rewind", generation=0)
        ada.do(ada.room, "paint", cells=[[4, 4]], alive=False)
        lesson.teacher.do(ada.room, "paint", cells=[[1, 1]])
        assert check(ada, ada.room)["solved"]
        wanted = [("Ada", True, 2), ("Ben", False, 0)]
        until(wall, lambda message: [(p["name"], p["solved"], p["tries"]) for p in message.get("pupils", [])] == wanted)

        ada.do(ada.room, "clear")
        assert not check(ada, ada.room)["solved"]
        assert lesson.results() == [("Ada", True), ("Ben", False)]
        lesson.teacher.http.delete(lesson.route).raise_for_status()
        assert until(wall, lambda message: message.get("code")) == "not_found"
    assert ada.http.get(f"rooms/{ada.room}/").status_code == 404


def test_the_wall_finds_a_drawing_that_may_be_anywhere(server):
    lesson = Lesson(server.url, start="")
    ada = lesson.join("Ada")
    ada.do(ada.room, "paint", cells=[[-900, 70]])
    with lesson.teacher.wall(lesson.slug) as wall:
        assert [cells_of(board) for board in until(wall, lambda message: message.get("boards")).values()] == [
            {(-900, 70)}
        ]


def test_a_pupil_cannot_change_the_rules_or_let_anyone_in(lesson):
    ada, ben = lesson.join("Ada"), lesson.join("Ben")
    for person in (ada, lesson.teacher):
        room = f"rooms/{ada.room}/"
        answers = [
            person.send(ada.room, "configure", rule="B/S012345678"),
            person.send(ada.room, "configure", topology="bounded", width=3, height=3),
            person.send(ada.room, "randomize"),
            person.send(ada.room, "take_back", person=ada.id),
            person.http.patch(room, json={"visibility": "public"}),
            person.http.get(f"{room}links/"),
            person.http.patch(f"{room}members/{lesson.teacher.id}/", json={"removed": True}),
        ]
        assert [answer.status_code for answer in answers] == [403] * len(answers)
    for path in ("", "board/", "challenge/", "history/"):
        assert ben.http.get(f"rooms/{ada.room}/{path}").status_code == 404
    with ben.connect(ada.room) as socket, lesson.teacher.wall(lesson.slug, ben) as wall:
        assert socket.receive()["code"] == "not_found"
        assert json.loads(wall.recv(60))["code"] == "forbidden"
    copy = ada.http.post(f"rooms/{ada.room}/fork/", json={}).json()["slug"]
    assert ada.http.post(f"rooms/{copy}/challenge/check/").status_code == 404


def test_only_the_attempt_on_show_is_open_to_the_class_and_only_to_watch(lesson):
    ada, ben, stranger = lesson.join("Ada"), lesson.join("Ben"), Person(lesson.url)
    with ben.connect(ben.room) as own:
        own.until("key")
        lesson.show(ada.room)
        own.until("challenge")
    assert ben.http.get(f"rooms/{ben.room}/challenge/").json()["shown"]["room"] == ada.room
    late = lesson.join("Cy")
    assert ben.cells(ada.room) == late.cells(ada.room) == CORNER
    assert ben.send(ada.room, "paint", cells=[[1, 1]]).status_code == 403
    assert ben.http.post(f"rooms/{ada.room}/challenge/check/").status_code == 403
    assert stranger.http.get(f"rooms/{ada.room}/").status_code == 404
    with ben.connect(ada.room) as watching:
        watching.until("key")
        lesson.show(late.room)
        assert watching.until("error")["code"] == "not_found"
    lesson.show(None)
    opened = [
        person.http.get(f"rooms/{room}/").status_code
        for person in (ben, lesson.teacher)
        for room in (ada.room, late.room)
    ]
    assert opened == [404, 404, 200, 200]
    assert lesson.teacher.http.get("rooms/?mine=true").json()["results"] == []


def test_sending_cells_counts_as_a_try_and_the_course_remembers_it(server):
    ada, block = Person(server.url), {"cells": [[0, 0], [0, 1], [1, 0], [1, 1]]}
    assert httpx.post(f"{server.url}/api/v1/challenges/still-life/check/", json=block).json()["solved"]
    assert not ada.http.post("challenges/blinker/check/", json=block).json()["solved"]
    assert ada.http.post("challenges/still-life/check/", json=block).json()["solved"]
    listed = ada.http.get("challenges/").json()["results"]
    assert len(listed) >= 12
    assert [challenge["slug"] for challenge in listed if challenge["solved"]] == ["still-life"]


def test_names_stay_text_in_the_results(lesson):
    names = ["=1+1", "+SUM(A1)", "-2", "@x", "\uff1d1", "007", "TRUE", 'Zoë "Z", jr;=1']
    for name in names:
        lesson.join(name)
    response = lesson.teacher.http.get(f"{lesson.route}attempts/?format=csv")
    rows = list(csv.DictReader(response.content.decode("utf-8-sig").splitlines()))
    assert [row["name"] for row in rows] == [f"'{name}" for name in names[:-1]] + names[-1:]
    assert {(row["solved"], row["tries"]) for row in rows} == {("no", "0")}
    assert Person(lesson.url).http.get(f"{lesson.route}attempts/?format=csv").json()["code"] == "forbidden"


@pytest.mark.parametrize(
    ("start", "cells"),
    [
        ("#CXRLE Pos=-70,5 Gen=9\r\nx = 2, y = 2, rule = B3/S23:T64,64\r\n2o$o!", CORNER),
        ("x = 9, y = 9\n2$3bo!", {(3, 2)}),
        ("OO\nO.", CORNER),
    ],
)
def test_the_start_lies_at_the_origin_however_it_was_saved(server, start, cells):
    ada = Lesson(server.url, start=start).join("Ada")
    assert (ada.cells(ada.room), ada.board(ada.room)["generation"]) == (cells, 0)


def test_a_challenge_may_have_more_than_two_states(server):
    target = {"x": 4, "y": 0, "width": 1, "height": 1}
    lesson = Lesson(server.url, rule="/2/3", start="BA$BA!", goal={"type": "reaches", "box": target, "within": 9})
    ada = lesson.join("Ada")
    assert check(ada, ada.room)["detail"] == "It reaches the target at generation 3."
    ada.do(ada.room, "paint", cells=[[2, 0], [2, 1]], state=2)
    assert not check(ada, ada.room)["solved"]


@pytest.mark.parametrize(
    ("fields", "sentence"),
    [
        ({"goal": {"type": "dies"}}, "It needs the field `within`."),
        ({"goal": "dies"}, "It must be an object."),
        ({"area": {**AREA, "width": 0}}, "The area cannot be used."),
        ({"area": {**AREA, "x": -(10**6) - 1}}, "up to 1,000,000 from 0"),
        ({"area": {**AREA, "depth": 1}}, "depth"),
        ({"max_cells": 0}, "must be at least 1"),
        ({"start": "2o$z?!"}, "RLE is made of"),
        ({"start": "300000o!"}, "up to 200,000 cells"),
        ({"rule": "B0/S8"}, "would fill at once"),
        ({"rule": "B3/S23", "start": "x = 2, y = 1, rule = /2/3\nAB!"}, "no state 2"),
        ({"start": "o!", "goal": {"type": "reaches", "box": AREA, "within": 5}}, "nothing to do"),
        ({"area": AREA, "goal": {"type": "reaches", "box": AREA, "within": 5}}, "within the target"),
    ],
)
def test_a_challenge_that_cannot_be_used_is_refused_with_the_reason(server, fields, sentence):
    response = Teacher(server.url).make(**fields)
    assert (response.status_code, sentence in response.json()["detail"]) == (400, True), response.text
