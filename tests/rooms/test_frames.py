"""Watching a room over a real socket, against both deployments."""

import json

import pytest

from engine import InfinitePlane, read_pattern
from tests.support.clients import cells_of
from tests.support.samples import GLIDER, GOSPER_GUN


@pytest.mark.parametrize(("topology", "rule"), [("torus", "B3/S23"), ("bounded", "B2-a/S12")])
def test_viewers_who_replay_frames_agree_with_the_server(ada, ben, topology, rule):
    room = ada.new_room(width=70, height=45, topology=topology, rule=rule)
    ada.do(room, "randomize")
    ada.do(room, "speed", generations_per_second=60)
    with ada.connect(room) as first:
        first.do("play")
        first.during(0.3)
        with ben.connect(room) as second:
            for x in range(10):
                (first, second)[x % 2].do("stamp", rle=GLIDER, x=6 * x, y=20)
            first.until("step", where=lambda step: "checksum" in step)
            pause = second.do("pause")
            assert first.catch_up(pause).cells == second.catch_up(pause).cells == ada.cells(room)
    assert [message["type"] for message in first.received].count("key") == 1


def test_an_array_of_commands_applies_in_order_with_an_answer_each(ada, room):
    batch = [
        {"id": "a", "type": "paint", "cells": [[1, 1], [2, 2]]},
        {"id": "b", "type": "nonsense"},
        {"id": "c", "type": "paint", "cells": [[1, 1]], "alive": False},
    ]
    with ada.connect(room) as socket:
        for _ in range(2):
            socket.websocket.send(json.dumps(batch))
            answers = [socket.until("ack", "refused") for _ in batch]
            assert [(a["id"], a.get("population")) for a in answers] == [("a", 2), ("b", None), ("c", 1)]
    assert ada.cells(room) == {(2, 2)}


@pytest.mark.parametrize("message", ["{", b"\x00", "[" * 100_000, '{"type": "seen"}', '{"type": []}', "7"])
def test_nonsense_is_refused_and_the_socket_lives_on(ada, room, message):
    with ada.connect(room) as socket:
        socket.websocket.send(message)
        assert socket.until("refused")["code"] == "invalid"
        assert socket.do("step")["generation"] == 1


def test_a_script_gets_rle_boards_as_it_confirms_them(ada, room):
    with ada.connect(room, "?frames=rle", confirms=False) as script:
        first = script.receive()
        assert (first["type"], first["population"]) == ("board", 0)
        ada.do(room, "stamp", rle=GLIDER, x=5, y=5)
        ada.do(room, "step", generations=4)
        assert script.during(0.3) == []
        script.send("seen", frame=first["frame"])
        second = script.receive()
        assert (second["generation"], cells_of(second)) == (4, ada.cells(room))
        script.send("seen", frame=second["frame"])
        assert script.during(0.3) == []


def test_a_viewer_can_join_a_4096_square_soup(ada):
    room = ada.new_room(width=4096, height=4096)
    population = ada.do(room, "randomize")["population"]
    with ada.connect(room) as socket, ada.connect(room, "?frames=rle") as script:
        assert socket.until("key")["parts"] > 4
        assert socket.replica.grid.sum() == population
        board = script.receive()
        assert (board["rle"], board["population"]) == (None, population)


def test_a_running_soup_costs_a_viewer_under_3_kb_a_second(ada):
    room = ada.new_room(width=1024, height=1024)
    ada.do(room, "randomize")
    ada.do(room, "speed", generations_per_second=60)
    with ada.connect(room, replays=False) as socket:
        socket.until("key")
        before = socket.received_bytes
        ada.do(room, "play")
        last = socket.until("step", where=lambda step: step["generation"] >= 180)
        ada.do(room, "pause")
    assert (socket.received_bytes - before) / (last["generation"] / 60) < 3000


