"""Channels' Redis layer, with the messages that are sent together written together.

The stock layer waits for Redis after each message, which costs about as much as a small room's whole frame.
"""

import asyncio
import contextvars
import logging
import math
from typing import Any

import msgspec
from channels_redis.pubsub import RedisPubSubChannelLayer
from redis import RedisError
from redis.asyncio import ConnectionPool

logger = logging.getLogger(__name__)

PATIENCE_SECONDS = 10

Publish = tuple[bytes, str, bytes]


class Publisher:
    """One batch is on its way while the next one fills, so no message waits for company, and their order is kept."""

    def __init__(self, url: str) -> None:
        self.pool = ConnectionPool.from_url(url)
        self.batch: list[Publish] = []
        self.has_opened, self.has_gone = asyncio.Event(), asyncio.Event()
        self.task = asyncio.create_task(self._run(), context=contextvars.Context())

    async def publish(self, channel: str, data: bytes) -> None:
        """Whoever opens a batch waits until it has gone, so that no loop ends with messages unsent."""
        self.batch.append((b"PUBLISH", channel, data))
        if len(self.batch) == 1:
            self.has_opened.set()
            await self.has_gone.wait()

    async def _run(self) -> None:
        try:
            while await self.has_opened.wait():
                self.has_opened.clear()
                has_gone, self.has_gone = self.has_gone, asyncio.Event()
                try:
                    await self._send()
                except (RedisError, OSError) as error:
                    logger.debug("Lost messages: %r", error)
                finally:
                    has_gone.set()
        finally:
            await self.pool.aclose()

    async def _send(self) -> None:
        """On a bare connection, since a `Pipeline` costs three times as much for each command."""
        batch, self.batch = self.batch, []
        connection = await self.pool.get_connection()  # type: ignore[no-untyped-call]
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                await connection.send_packed_command(connection.pack_commands(batch))
                for _ in batch:
                    await connection.read_response(timeout=math.inf)
        except RedisError:
            await connection.disconnect(nowait=True)  # it may have answers left to read
            raise
        finally:
            await self.pool.release(connection)


class PipelinedLayer(RedisPubSubChannelLayer):  # type: ignore[misc]
    serialize, deserialize = staticmethod(msgspec.msgpack.encode), staticmethod(msgspec.msgpack.decode)

    def __init__(self, url: str) -> None:
        super().__init__(hosts=[url])
        self.url = url
        self.publishers: dict[asyncio.AbstractEventLoop, Publisher] = {}

    async def group_send(self, group: str, message: dict[str, Any]) -> None:
        loop = asyncio.get_running_loop()
        if loop not in self.publishers:  # `async_to_sync` may make a loop for one call, and ends its tasks afterwards
            self.publishers[loop] = Publisher(self.url)
            self.publishers[loop].task.add_done_callback(lambda _: self.publishers.pop(loop))
        await self.publishers[loop].publish(self._get_layer()._get_group_channel_name(group), self.serialize(message))
