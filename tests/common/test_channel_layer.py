"""The channel layer, on a real Redis."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from asgiref.sync import async_to_sync
from redis import Redis as Client

from common.channel_layer import RedisLayer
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


async def member_of(group, layer):
    channel = await layer.new_channel()
    await layer.group_add(group, channel)
    return channel


async def until_subscribed(redis, count):
    with Client.from_url(redis.url) as client:
        while len(client.pubsub_channels()) != count:
            await asyncio.sleep(0.01)


def test_messages_that_are_sent_together_share_their_writes_and_keep_their_order(redis):
    layer, messages = RedisLayer(redis.url), [{"data": b"%d" % number} for number in range(1000)]

    async def scenario():
        async with asyncio.timeout(30):
            channel = await member_of("room", layer)
            await until_subscribed(redis, 1)
            await asyncio.gather(*(layer.group_send("room", message) for message in messages))
            return [await layer.receive(channel) for _ in messages]

    assert in_thread(asyncio.run, scenario()) == messages
    with Client.from_url(redis.url) as client:
        assert client.info("stats")["total_reads_processed"] < len(messages) / 2


def test_a_loop_that_is_made_for_one_message_sends_it_even_after_an_outage(redis):
    layer = RedisLayer(redis.url)
    send = async_to_sync(layer.group_send)
    redis.stop()
    in_thread(send, "room", {"data": b"lost"})
    redis.start()
    in_thread(send, "room", {"data": b"sent"})
    with Client.from_url(redis.url) as client:
        assert client.info("commandstats")["cmdstat_publish"]["calls"] == 1
    assert not layer.publishers.by_loop


def test_groups_are_joined_together_kept_through_a_restart_and_left_with_their_last_member(redis):
    layer, groups = RedisLayer(redis.url), [f"room.{number}" for number in range(1000)]

    async def scenario():
        async with asyncio.timeout(30):
            *channels, twin = await asyncio.gather(*(member_of(group, layer) for group in [*groups, groups[0]]))
            await until_subscribed(redis, len(groups))
            with Client.from_url(redis.url) as client:
                assert client.info("commandstats")["cmdstat_subscribe"]["calls"] == 1
            redis.stop()
            redis.start()
            await until_subscribed(redis, len(groups))
            await layer.group_send(groups[0], {"data": b"both"})
            assert await layer.receive(channels[0]) == await layer.receive(twin) == {"data": b"both"}

            for group, channel in zip(groups, channels, strict=True):
                await layer.group_discard(group, channel)
            await until_subscribed(redis, 1)
            await layer.group_send(groups[0], {"data": b"last"})
            assert await layer.receive(twin) == {"data": b"last"}

    in_thread(asyncio.run, scenario())
