"""Channels' Redis layer, with the messages that are sent together written together.

The stock layer waits for Redis after each message, which costs several times what a small room's whole frame does.
"""

import asyncio
import contextvars
import logging
from dataclasses import dataclass, field
from typing import Any

from channels_redis.pubsub import RedisPubSubChannelLayer
from redis import RedisError
from redis.asyncio import Redis

logger = logging.getLogger(__name__)


@dataclass
class Batch:
    messages: list[tuple[str, bytes]] = field(default_factory=list)
    is_over: asyncio.Event = field(default_factory=asyncio.Event)


class Publisher:
    """One batch is on its way while the next one fills, so nothing waits for company, and the order is kept."""

    def __init__(self, url: str) -> None:
        self.batch, self.has_messages = Batch(), asyncio.Event()
        self.task = asyncio.create_task(self._run(url), context=contextvars.Context())

    async def publish(self, channel: str, data: bytes) -> None:
        self.batch.messages.append((channel, data))
        self.has_messages.set()
        await self.batch.is_over.wait()

    async def _run(self, url: str) -> None:
        async with Redis.from_url(url) as redis:
            while await self.has_messages.wait():
                self.has_messages.clear()
                batch, self.batch = self.batch, Batch()
                await self._send(redis, batch)
                del batch  # it may hold a large board

    @staticmethod
    async def _send(redis: Redis, batch: Batch) -> None:
        pipeline = redis.pipeline(transaction=False)
        for channel, data in batch.messages:
            pipeline.publish(channel, data)
        try:
            await pipeline.execute()
        except (RedisError, OSError) as error:
            logger.debug("Lost %s messages: %s", len(batch.messages), error)
        finally:
            batch.is_over.set()


class PipelinedLayer(RedisPubSubChannelLayer):  # type: ignore[misc]
    def __init__(self, url: str) -> None:
        super().__init__(hosts=[url])
        self.url = url
        self.publishers: dict[asyncio.AbstractEventLoop, Publisher] = {}

    async def group_send(self, group: str, message: dict[str, Any]) -> None:
        """Returns once the message is sent or lost."""
        loop = asyncio.get_running_loop()
        if loop not in self.publishers:  # `async_to_sync` may make a loop for one call, and ends its tasks afterwards
            self.publishers[loop] = Publisher(self.url)
            self.publishers[loop].task.add_done_callback(lambda _: self.publishers.pop(loop))
        await self.publishers[loop].publish(self._get_layer()._get_group_channel_name(group), self.serialize(message))
