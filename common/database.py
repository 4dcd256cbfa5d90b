"""Sharing the database fairly: between the event loop's queries, and between large writes and small ones."""

import asyncio
import contextvars
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, Generic, ParamSpec, TypeVar

from django.db import connection

P = ParamSpec("P")
Q = TypeVar("Q")
T = TypeVar("T")

BATCH = 100  # so that a crowd coming in holds up no frame for long
GATHERING_SECONDS = 0.02
LARGE_BYTES = 2**18
SQLITE_LOOKS_EVERY = 0.11  # seconds, at most, while it waits for the write lock
_large_writes = threading.Lock()


@contextmanager
def large_write(size: int) -> Iterator[None]:
    """Around a transaction that writes so many bytes. Large ones take turns, with a pause after each.

    SQLite keeps no queue for its write lock. Whoever waits looks now and then, and would never find it free.
    """
    if size < LARGE_BYTES or connection.vendor != "sqlite" or connection.in_atomic_block:
        yield
        return
    with _large_writes:
        started = time.monotonic()
        yield
        time.sleep(min(time.monotonic() - started, SQLITE_LOOKS_EVERY))


def unpooled_connection() -> Any:
    """To PostgreSQL, for an advisory lock, which closing it frees. Unlike the pool, it says why it cannot be made."""
    with connection.wrap_database_errors:
        return connection.Database.connect(**connection.get_connection_params(), autocommit=True)  # type: ignore[attr-defined]


class DatabaseThreads:
    """Runs queries from the event loop, off the one thread that Django shares between sync callers."""

    def __init__(self, name: str, count: int) -> None:
        self.executor = ThreadPoolExecutor(count, thread_name_prefix=name)

    async def run(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        def query() -> T:
            try:
                return function(*args, **kwargs)
            finally:
                # Each thread keeps its connection, which is what makes a commit quick, until it breaks.
                if connection.errors_occurred:
                    connection.close()

        return await asyncio.get_running_loop().run_in_executor(self.executor, query)


class Batches(Generic[Q, T]):
    """Questions that arrive together share one call of a function, and so its queries.

    The function takes a list of questions, and gives an answer for each. An answer that is an exception is raised.
    """

    def __init__(self, threads: DatabaseThreads, function: Callable[[list[Q]], Sequence[T | Exception]]) -> None:
        self.threads, self.function = threads, function
        self.waiting: list[tuple[Q, asyncio.Future[T]]] = []
        self.task: asyncio.Task[None] | None = None

    def ask(self, question: Q) -> asyncio.Future[T]:
        answer = asyncio.Future[T]()
        self.waiting.append((question, answer))
        if not self.task or self.task.done():
            # It must not inherit a request's context, and with it that request's database connection.
            self.task = asyncio.create_task(self._answer_all(), context=contextvars.Context())
        return answer

    async def _answer_all(self) -> None:
        while batch := self.waiting[:BATCH]:
            del self.waiting[:BATCH]
            try:
                answers = await self.threads.run(self.function, [question for question, _ in batch])
            except Exception as error:
                answers = [error] * len(batch)
            for (_, future), answer in zip(batch, answers, strict=True):
                if future.cancelled():
                    continue
                if isinstance(answer, Exception):
                    future.set_exception(answer)
                else:
                    future.set_result(answer)
            if len(batch) > 1 and len(self.waiting) < BATCH:
                await asyncio.sleep(GATHERING_SECONDS)  # more are coming, and a query costs far more than a row
