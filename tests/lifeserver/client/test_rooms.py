"""The Python client in the rooms of a real server."""

import asyncio
import re
import subprocess
import sys
from typing import get_args

import numpy as np
import pytest

from engine import Grid, Pattern, Rule, evolve, read_pattern
from lifeserver.client import ApiError, AsyncClient, AsyncRoom, Client, Room, files, watching
from rooms.commands import Command
from tests.support.probes import ROOT
from tests.support.samples import GLIDER
from tests.support.services import eventually

RENAMED_WIREWORLD = (
    "@RULE WireWorld\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n0,1,0,0,0,2\n2,0,0,0,0,1\n"
)


def test_every_command_has_a_method_and_every_async_method_a_twin():
    assert {kind.__struct_config__.tag for kind in get_args(Command)} <= set(dir(Room))
    for blocking, twin in ((Client, AsyncClient), (Room, AsyncRoom)):
        assert {name for name in dir(blocking) if name[0] != "_"} == {name for name in dir(twin) if name[0] != "_"}


def test_importing_it_loads_no_django():
    check = "import sys, lifeserver.client; sys.exit('django' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], cwd=ROOT).returncode == 0


@pytest.mark.parametrize("page", ["README.md", "docs/client.md"])
def test_the_manuals_example_runs(server, page):
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    exec(example.replace("http://127.0.0.1:8000", server.url), names := {})
    assert names["room"].pause().population == 5


def test_each_command_does_what_it_says(life, other):
    room, glider = life.create_room(width=64, height=64), read_pattern(GLIDER)
    room.stamp(GLIDER, x=10, y=10)
    assert room.step(4).generation == 4
    assert room.board().same_cells(glider.shifted(11, 11))
    assert room.board().generation == 4
    kept = room.take_snapshot("Flying")

    room.move(room.board().box, np.int64(20), 0)
    room.stamp(glider.turned().shifted(1, 2))
    assert room.board().same_cells(glider.shifted(31, 11) | glider.turned().shifted(1, 2))
    assert room.erase((0, 0, 8, 8)).population == 5
    assert [room.undo().population, room.redo().population] == [10, 5]
    assert room.paint(np.array([[0, 0], [1, 0]])).population == 7
    assert room.board((0, 0, 4, 4)).population == 2
    assert room.randomize(1, box=(40, 40, 3, 3)).population == 16
    other.room(room.url).paint({(60, 60)})
    assert room.take_back(other.me()).population == 16
    assert room.clear().population == 0
    assert room.restore(kept).population == 5
    assert [snapshot.name for snapshot in room.snapshots()] == ["Flying"]

    room.configure(rule="HighLife")
    room.speed(100)
    room.play()
    eventually(lambda: room.board().generation > 4)
    room.pause()
    assert room.rewind(4).generation == 4
    assert "restore" in [mark.action for mark in room.history()]
    assert str(room.fork().board().rule) == "B36/S23"


def test_a_budget_is_set_and_ended(life, other):
    room = life.create_room(colours=True)
    room.configure(budget={"cells": 3, "seconds": 3600})
    with pytest.raises(ApiError):
        other.room(room.slug).stamp(GLIDER)
    room.configure(budget=None)
    other.room(room.slug).stamp(GLIDER)
    assert [(score.name, score.population) for score in room.scores()] == [("Ben", 5)]


def test_a_private_room_is_entered_by_its_link_and_refusals_have_a_code(life, other):
    room = life.create_room()
    assert room.update(visibility="private").visibility == "private"
    with pytest.raises(ApiError) as refusal:
        other.room(room.slug)
    assert refusal.value.code == "not_found"
    with pytest.raises(ApiError, match="can watch") as refusal:
        other.room(room.link("viewer")).clear()
    assert refusal.value.code == "forbidden"
    assert [mine.slug for mine in other.rooms(mine=True)] == [room.slug]


@pytest.mark.parametrize(
    "settings",
    [
        {"rule": "B3/S23:K70*,45"},
        {"rule": "/2/3", "width": 70, "height": 45},
        {"rule": RENAMED_WIREWORLD, "width": 70, "height": 45},
        {"colours": True, "width": 70, "height": 45},
    ],
    ids=["klein", "generations", "table", "colours"],
)
def test_a_watched_board_is_replayed_from_one_key_frame(life, settings, monkeypatch):
    keys, grid_of = [], watching.grid_of
    monkeypatch.setattr(watching, "grid_of", lambda *arguments: keys.append(1) or grid_of(*arguments))
    room = life.create_room(**settings)
    room.randomize()
    boards = room.watch()
    assert next(boards) == room.board()
    room.play()
    room.paint([(1, 1), (2, 1)], 0)
    room.stamp(GLIDER, 5, 5)
    next(board for board in boards if board.generation > 40)
    room.pause()
    room.paint([(x, 0) for x in range(70)])
    truth = room.board()
    assert any(board == truth for board in boards)
    assert keys == [1]


