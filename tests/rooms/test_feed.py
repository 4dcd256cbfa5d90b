"""Which frames a viewer is sent, with no sockets."""

import time

import pytest

from rooms.messages import FrameSpec, KeyFrame, Position, StepFrame
from rooms.sockets import backlog as backlogs
from rooms.sockets.feed import Feed
from tests.support.viewers import Viewer


class Stage:
    def __init__(self):
        self.viewers, self.fetches = [], []
        self.feed = Feed(self.viewers, self.fetches.append)

    def join(self):
        self.viewers.append(viewer := Viewer())
        self.feed.serve(viewer, time.monotonic())
        return viewer

    def key(self, frame, epoch=1):
        key = KeyFrame(Position(epoch, frame), frame, is_finite=True, texts=[f"key {frame}"], cost=1024)
        self.feed.on_key(FrameSpec(), key)

    def step(self, frame, epoch=1, text=None):
        self.feed.on_step(StepFrame(Position(epoch, frame), frame, text or f"step {frame}"))

    def confirm(self, viewer, frame):
        viewer.backlog.confirm(frame)
        self.feed.serve_all()


@pytest.fixture
def stage():
    return Stage()


@pytest.fixture
def viewer(stage):
    viewer = stage.join()
    stage.key(0)
    stage.confirm(viewer, 0)
    assert viewer.take() == ["key 0"]
    stage.fetches.clear()
    return viewer


def test_a_thousand_joiners_share_one_key_frame(stage):
    crowd = [stage.join() for _ in range(1000)]
    stage.key(0)
    assert len(stage.fetches) == 1
    assert all(viewer.take() == ["key 0"] for viewer in crowd)


def test_a_latecomer_costs_the_worker_nothing(stage, viewer):
    stage.step(1)
    stage.step(2)
    assert stage.join().take() == ["key 0", "step 1", "step 2"]
    assert stage.fetches == []


def test_repeats_and_an_old_hosts_frames_are_ignored(stage, viewer):
    stage.step(1)
    stage.step(1)
    stage.step(2, epoch=0)
    assert viewer.take() == ["step 1"]


@pytest.mark.parametrize("sign", ["a gap", "a lost last frame", "a new host"])
def test_a_break_in_the_frames_calls_for_a_key_frame(stage, viewer, sign):
    epoch = 2 if sign == "a new host" else 1
    if sign == "a lost last frame":
        stage.feed.on_pulse(Position(epoch, 2))
    else:
        stage.step(2, epoch)
    assert (viewer.take(), stage.fetches) == ([], [FrameSpec()])
    stage.step(3, epoch)
    stage.key(2, epoch)
    assert viewer.take() == ["key 2", "step 3"]


def test_a_key_frame_may_overtake_its_step(stage, viewer):
    stage.feed.resync(viewer)
    stage.feed.serve_all()
    stage.key(1)
    stage.step(1)
    stage.step(2)
    assert viewer.take() == ["key 1", "step 2"]


def test_a_key_frame_from_before_the_last_step_is_confirmed_by_naming_it_once(stage, viewer):
    for frame in (1, 2, 3):
        stage.step(frame)
    stage.feed.resync(viewer)
    stage.key(2)
    assert viewer.take() == ["step 1", "step 2", "step 3", "key 2", "step 3"]
    stage.confirm(viewer, 2)
    assert viewer.backlog.keys == 0
    stage.confirm(viewer, 3)
    assert viewer.backlog.is_open(time.monotonic() + 2 * backlogs.BACKLOG_SECONDS)


def test_the_first_step_may_overtake_the_first_key_frame(stage):
    viewer = stage.join()
    stage.step(8)
    stage.key(7)
    stage.confirm(viewer, 7)
    assert (viewer.take(), stage.fetches) == (["key 7", "step 8"], [FrameSpec()])


def test_a_viewer_who_stops_confirming_costs_a_bounded_amount_and_comes_back_by_a_key_frame(stage, viewer):
    keen = stage.join()
    for frame in range(1, 500):
        stage.step(frame, text="x" * 10_000)
        stage.confirm(keen, frame)
    backlog = viewer.take()
    assert sum(map(len, backlog)) <= backlogs.BACKLOG_BYTES + 10_000
    assert len(keen.take()) == 500

    stage.confirm(viewer, len(backlog) - 1)
    assert (viewer.take(), stage.fetches) == ([], [])
    stage.confirm(viewer, len(backlog))
    stage.key(499)
    assert viewer.take() == ["key 499"]
