"""The pipelined layer, on a real Redis."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from asgiref.sync import async_to_sync
from redis import Redis as Client

from common.channel_layer import PipelinedLayer
from tests.support.services import Redis


@pytest.fixture
def redis():
    redis = Redis()
    redis.start()
    yield redis
    redis.stop()


def in_thread(function, *arguments):
    with ThreadPoolExecutor(1) as thread:  # Playwright may have a loop running in this one
        return thread.submit(function, *arguments).result(60)


async def member_of(group, layer, redis):
    channel = await layer.new_channel()
    await layer.group_add(group, channel)
    with Client.from_url(redis.url) as client:
        while not client.pubsub_channels(f"*{group}"):
            await asyncio.sleep(0.01)
    return channel


def test_messages_that_are_sent_together_share_their_writes_and_keep_their_order(redis):
    layer, messages = PipelinedLayer(redis.url), [{"data": b"%d" % number} for number in range(1000)]

    async def scenario():
        async with asyncio.timeout(30):
            channel = await member_of("room", layer, redis)
            await asyncio.gather(*(layer.group_send("room", message) for message in messages))
            return [await layer.receive(channel) for _ in messages]

    assert in_thread(asyncio.run, scenario()) == messages
    with Client.from_url(redis.url) as client:
        assert client.info("stats")["total_reads_processed"] < len(messages) / 2


def test_a_loop_that_is_made_for_one_message_sends_it_even_after_an_outage(redis):
    layer = PipelinedLayer(redis.url)
    send = async_to_sync(layer.group_send)
    redis.stop()
    in_thread(send, "room", {"data": b"lost"})
    redis.start()
    in_thread(send, "room", {"data": b"sent"})
    with Client.from_url(redis.url) as client:
        assert client.info("commandstats")["cmdstat_publish"]["calls"] == 1
    assert not layer.publishers
