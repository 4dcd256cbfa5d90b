"""The worker's duties: in a process of their own, or inside `serve` when there is no Redis."""

import asyncio
from collections.abc import AsyncIterator, Coroutine, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager, nullcontext
from importlib import import_module
from typing import Any

from django.conf import settings
from taskiq.receiver import Receiver

from jobs.runner import run_jobs
from lifeserver.broker import RedisBroker
from lifeserver.expiry import keep_expiring
from rooms import bus
from rooms.hosting.worker import worker


@contextmanager
def in_background(duty: Coroutine[Any, Any, None]) -> Iterator[None]:
    task = bus.spawn(duty)
    try:
        yield
    finally:
        task.cancel()


@asynccontextmanager
async def working() -> AsyncIterator[None]:
    """Ready to host rooms and run jobs. On leaving, rooms checkpoint and are let go."""
    for app in ("rooms", "jobs"):
        import_module(f"{app}.tasks")
    async with run_jobs(), worker.open():
        with in_background(keep_expiring()):
            yield


def beside_web() -> AbstractAsyncContextManager[None]:
    return nullcontext() if settings.REDIS_URL else working()


async def take_tasks(until: asyncio.Event) -> None:
    """Run what Redis queues. Tasks still running at the end are not waited for: `working` stops them."""
    # Twice the rooms, so that a full worker still takes requests, and drops them for another to get the next.
    receivers = (
        Receiver(RedisBroker(queue), max_async_tasks=2 * settings.ROOMS_PER_WORKER, wait_tasks_timeout=0)
        for queue in ("rooms", "jobs")
    )
    await asyncio.gather(*(receiver.listen(until) for receiver in receivers))
