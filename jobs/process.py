"""One process for each job, forked from a warm one in a few milliseconds.

So cancelling is a kill that costs the next job nothing, and all of a job's memory goes back to the system.
"""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
from typing import TYPE_CHECKING, Any, NamedTuple

from engine.errors import LifeError, OutOfMemory
from jobs import limits
from jobs.work import Outcome, Progress, Work

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

PROGRESS_SECONDS = 0.25

if sys.platform == "win32":
    context = multiprocessing.get_context("spawn")
else:
    context = multiprocessing.get_context("forkserver")


class GivingWay(NamedTuple):
    """After how long a job leaves the processor to rooms and short jobs, and how far."""

    seconds: float = 1
    niceness: int = 10


def can_run_jobs(modules: list[str]) -> bool:
    """Try one that does nothing. The first call starts the fork server with those modules, and waits for it."""
    # Each child imports the parent's main script again, which is quick only if what that imports is loaded.
    context.set_forkserver_preload(["jobs.warm", __name__, "django.core.management", *modules])
    try:
        trial = JobProcess(_echo, b"alive", {}, GivingWay())
    except (OSError, EOFError):
        return False
    while not trial.has_ended():
        trial.pipe.poll(None)
    trial.kill()
    return trial.outcome == b"alive"


def _echo(source: bytes, progress: Progress) -> bytes:
    return source


class JobProcess:
    """Once `has_ended()`, `outcome` is the work's result, its LifeError, or None if the process died."""

    def __init__(self, work: Work, source: bytes, arguments: dict[str, Any], giving_way: GivingWay) -> None:
        self.pipe, far_end = context.Pipe(duplex=False)
        self.process = context.Process(target=_main, args=(far_end, work, source, arguments, giving_way), daemon=True)
        with far_end:
            self.process.start()
        self.progress, self.outcome_bytes = 0.0, 0
        self.outcome: Outcome | LifeError | None = None

    def has_ended(self) -> bool:
        try:
            while self.outcome is None and self.pipe.poll():
                pickled = self.pipe.recv_bytes()
                message, self.outcome_bytes = pickle.loads(pickled), len(pickled)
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


def _main(pipe: "Connection", work: Work, source: bytes, arguments: dict[str, Any], giving_way: GivingWay) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent, which puts the job back in the queue
    threading.Thread(target=_keep_watch, args=(giving_way,), daemon=True).start()
    memory = _limit_memory()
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
        detail = f"This needs more than the {memory / 2**30:.2g} GB of memory that a job may use"
        is_short = memory < limits.JOB_BYTES
        pipe.send(OutOfMemory(f"{detail} on this server.", temporary=True) if is_short else OutOfMemory(f"{detail}."))


def _limit_memory() -> int:
    """Return the limit. It is lower than usual if the server itself was started under a lower one."""
    if sys.platform != "linux":
        return limits.JOB_BYTES
    import resource

    inherited = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_DATA, resource.RLIMIT_AS))
    memory = min([limits.JOB_BYTES, *(limit for limit in inherited if limit != resource.RLIM_INFINITY)])
    resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    return memory


def _keep_watch(giving_way: GivingWay) -> None:
    """Give way to rooms and short jobs once this one proves long, and end it if the parent does."""
    if parent := multiprocessing.parent_process():
        parent.join(giving_way.seconds)
        if sys.platform != "win32":  # by process id, since on Linux os.nice would move this thread alone
            os.setpriority(os.PRIO_PROCESS, os.getpid(), max(giving_way.niceness, os.nice(0)))
        parent.join()  # waits on a pipe, which closes even after kill -9
        os._exit(0)
