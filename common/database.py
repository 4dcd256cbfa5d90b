"""Sharing the database fairly: between the event loop's queries, and between large writes and small ones."""

import asyncio
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import ParamSpec, TypeVar

from django.db import connection

P = ParamSpec("P")
T = TypeVar("T")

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
