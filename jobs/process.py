"""One process for each job, forked from a warm one in a few milliseconds.

So cancelling is a kill that costs the next job nothing, and all of a job's memory goes back to the system.
"""

import multiprocessing
import os
import signal
import sys
import threading
import time
from typing import TYPE_CHECKING, Any

from engine.errors import LifeError, OutOfMemory
from jobs import limits
from jobs.work import Outcome, Work

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

PROGRESS_SECONDS = 0.25
LONG_SECONDS, LONG_NICENESS = 1, 10

if sys.platform == "win32":
    context = multiprocessing.get_context("spawn")
else:
    context = multiprocessing.get_context("forkserver")


def wait_until_warm(modules: list[str]) -> None:
    # Each child imports the parent's main script again, which is quick only if what that imports is loaded.
    context.set_forkserver_preload(["jobs.warm", __name__, "django.core.management", *modules])
    process = context.Process(daemon=True)
    process.start()
    process.join()


class JobProcess:
    """Once `has_ended()`, `outcome` is the work's result, its LifeError, or None if the process died."""

    def __init__(self, work: Work, source: bytes, arguments: dict[str, Any]) -> None:
        self.pipe, far_end = context.Pipe(duplex=False)
        self.process = context.Process(target=_main, args=(far_end, work, source, arguments), daemon=True)
        with far_end:
            self.process.start()
        self.started = time.monotonic()
        self.progress = 0.0
        self.outcome: Outcome | LifeError | None = None

    def has_ended(self) -> bool:
        try:
            while self.outcome is None and self.pipe.poll():
                message = self.pipe.recv()
                if isinstance(message, float):
                    self.progress = message
                else:
                    self.outcome = message
        except (EOFError, OSError):
            return True
        return self.outcome is not None

    def kill(self) -> None:
        if self.process.is_alive():
            self.process.kill()
        self.pipe.close()


def _main(pipe: "Connection", work: Work, source: bytes, arguments: dict[str, Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent, which puts the job back in the queue
    threading.Thread(target=_keep_watch, daemon=True).start()
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (limits.JOB_BYTES, limits.JOB_BYTES))
    reported = time.monotonic()

    def progress(fraction: float) -> None:
        nonlocal reported
        if time.monotonic() - reported > PROGRESS_SECONDS:
            reported = time.monotonic()
            pipe.send(float(fraction))

    try:
        pipe.send(work(source, progress, **arguments))
    except LifeError as error:
        pipe.send(error)
    except MemoryError:
        pipe.send(OutOfMemory(f"This needs more than the {limits.JOB_BYTES // 2**30} GB of memory that a job may use."))


def _keep_watch() -> None:
    """Give way to rooms once the job proves long, and end it if the parent does."""
    if parent := multiprocessing.parent_process():
        parent.join(LONG_SECONDS)
        if sys.platform != "win32":  # by process id, since on Linux os.nice would move this thread alone
            os.setpriority(os.PRIO_PROCESS, os.getpid(), max(LONG_NICENESS, os.nice(0)))
        parent.join()  # waits on a pipe, which closes even after kill -9
        os._exit(0)
