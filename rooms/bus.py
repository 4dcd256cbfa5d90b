"""Typed publish and subscribe over the channel layer. Any message may be lost; whoever needs one asks again."""

import asyncio
import contextvars
import logging
from collections.abc import Callable, Coroutine
from typing import Any, Generic, TypeVar

import msgspec
from channels.layers import get_channel_layer

from rooms.messages import Message

logger = logging.getLogger(__name__)

T = TypeVar("T")

_tasks: set[asyncio.Task[Any]] = set()


def spawn(work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
    """Run in the background, in a context of its own: a view's would send queries to a thread that has gone."""
    task = asyncio.create_task(work, context=contextvars.Context())
    _tasks.add(task)
    task.add_done_callback(_finished)
    return task


def _finished(task: asyncio.Task[Any]) -> None:
    _tasks.discard(task)
    if not task.cancelled() and task.exception():
        logger.error("A background task failed", exc_info=task.exception())


def host_group(room_id: int) -> str:
    return f"room.{room_id}.host"


def hubs_group(room_id: int) -> str:
    return f"room.{room_id}.hubs"


async def publish(group: str, message: Message) -> int:
    """Send it as JSON, since a population can pass the 64 bits that MessagePack holds. Return its size."""
    data = msgspec.json.encode(message)
    await get_channel_layer().group_send(group, {"data": data})
    return len(data)


class Subscription(Generic[T]):
    """One reader that always drains, because the layer's queues are unbounded and a timed read loses messages."""

    def __init__(self, group: str, kinds: Any, handle: Callable[[T], None]) -> None:
        self.group, self.handle = group, handle
        self.decoder: msgspec.json.Decoder[T] = msgspec.json.Decoder(kinds)
        self.ready = asyncio.Event()
        self.reader = spawn(self._read())

    def close(self) -> None:
        self.reader.cancel()

    async def _read(self) -> None:
        layer = get_channel_layer()
        channel = await layer.new_channel()
        try:
            await layer.group_add(self.group, channel)
            self.ready.set()
            while True:
                message = await layer.receive(channel)
                try:
                    self.handle(self.decoder.decode(message["data"]))
                except Exception:
                    logger.exception("Could not handle a message to %s", self.group)
        finally:
            await layer.group_discard(self.group, channel)
