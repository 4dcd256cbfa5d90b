"""Running queries from the event loop, off the one thread that Django shares between sync callers."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from django.db import connection

P = ParamSpec("P")
T = TypeVar("T")


class DatabaseThreads:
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
