"""One socket's commands on their way to the room: in order, one batch at a time, and resent until answered."""

import asyncio
from collections import deque
from contextlib import suppress
from typing import Any

from common.database import DatabaseThreads
from common.errors import Refusal
from engine import LifeError
from rooms import limits
from rooms.answers import Answer, refused
from rooms.ask import Unreachable, ask
from rooms.commands import Order, id_of, parse_command
from rooms.messages import ApplyCommands
from rooms.orders import may_block, order_for
from rooms.sockets.viewer import Viewer
from rooms.sockets.wire import frame

QUEUE_BYTES = 2 * limits.MAX_MESSAGE_BYTES
ATTACHMENT_BYTES = 2 * 2**20  # once a batch has this much attached, it takes no more

_readers = DatabaseThreads("stamps", 6)  # of their own, since they may wait for a job


class CommandRelay:
    def __init__(self, viewer: Viewer) -> None:
        self.viewer = viewer
        self.queue: deque[tuple[list[Any], int]] = deque()
        self.bytes = 0
        self.changed = asyncio.Condition()

    async def put(self, commands: list[Any], size: int) -> None:
        """Waits while the queue is full, which stops the socket from being read."""
        async with self.changed:
            await self.changed.wait_for(lambda: self.bytes < QUEUE_BYTES)
            self.queue.append((commands, size))
            self.bytes += size
            self.changed.notify_all()

    async def drained(self) -> None:
        async with self.changed:
            await self.changed.wait_for(lambda: not self.bytes)

    async def run(self) -> None:
        while True:
            async with self.changed:
                await self.changed.wait_for(lambda: self.queue)
            batch, size = self.queue.popleft()
            while self.queue and len(batch) + len(self.queue[0][0]) <= limits.MAX_BATCH:
                more, more_size = self.queue.popleft()
                batch, size = batch + more, size + more_size
            if self.viewer.refusal is None:
                await self._forward(batch)
            async with self.changed:
                self.bytes -= size
                self.changed.notify_all()

    async def _forward(self, batch: list[Any]) -> None:
        checked: list[Order | Answer] = []
        attached = 0
        for data in batch:
            checked.append(order := await self._check(data, may_attach=attached < ATTACHMENT_BYTES))
            attached += len(order.attachment) if isinstance(order, Order) else 0
        answers = iter(await self._answers([order for order in checked if isinstance(order, Order)]))
        for order in checked:
            self.viewer.send(frame(next(answers) if isinstance(order, Order) else order))

    async def _check(self, data: Any, *, may_attach: bool) -> Order | Answer:
        try:
            command = parse_command(data)
            if not may_block(command):
                return order_for(self.viewer.access, command)
            if not may_attach:
                raise Refusal("throttled", "Send large patterns one at a time.", retry_after=1)
            while True:
                with suppress(Unreachable):
                    return await _readers.run(order_for, self.viewer.access, command)
        except LifeError as refusal:
            return refused(refusal, id_of(data))

    async def _answers(self, orders: list[Order]) -> list[Answer]:
        while orders:
            with suppress(Unreachable):
                return await ask(self.viewer.access.room.pk, ApplyCommands(orders), list[Answer])
        return []
