"""Who gets what in a crowd, and when, with no sockets."""

import asyncio
import json
import time

import pytest

from rooms import limits
from rooms.messages import FrameSpec, KeyFrame, Position, StepFrame
from rooms.sockets import audience as audiences
from rooms.sockets.audience import Audience
from rooms.sockets.news import FLEETING_BYTES, Notice
from rooms.sockets.wire import QUEUE_BYTES, QueuedWire, frame, unframe
from tests.support.viewers import Viewer


class Stage:
    """An owner and a crowd, who all have the board."""

    def __init__(self):
        self.fetches = []
        self.audience = audience = Audience(self.fetches.append, lambda: None)
        self.owner, self.crowd = Viewer(1, "owner"), [Viewer(2 + n) for n in range(2 * limits.CROWD)]
        for viewer in (self.owner, *self.crowd):
            audience.add(viewer)
        self.key(0)
        audience.regroup(0, time.monotonic())
        for viewer in audience:
            viewer.backlog.confirm(0)
            viewer.take()

    def key(self, number):
        key = KeyFrame(Position(1, number), number, is_finite=True, texts=[f"key {number}"], cost=1024)
        self.audience.feed.on_key(FrameSpec(), key)

    def step(self, number, *, is_replayable=True):
        self.audience.feed.on_step(StepFrame(Position(1, number), number, f"step {number}" if is_replayable else None))

    async def written_to(self, viewer):
        async with asyncio.timeout(30):
            while not viewer.wire.writes:
                await asyncio.sleep(0.01)
        return viewer.take()


def on_stage(test):
    async def play():
        await test(Stage())

    return lambda: asyncio.run(play())


@on_stage
async def test_spectators_get_the_same_steps_and_news_in_one_write(stage):
    stage.step(1)
    stage.audience.tell(Notice(frame("hello")))
    stage.step(2)
    assert stage.owner.take() == ["step 1", "hello", "step 2"]
    assert not any(viewer.wire.writes for viewer in stage.crowd)
    assert await stage.written_to(stage.crowd[-1]) == ["hello", "step 1", "step 2"]
    assert {tuple(viewer.wire.writes) for viewer in stage.crowd[:-1]} == {
        (frame("hello") + frame("step 1") + frame("step 2"),)
    }


@on_stage
async def test_a_command_makes_a_spectator_prompt_for_a_while_and_nothing_is_lost_or_repeated(stage):
    viewer, audience = stage.crowd[0], stage.audience
    stage.step(1)
    audience.tell(Notice(frame("hello")))
    audience.note_command(viewer)
    stage.step(2)
    hello, pace, *steps = viewer.take()
    assert (hello, json.loads(pace)["spectator"], steps) == ("hello", False, ["step 1", "step 2"])

    audience.regroup(0, time.monotonic() + audiences.ACTIVE_SECONDS + 1)
    stage.step(3)
    assert [json.loads(pace)["spectator"] for pace in viewer.take()] == [True]
    assert await stage.written_to(viewer) == ["step 3"]
    assert list(audience.prompt) == [stage.owner]


@on_stage
async def test_only_so_many_are_prompt_however_many_draw(stage):
    for viewer in stage.crowd:
        stage.audience.note_command(viewer)
    assert len(stage.audience.prompt) == limits.CROWD


@on_stage
async def test_when_the_crowd_has_gone_from_every_process_all_are_prompt(stage):
    for viewer in stage.crowd[10:]:
        stage.audience.remove(viewer)
    stage.audience.regroup(5000, time.monotonic())
    assert len(stage.audience.spectators) == 10
    stage.audience.regroup(11, time.monotonic())
    stage.step(1)
    assert all(viewer.take()[-1] == "step 1" for viewer in stage.audience)


@on_stage
async def test_a_spectator_whose_wire_is_full_gets_its_steps_later(stage):
    stalled = stage.crowd[0]
    stalled.wire.unsent = 1
    stage.step(1)
    await stage.written_to(stage.crowd[-1])
    assert stalled.take() == []
    stalled.wire.unsent = 0
    stage.step(2)
    assert await stage.written_to(stalled) == ["step 1", "step 2"]


@on_stage
async def test_spectators_of_a_room_too_fast_to_replay_get_the_key_frame_that_they_waited_for(stage):
    stage.audience.remove(stage.owner)
    stage.step(1, is_replayable=False)
    async with asyncio.timeout(30):
        while stage.crowd[-1].base:
            await asyncio.sleep(0.01)
    stage.key(1)
    stage.step(2, is_replayable=False)
    assert (await stage.written_to(stage.crowd[-1]), len(stage.fetches)) == (["key 1"], 1)


@on_stage
async def test_a_digest_merges_moves_and_bounds_what_is_fleeting(stage):
    for number in range(1000):
        stage.audience.tell_spectators(Notice(b"", moves=[{"id": 1, "cursor": [number, 0]}]))
        stage.audience.tell_spectators(Notice(frame(f"activity {number}"), is_fleeting=True))
        stage.audience.tell_spectators(Notice(frame(f"chat {number}")))
    *told, presence = await stage.written_to(stage.crowd[0])
    assert json.loads(presence)["updates"] == [{"id": 1, "cursor": [999, 0]}]
    assert sum(message.startswith("chat") for message in told) == 1000
    assert "activity 999" in told
    assert sum(len(message) for message in told if message.startswith("activity")) <= FLEETING_BYTES


@pytest.mark.parametrize("size", [0, 125, 126, 2**16 - 1, 2**16])
def test_framed_messages_come_apart_again(size):
    messages = ["x" * size, bytes(size), "é"]
    assert list(unframe(b"".join(map(frame, messages)))) == messages


def test_a_queued_wire_keeps_order_and_closes_a_socket_that_takes_nothing():
    sent = []

    async def send(message):
        sent.append(message.get("code") or message.get("text"))

    async def play():
        wire = QueuedWire(send)
        wire.write(frame("a") + frame("b"))
        await wire.send({"text": "c"})
        assert (sent, wire.unsent) == (["a", "b", "c"], 0)
        for _ in range(3):
            wire.write(frame(bytes(QUEUE_BYTES // 2)))
        await asyncio.sleep(0)

    asyncio.run(play())
    assert (json.loads(sent[3])["code"], sent[4:]) == ("too_slow", [4503])
