"""One search on several processes."""

import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from multiprocessing.synchronize import Barrier

from engine.soups.census import TRIAL, Census, Lifespan, longest_of, merge, to_beat
from engine.soups.searching import Searcher
from engine.soups.seeds import Soups

_SHARD_SECONDS = 0.25  # of CPU time
_FIRST_SHARD = 10
_AHEAD = 3  # shards for each process that may be under way, so that a slow one does not hold up the rest

# In each process of a pool:
_searcher: Searcher
_started: Barrier
_longest: list[Lifespan] = []  # of its own shards, which the census will have before any later one


class Pool(ProcessPoolExecutor):
    """Processes that are ready to search once it is made. Use it in a `with` statement."""

    def __init__(self, soups: Soups, processes: int) -> None:
        Searcher(soups)  # here, so that the kernels are compiled only once
        self._count = processes
        super().__init__(
            processes, initializer=_start, initargs=(soups, multiprocessing.get_context().Barrier(processes))
        )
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
                    shards.append(self.submit(_search, range(start, stop), to_beat(census["longest"])))
                    start = stop
                done = [shards.popleft().result()]
                while shards and shards[0].done():  # a large census takes longer to merge than a shard to finish
                    done.append(shards.popleft().result())
                rate = sum(shard["soups"] for shard, _ in done) / max(sum(seconds for _, seconds in done), 1e-3)
                size = int(min(4 * size, 1 + rate * _SHARD_SECONDS))
                yield (census := merge([census, *(shard for shard, _ in done)]))

    def __exit__(self, *_: object) -> None:
        self.shutdown(cancel_futures=True)


def _start(soups: Soups, started: Barrier) -> None:
    global _searcher, _started
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches every process, and is for the first to act on
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _searcher, _started = Searcher(soups), started


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _wait() -> None:
    _started.wait()


def _search(numbers: range, at_least: int) -> tuple[Census, float]:
    start = time.thread_time()
    shard = _searcher.search(numbers, at_least=max(at_least, to_beat(_longest)))
    _longest[:] = longest_of(_longest + shard["longest"])
    return shard, time.thread_time() - start
