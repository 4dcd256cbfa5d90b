"""How a web process reaches a room: subscribe for the reply, send, wake the host, and resend until a deadline."""

import asyncio
import logging
import secrets
import time
from functools import cache
from typing import TypeVar

import msgspec
from asgiref.sync import async_to_sync
from django.db import connection
from taskiq.exceptions import SendTaskError

from common.errors import Refusal
from rooms import bus
from rooms.messages import Question, Replies, Reply, Request, ToAsker, Working
from rooms.tasks import host_rooms

logger = logging.getLogger(__name__)

T = TypeVar("T")

SILENCE_SECONDS = 6.0  # long enough for another worker to take over from one that was killed
PATIENCE_SECONDS = 30.0  # with a host that says it is working
FIRST_RESEND_SECONDS, RESEND_SECONDS = 0.03, 0.5
RESEND_BYTES_PER_SECOND = 16 * 2**20
WAKE_SECONDS = 0.4
AWAKE_SECONDS = 5.0
# However many rooms are silent, a worker that is merely behind must not be buried in repeats.
REPEATS_PER_SECOND, LONGEST_PAUSE_SECONDS = 250, 2.5
WOKEN_TOGETHER = 25  # rooms in one task: enough to share its cost, and few enough to spread over the workers


class Unreachable(Exception):
    """The room did not answer. Whether it received the question is unknown."""


class RoomClient:
    """This process's questions in flight, and what it knows of which rooms are awake."""

    def __init__(self) -> None:
        self.group = f"web.{secrets.token_hex(8)}"
        self.waiting: dict[str, asyncio.Queue[Reply | Working]] = {}
        self.answered_lately: set[int] = set()
        self.woken_lately: set[int] = set()
        self.to_wake: list[int] = []
        self.subscription = bus.Subscription[ToAsker](self.group, ToAsker, self._receive)

    def _receive(self, message: ToAsker) -> None:
        for part in message.replies if isinstance(message, Replies) else [message]:
            if replies := self.waiting.get(part.id):
                replies.put_nowait(part)

    async def ask(self, room_id: int, question: Question) -> Reply:
        request = Request(secrets.token_hex(8), self.group, question)
        replies = self.waiting[request.id] = asyncio.Queue()
        try:
            async with asyncio.timeout(PATIENCE_SECONDS), asyncio.timeout(SILENCE_SECONDS) as silence:
                await self.subscription.ready.wait()
                is_awake = room_id in self.answered_lately
                pause = RESEND_SECONDS if is_awake else FIRST_RESEND_SECONDS
                while True:
                    size = await bus.publish(bus.host_group(room_id), request)
                    if not is_awake:
                        self.wake(room_id)
                    seconds = _spaced(pause, len(self.waiting)) + size / RESEND_BYTES_PER_SECOND
                    reply, is_awake = await self._listen(replies, seconds)
                    if reply:
                        _note(self.answered_lately, room_id, AWAKE_SECONDS)
                        return reply
                    if is_awake:
                        silence.reschedule(asyncio.get_running_loop().time() + SILENCE_SECONDS)
                    pause = min(2 * pause, RESEND_SECONDS)
        except TimeoutError:
            raise Unreachable from None
        finally:
            del self.waiting[request.id]

    @staticmethod
    async def _listen(replies: asyncio.Queue[Reply | Working], seconds: float) -> tuple[Reply | None, bool]:
        """The reply if it comes in time, and whether the host gave any sign of life."""
        heard = False
        try:
            async with asyncio.timeout(seconds):
                while isinstance(message := await replies.get(), Working):
                    heard = True
                return message, True
        except TimeoutError:
            return None, heard

    def wake(self, room_id: int) -> None:
        """Queue a host for the room. The lease makes a needless one harmless."""
        pause = _spaced(WAKE_SECONDS, len(self.woken_lately))
        if _note(self.woken_lately, room_id, pause) and room_id not in self.to_wake:
            self.to_wake.append(room_id)
            if len(self.to_wake) == 1:
                bus.spawn(self._queue_hosts())

    async def _queue_hosts(self) -> None:
        """Rooms that are wanted while a task is being sent share the next one."""
        while room_ids := self.to_wake[:WOKEN_TOGETHER]:
            try:
                await host_rooms.kiq(room_ids, time.time())
            except SendTaskError as error:
                logger.debug("Could not queue hosts for rooms %s: %s", room_ids, error.__cause__)
            finally:
                del self.to_wake[: len(room_ids)]


def _spaced(pause: float, repeating: int) -> float:
    return max(pause, min(repeating / REPEATS_PER_SECOND, LONGEST_PAUSE_SECONDS))


def _note(recent: set[int], room_id: int, seconds: float) -> bool:
    """Keep the room in the set for a while. Say whether it is new there."""
    if room_id in recent:
        return False
    recent.add(room_id)
    asyncio.get_running_loop().call_later(seconds, recent.discard, room_id)
    return True


@cache
def _client_of(loop: asyncio.AbstractEventLoop) -> RoomClient:
    return RoomClient()


def room_client() -> RoomClient:
    return _client_of(asyncio.get_running_loop())


async def ask(room_id: int, question: Question, result: type[T]) -> T:
    reply = await room_client().ask(room_id, question)
    if reply.refusal:
        raise Refusal(**reply.refusal)
    return msgspec.convert(reply.result, result)


def ask_and_wait(room_id: int, question: Question, result: type[T]) -> T:
    """The same, from a view."""
    if not connection.in_atomic_block:
        connection.close()  # give it back to the pool: the wait can be long
    answer: T = async_to_sync(ask)(room_id, question, result)
    return answer
