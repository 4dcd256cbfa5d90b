"""The browser's replica of a coloured room, run by Node on the server's own frames."""

import base64
import json
import zlib

import numpy as np
import pytest

from engine import Grid
from engine.rule import Coloured, Rule
from engine.space import Space
from rooms.commands import Order, parse_command
from rooms.hosting import frames
from rooms.machine.history import History
from rooms.machine.room import RoomMachine, first_entry
from rooms.messages import FrameSpec, Position
from tests.engine.test_colours import TABLE
from tests.frontend.test_replica import replayed

HERE = Position(1, 0)


def room_of(rule, suffix, people=()):
    board = Grid.on(Space.parse(suffix), rule)
    return RoomMachine(History([first_entry(board.to_bytes(), 0, owners=people)]), {}, np.random.default_rng(0))


def frame_of(room, person, **command):
    entries = room.apply(Order(person, "", parse_command(command)), *HERE).entries
    return frames.step_frame(room, HERE, entries, state=bool(entries[0].owners), checksum=True)


def story(rule, suffix, people):
    """Three newcomers draw, run and undo. What the replica is sent, and the CRC of the planes after each frame."""
    room, expected = room_of(Coloured(Rule.parse(rule)), suffix, range(100, 100 + people)), []
    key = frames.key_frame(room, HERE, FrameSpec(is_equipped=True))()
    case = {"parts": [base64.b64encode(part).decode() for part in key.parts], "steps": []}
    header = json.loads(key.parts[0][4 : 4 + int.from_bytes(key.parts[0][:4], "little")])
    box = room.board.space.extent
    for person, command in [
        *((person, {"type": "randomize", "box": box._replace(x=8 * person - 8)._asdict()}) for person in (1, 2, 3)),
        (3, {"type": "undo"}),
        (3, {"type": "randomize", "box": box._replace(y=11)._asdict()}),
        *((1, {"type": "step", "generations": generations}) for generations in (1, 2, 9)),
    ]:
        case["steps"].append(json.loads(frame_of(room, person, **command)))
        planes = room.board.bit_planes(box)
        expected.append((zlib.crc32(planes[: len(planes) // 9 * len(header["planes"])]), False))
    return case, expected


def test_the_replica_has_the_engine_s_colours_after_every_frame():
    stories = [
        story(rule, suffix, people)
        for rule in ["B3/S23", "B34578/S2", "B0123478/S01234678", "B2/S34H", "R2,C2,S9-18,B10-14,NL", "Bosco", TABLE]
        for suffix, people in [(":T33,20", 0), (":P64,21", 9), (":K40*,19", 248)]
    ]
    for reports, (_, expected) in zip(replayed([case for case, _ in stories]), stories, strict=True):
        assert [(report["checksum"], report["isWrong"]) for report in reports] == expected


def test_a_step_frame_is_the_same_with_colours_as_without():
    plain, coloured = (room_of(Rule.parse(rule), ":T32,32", [7]) for rule in ("Life", "LifeColours"))
    for command in [{"type": "paint", "cells": [[4, 5], [5, 5], [6, 5]]}, {"type": "step"}]:
        assert frame_of(coloured, 7, **command) == frame_of(plain, 7, **command)


@pytest.mark.parametrize(("people", "is_replayed"), [(5, True), (6, False), (7, True), (14, False), (249, True)])
def test_viewers_get_a_key_frame_when_the_next_newcomer_would_need_another_plane(people, is_replayed):
    room = room_of(Rule.parse("LifeColours"), ":T32,32", range(100, 100 + people))
    assert bool(frame_of(room, 1, type="paint", cells=[[0, 0]])) == is_replayed