def test_a_room_too_fast_to_replay_sends_key_frames_as_they_are_confirmed(ada, room):
    ada.do(room, "stamp", rle=GLIDER)
    ada.do(room, "speed", generations_per_second="max")
    ada.do(room, "play")
    with ada.connect(room, confirms=False) as socket:
        first = socket.until("key")
        assert not [message for message in socket.during(0.4) if message["type"] in ("key", "step")]
        socket.send("seen", frame=first["frame"])
        assert socket.until("key")["generation"] > first["generation"]
    ada.do(room, "pause")


def test_a_viewer_who_asks_gets_a_new_key_frame(ada, room):
    with ada.connect(room) as socket:
        socket.catch_up(socket.do("stamp", rle=GLIDER))
        socket.send("resync")
        assert socket.until("key")["population"] == 5


def test_a_replayed_window_equals_the_workers_cells_when_a_glider_flies_in(ada):
    room, view = ada.new_room(topology="infinite"), {"x": 0, "y": 0, "width": 128, "height": 128}
    plane = InfinitePlane()
    for rle, x, y in ((GLIDER, -135, -135), (GOSPER_GUN, 60, 10)):
        ada.do(room, "stamp", rle=rle, x=x, y=y)
        plane.paste(read_pattern(rle), x, y)
    ada.do(room, "speed", generations_per_second=240)
    with ada.connect(room) as socket:
        socket.send("view", **view)
        assert socket.until("key", where=lambda key: key["x"] == -key["margin"])["x"] > -133
        socket.send("play", id="go")
        replayed = 0
        while socket.replica.generation < 600:
            replayed += socket.until("key", "step")["type"] == "step"
            later = plane.copy()  # a key frame may be of an earlier generation than the step before it
            later.advance(socket.replica.generation)
            expected = later.extract()
            everywhere = {(x + expected.x, y + expected.y) for x, y in expected.cells().tolist()}
            seen, truth = (
                {c for c in cells if 0 <= min(c) <= max(c) < 128} for cells in (socket.replica.cells, everywhere)
            )
            assert seen == truth
    ada.do(room, "pause")
    assert replayed > 5
    assert len({cell for cell in seen if cell[0] < 50}) == 5


def test_zoomed_out_a_viewer_gets_pictures(ada):
    room = ada.new_room(topology="infinite")
    ada.do(room, "stamp", rle=GOSPER_GUN)
    ack = ada.do(room, "step", generations=10**6)
    with ada.connect(room) as socket:
        socket.send("view", x=0, y=0, width=2**18, height=2**18, shift=10)
        picture = socket.until("key", where=lambda key: key["shift"] == 10)
        assert (picture["population"], socket.replica.grid.shape) == (ack["population"], (256, 256))
        assert socket.replica.grid.diagonal()[:240].all()
        assert not socket.replica.grid[100, 200]


def test_a_batch_too_heavy_for_one_turn_still_has_no_generation_within_it(ada):
    room = ada.new_room(width=4096, height=4096)
    ada.do(room, "play")
    with ada.connect(room, "?frames=rle") as socket:
        socket.websocket.send(json.dumps([{"id": str(n), "type": "randomize"} for n in range(8)] + [{"type": "pause"}]))
        acks = [socket.until("ack") for _ in range(9)]
    assert len({ack["frame"] for ack in acks}) > 1
    assert len({ack["generation"] for ack in acks}) == 1


def test_a_room_too_heavy_for_its_speed_says_so_while_another_keeps_running(ada, room):
    heavy = ada.new_room(width=4096, height=4096, rule="B34/S34")
    ada.do(heavy, "randomize")
    ada.do(heavy, "speed", generations_per_second=10**6)
    ada.do(heavy, "play")
    with ada.connect(heavy, replays=False) as slow, ada.connect(room) as light:
        # On a slow machine the room runs so few generations that it sends steps.
        slow.until("key", "step", where=lambda frame: "too heavy" in (frame.get("state", {}).get("notice") or ""))
        light.do("play")
        assert light.until("step", where=lambda step: step["generation"] >= 15)
    ada.do(heavy, "pause")
    assert light.replica.state["notice"] is None
