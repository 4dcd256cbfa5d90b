"""The worker's duties: in a process of their own, or inside `serve` when there is no Redis."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager, nullcontext
from importlib import import_module
from typing import Any

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from taskiq.receiver import Receiver

from jobs.runner import run_jobs
from lifeserver import expiry
from lifeserver.broker import RedisBroker
from patterns.processing import resume_analyses
from rooms import bus
from rooms.hosting.worker import worker

logger = logging.getLogger(__name__)

RESUME_SECONDS = 600
MOST_TASKS = 1000


@contextmanager
def in_background(duty: Coroutine[Any, Any, None]) -> Iterator[None]:
    task = bus.spawn(duty)
    try:
        yield
    finally:
        task.cancel()


async def repeat(chore: Callable[[], None], seconds: float) -> None:
    """Now, and then at that interval. Every worker does its chores, so two at once must do no harm."""

    def attempt() -> None:
        try:
            chore()
        except Exception as error:  # there is another time
            logger.warning("Could not %s: %r", chore.__name__, error, exc_info=not isinstance(error, DatabaseError))
        finally:
            connection.close()

    while True:
        await asyncio.to_thread(attempt)
        await asyncio.sleep(seconds)


@asynccontextmanager
async def working() -> AsyncIterator[None]:
    """Ready to host rooms and run jobs. On leaving, rooms checkpoint and are let go."""
    for app in ("rooms", "jobs"):
        import_module(f"{app}.tasks")
    async with run_jobs(), worker.open():
        with (
            in_background(repeat(expiry.expire, expiry.SWEEP_SECONDS)),
            in_background(repeat(resume_analyses, RESUME_SECONDS)),
        ):
            yield


def beside_web() -> AbstractAsyncContextManager[None]:
    return nullcontext() if settings.REDIS_URL else working()


async def take_tasks(until: asyncio.Event) -> None:
    """Run what Redis queues. Tasks still running at the end are not waited for: `working` stops them."""
    # A full worker still takes requests for rooms, and drops them for another to get the next.
    receivers = (
        Receiver(RedisBroker(queue), max_async_tasks=MOST_TASKS, wait_tasks_timeout=0) for queue in ("rooms", "jobs")
    )
    await asyncio.gather(*(receiver.listen(until) for receiver in receivers))
