"""Running what a room's referee does unasked."""

import asyncio
import logging
from collections.abc import Callable

from rooms import bus
from rooms.commands import Order
from rooms.machine.referee import Referee, Task
from rooms.machine.room import RoomMachine

logger = logging.getLogger(__name__)

RETRY_SECONDS = 2.0


class RefereeTask:
    def __init__(self, room_id: int, submit: Callable[[Order], None]) -> None:
        self.room_id, self.submit = room_id, submit
        self.referee: Referee | None = None  # whose task was started last
        self.running: asyncio.Task[None] | None = None

    @property
    def is_running(self) -> bool:
        return self.running is not None and not self.running.done()

    def follow(self, room: RoomMachine) -> None:
        if room.referee != self.referee:
            self.cancel()
            self.referee = room.referee
            if task := room.referee.task(self.room_id, room.board):
                self.running = bus.spawn(self._run(task))
                self.running.add_done_callback(lambda _: task.close())  # it may be cancelled before it has begun

    def cancel(self) -> None:
        if self.running:
            self.running.cancel()

    async def _run(self, task: Task) -> None:
        try:
            if order := await task:
                self.submit(order)
        except Exception:
            logger.warning("The referee of room %s failed, and will try again", self.room_id, exc_info=True)
            await asyncio.sleep(RETRY_SECONDS)
            self.referee = None
