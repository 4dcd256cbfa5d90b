"""The task queues: Redis lists, or this very process when there is no Redis."""

import asyncio
import contextvars
import logging
from collections.abc import AsyncGenerator

from django.conf import settings
from redis import RedisError
from taskiq import AsyncBroker, BrokerMessage, InMemoryBroker, async_shared_broker
from taskiq_redis import ListQueueBroker

logger = logging.getLogger(__name__)


class EmbeddedBroker(InMemoryBroker):
    async def kick(self, message: BrokerMessage) -> None:
        # A task must not inherit a view's context: its queries would go to a thread that has gone.
        await asyncio.create_task(super().kick(message), context=contextvars.Context())


class RedisBroker(ListQueueBroker):
    def __init__(self, queue_name: str) -> None:
        super().__init__(settings.REDIS_URL, queue_name=queue_name, socket_timeout=None, socket_connect_timeout=2)

    async def listen(self) -> AsyncGenerator[bytes, None]:
        while True:
            try:
                async for message in super().listen():
                    yield message
            except RedisError as error:
                logger.warning("Waiting for Redis: %s", error)
                await asyncio.sleep(0.5)


# A task names its queue in its `queue_name` label, so one broker can send to all of them.
broker: AsyncBroker = RedisBroker("rooms") if settings.REDIS_URL else EmbeddedBroker()
async_shared_broker.default_broker(broker)
