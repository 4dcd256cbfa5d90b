"""A hub's rarer moments, with no sockets and no host."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import wraps

import pytest
from channels.layers import get_channel_layer

from common.errors import Refusal
from rooms import bus, limits
from rooms.messages import FrameSpec, Position, Relay, StepFrame
from rooms.sockets import queries
from rooms.sockets.buckets import TokenBucket
from rooms.sockets.hub import Hub
from rooms.sockets.news import FLEETING_BYTES
from rooms.sockets.review import Reviewer
from tests.support.viewers import Viewer


def in_a_loop(test):
    @wraps(test)
    def run(**fixtures):
        with ThreadPoolExecutor(1) as thread:  # Playwright may have a loop running in this one
            thread.submit(asyncio.run, asyncio.wait_for(test(**fixtures), 30)).result()

    return run


@pytest.fixture(autouse=True)
def redis_is_away(monkeypatch):
    monkeypatch.setattr(get_channel_layer(), "group_add", lambda *_: asyncio.Future())


@in_a_loop
async def test_a_hub_that_closes_before_it_could_subscribe_leaves_no_task_waiting():
    hub = Hub(1, Reviewer(None))
    fetching = hub.feed.fetch(FrameSpec())
    await asyncio.sleep(0)
    hub.close()
    await asyncio.wait([fetching])
    assert not bus._tasks & asyncio.all_tasks()


@in_a_loop
async def test_a_spectator_hears_a_ping_however_much_else_goes_on():
    hub, spectator = Hub(1, Reviewer(None)), Viewer()
    hub.audience.is_crowd = True
    hub.audience.add(spectator)
    hub._receive(Relay("ping"))
    for number in range(1, FLEETING_BYTES):
        hub._receive(StepFrame(Position(1, number), number, None, "do"))
    while not spectator.wire.writes:
        await asyncio.sleep(0.01)
    assert spectator.take()[:2] == ["ping", "do"]


@in_a_loop
async def test_a_spectator_who_is_locked_out_has_no_last_word_while_the_crowd_is_reviewed(monkeypatch):
    monkeypatch.setattr(queries, "review", lambda viewers: [Refusal("not_found", "It is private.") for _ in viewers])
    reviewer, spectator = Reviewer(Viewer.close), Viewer(is_spectator=True)
    reviewer.doubt([spectator])
    with pytest.raises(Refusal, match="private"):
        await reviewer.settle(spectator)


def test_a_crowd_on_more_processes_than_a_burst_has_pings_may_still_ping(settings):
    settings.RATE_LIMITS, processes = True, 8 * limits.CROWD_PING_BURST
    pings = TokenBucket(limits.CROWD_PINGS_PER_SECOND, limits.CROWD_PING_BURST)
    assert pings.take(processes)
    seconds = processes / limits.CROWD_PINGS_PER_SECOND
    pings.counted_at -= seconds / 2
    assert not pings.take(processes)
    pings.counted_at -= seconds / 2
    assert pings.take(processes)
