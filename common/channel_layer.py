"""A channel layer of groups on Redis's pub/sub, in which what happens together is written together.

That of `channels_redis` takes a lock and a round of the loop for each publish and each subscription. A publish then
costs half of what a small room's whole frame does, and a thousand rooms take a quarter of a minute to subscribe.
"""

import asyncio
import contextvars
import logging
import math
import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

import msgspec
from channels.layers import BaseChannelLayer
from redis import RedisError
from redis.asyncio import ConnectionPool
from redis.asyncio.connection import AbstractConnection

logger = logging.getLogger(__name__)

PREFIX = b"lifeserver:"
PATIENCE_SECONDS = 10
RETRY_SECONDS = 0.5


class Link(ABC):
    """A task with a connection, which writes in rounds. While one is on its way the next one fills."""

    def __init__(self, url: str) -> None:
        self.pool = ConnectionPool.from_url(url, protocol=2)  # whose messages are the cheaper to read
        self._is_wanted, self._is_over = asyncio.Event(), asyncio.Event()
        self.task = asyncio.create_task(self._run(), context=contextvars.Context())

    async def _run(self) -> None:
        try:
            while True:
                await self._work()
        finally:
            await self.pool.aclose()

    @abstractmethod
    async def _work(self) -> None: ...

    async def _connect(self) -> AbstractConnection:
        connection: AbstractConnection = await self.pool.get_connection()  # type: ignore[no-untyped-call]
        return connection

    async def _next_round(self) -> None:
        self._is_wanted.set()
        await self._is_over.wait()

    @contextmanager
    def _round(self) -> Iterator[None]:
        self._is_wanted.clear()
        is_over, self._is_over = self._is_over, asyncio.Event()
        try:
            yield
        finally:
            is_over.set()


class Publisher(Link):
    def __init__(self, url: str) -> None:
        super().__init__(url)
        self.batch: list[tuple[bytes, bytes, bytes]] = []

    async def publish(self, topic: bytes, data: bytes) -> None:
        """Whoever opens a batch waits until it has gone, so that no loop ends with messages unsent."""
        self.batch.append((b"PUBLISH", topic, data))
        if len(self.batch) == 1:
            await self._next_round()

    async def _work(self) -> None:
        await self._is_wanted.wait()
        with self._round():
            try:
                await self._send()
            except (RedisError, OSError) as error:
                logger.debug("Lost messages: %r", error)

    async def _send(self) -> None:
        """On a bare connection, since a `Pipeline` costs three times as much for each command."""
        batch, self.batch = self.batch, []
        connection = await self._connect()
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


class Subscriber(Link):
    """Keeps Redis subscribed to the topics that have readers, through any outage."""

    def __init__(self, url: str) -> None:
        super().__init__(url)
        self.readers: dict[bytes, set[str]] = {}
        self.inboxes: dict[str, asyncio.Queue[bytes]] = {}  # by channel

    async def add(self, topic: bytes, channel: str) -> None:
        self.readers.setdefault(topic, set()).add(channel)
        self.inboxes[channel] = asyncio.Queue()
        await self._next_round()

    def discard(self, topic: bytes, channel: str) -> None:
        del self.inboxes[channel]
        self.readers[topic].remove(channel)
        if not self.readers[topic]:
            del self.readers[topic]
            self._is_wanted.set()

    async def _work(self) -> None:
        try:
            connection = await self._connect()
            try:
                async with asyncio.TaskGroup() as tasks:
                    tasks.create_task(self._read(connection))
                    tasks.create_task(self._subscribe(connection))
            finally:
                await connection.disconnect(nowait=True)
                await self.pool.release(connection)
        except* (RedisError, OSError) as errors:
            logger.warning("Cannot listen to Redis: %s", errors.exceptions[0])
            await asyncio.sleep(RETRY_SECONDS)

    async def _subscribe(self, connection: AbstractConnection) -> None:
        subscribed: set[bytes] = set()
        while True:
            with self._round():
                before, subscribed = subscribed, set(self.readers)
                for command, topics in ((b"SUBSCRIBE", subscribed - before), (b"UNSUBSCRIBE", before - subscribed)):
                    if topics:
                        await connection.send_command(command, *topics)
            await self._is_wanted.wait()

    async def _read(self, connection: AbstractConnection) -> None:
        while True:
            kind, topic, data = await connection.read_response(timeout=math.inf, push_request=True)
            if kind == b"message":
                for channel in self.readers.get(topic, ()):
                    self.inboxes[channel].put_nowait(data)
            del data  # it may be a large board


L = TypeVar("L", bound=Link)


class Links(Generic[L]):
    """One for each loop. `async_to_sync` may make a loop for a single call, and ends its tasks afterwards."""

    def __init__(self, kind: type[L], url: str) -> None:
        self.kind, self.url = kind, url
        self.by_loop: dict[asyncio.AbstractEventLoop, L] = {}

    def get(self) -> L:
        if (loop := asyncio.get_running_loop()) not in self.by_loop:
            self.by_loop[loop] = link = self.kind(self.url)
            link.task.add_done_callback(lambda _: self.by_loop.pop(loop))
        return self.by_loop[loop]


class RedisLayer(BaseChannelLayer):  # type: ignore[misc]
    """A channel belongs to one group, and is only read in its own process. Any message may be lost."""

    extensions = ("groups",)

    def __init__(self, url: str) -> None:
        super().__init__()
        self.publishers, self.subscribers = Links(Publisher, url), Links(Subscriber, url)

    async def new_channel(self) -> str:
        return secrets.token_hex(8)

    async def group_add(self, group: str, channel: str) -> None:
        await self.subscribers.get().add(PREFIX + group.encode(), channel)

    async def group_discard(self, group: str, channel: str) -> None:
        if subscriber := self.subscribers.by_loop.get(asyncio.get_running_loop()):  # unless the loop is ending
            subscriber.discard(PREFIX + group.encode(), channel)

    async def group_send(self, group: str, message: dict[str, Any]) -> None:
        await self.publishers.get().publish(PREFIX + group.encode(), msgspec.msgpack.encode(message))

    async def receive(self, channel: str) -> Any:
        return msgspec.msgpack.decode(await self.subscribers.get().inboxes[channel].get())
