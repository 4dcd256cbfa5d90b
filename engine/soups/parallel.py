"""One search on several processes."""

import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from functools import cache

from engine.soups.census import TRIAL, Census, merge, to_beat
from engine.soups.searching import Searcher
from engine.soups.seeds import Soups

_SHARD_SECONDS = 0.3
_FIRST_SHARD = 10
_AHEAD = 4  # shards for each process that may be under way, so that a slow one does not hold up the rest

_searcher = cache(Searcher)
_started: threading.Barrier


class Pool(ProcessPoolExecutor):
    """Processes that are ready to search once it is made. Use it in a `with` statement."""

    def __init__(self, soups: Soups, processes: int) -> None:
        _searcher(soups)  # here, so that the kernels are compiled only once
        self._soups, self._count = soups, processes
        super().__init__(processes, initializer=_start, initargs=(soups, multiprocessing.Barrier(processes)))
        for waiting in [self.submit(_wait) for _ in range(processes)]:
            waiting.result()

    def censuses(self, count: int) -> Iterator[Census]:
        """Of ever more of the first `count` soups. One of them is of just the first TRIAL, if there are as many."""
        census, size = merge(), _FIRST_SHARD
        for end in (min(count, TRIAL), count):
            start, shards = census["soups"], deque[Future[tuple[Census, float]]]()
            while start < end or shards:
                while start < end and len(shards) < _AHEAD * self._count:
                    # The last shards are smaller, so that the processes finish together.
                    stop = min(start + size, start + _FIRST_SHARD + (end - start) // (2 * self._count), end)
                    shards.append(self.submit(_search, self._soups, range(start, stop), to_beat(census["longest"])))
                    start = stop
                shard, seconds = shards.popleft().result()
                size = int(min(4 * size, 1 + shard["soups"] * _SHARD_SECONDS / seconds))
                yield (census := merge([census, shard]))

    def __exit__(self, *_: object) -> None:
        self.shutdown(cancel_futures=True)


def _start(soups: Soups, started: threading.Barrier) -> None:
    global _started
    _started = started
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches every process, and is for the first to act on
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _searcher(soups)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _wait() -> None:
    _started.wait()


def _search(soups: Soups, numbers: range, at_least: int) -> tuple[Census, float]:
    start = time.perf_counter()
    return _searcher(soups).search(numbers, at_least=at_least), time.perf_counter() - start