def test_watching_goes_on_when_the_board_loses_its_edges_and_ends_with_the_room(life):
    room, far = life.create_room(), read_pattern(GLIDER).shifted(10**6, -(10**6))
    boards = room.watch()
    assert next(boards).population == 0
    room.configure(topology="infinite")
    room.stamp(far)
    room.step(4)
    assert next(board for board in boards if board.generation == 4).same_cells(evolve(far, 4))
    room.delete()
    with pytest.raises(ApiError) as refusal:
        list(boards)
    assert refusal.value.code == "deleted"


def test_a_slow_watcher_skips_to_the_newest_board(life):
    room = life.create_room()
    slow, keen = room.watch(), room.watch()
    next(slow), next(keen)
    for _ in range(30):
        room.step()
        next(keen)
    assert next(slow).generation > 15


def test_people_hear_each_other_and_see_each_others_cursors(life, other):
    room = life.create_room()
    room.say("Before anyone came")
    theirs = other.room(room.slug)
    theirs.point(3, 4.5)
    theirs.ping(1, 2)
    room.say("  Hello <b>  ")
    assert [(said := next(theirs.messages())).name, said.text] == ["Ada", "Hello <b>"]
    eventually(lambda: ("Ben", (3, 4.5)) in [(person.name, person.cursor) for person in room.people()])
    with pytest.raises(ApiError, match="empty"):
        room.say(" ")
    theirs.leave()
    eventually(lambda: [person.name for person in room.people()] == ["Ada"])


def test_a_board_too_large_for_rle_comes_as_macrocell(life):
    nodes = ["********$" * 8, *(f"{level} {n} {n} {n} {n}" for n, level in enumerate(range(4, 14), 1))]
    square = read_pattern("\n".join(["[M2]", *nodes]))
    room = life.create_room(topology="infinite")
    room.stamp(square, 5, -7)
    assert room.board().box == (5, -7, 8192, 8192)


def test_the_async_client_does_things_at_once_as_one_guest(server):
    async def build():
        async with AsyncClient(server.url) as life:
            rooms = await asyncio.gather(*(life.create_room(rule="B3/S23:P9,9") for _ in range(3)))
            await rooms[0].stamp(Pattern.from_numpy([[0, 1, 1]]))
            return await anext(rooms[0].watch()), [room async for room in life.rooms(mine=True)]

    board, mine = asyncio.run(build())
    assert (board.box, len(mine)) == ((1, 0, 2, 1), 3)


def test_the_chat_bot_stamps_what_it_is_asked_for(server, life):
    command = [sys.executable, ROOT / "docs/examples/chat_bot.py", server.url]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=ROOT) as bot:
        try:
            room = life.room(bot.stdout.readline().split()[-1])
            for asked, answer in {"glider": "Here is the Glider.", "qzx": "I know no such pattern."}.items():
                room.say(asked)
                assert next(room.messages()).text == answer
            assert room.board().population == 5
        finally:
            bot.kill()


def test_a_soup_is_seeded_and_keeps_its_torus_if_asked(life):
    room, grid = life.create_room(width=21, height=16, rule=Rule.parse("HighLife")), Grid(21, 16, "HighLife")
    room.randomize(0.4, seed=7)
    grid.randomize(0.4, seed=7)
    soup = room.board(keep_grid=True)
    assert soup == grid.extract(keep_grid=True) == next(room.watch(keep_grid=True))
    assert life.population_series(soup, 40, 20).tolist() == [soup.population, *(room.step(20).population for _ in "12")]
    assert room.board().grid is None


@pytest.mark.parametrize("text", ["x = 3, y = 1, rule = LifeHistory\r\nABC!", "x = 3, y = 1\r\nABC!"])
def test_a_file_is_stamped_with_its_states_as_its_text_is(life, tmp_path, text):
    (path := tmp_path / "marked.rle").write_text(text, "utf-16")
    room = life.create_room(rule="LifeHistory")
    for row, source in enumerate((text, text.encode(), path)):
        room.stamp(source, 0, row)
    assert room.board().to_numpy().tolist() == [[1, 2, 3]] * 3


def test_a_long_file_is_sent_as_rle(monkeypatch):
    monkeypatch.setattr(files, "LONGEST_TEXT", 100)
    assert files.as_text(b"O" * 101).split()[-1] == "101o!"


def test_an_array_is_a_box(life):
    room, box = life.create_room(), np.array([1, 2, 3, 4])
    room.randomize(1, box=box)
    assert room.board(box).box == (1, 2, 3, 4)
