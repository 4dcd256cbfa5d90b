"""What `serve` and `worker` both do as they start and end."""

import asyncio
import gc
import logging
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.files import locks
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection
from numba.core import event

from common.database import unpooled_connection
from engine.warm import warm_up
from lifeserver.serving.capacity import raise_open_file_limit
from patterns.presets import load_presets
from play.challenges.making import load_course

logger = logging.getLogger(__name__)

MIGRATION_LOCK = 0x4C494645  # any number, so long as all processes use the same
EXIT_SECONDS = 2


@contextmanager
def lifetime() -> Iterator[None]:
    """Around all that a long-running command does."""
    # Until there is something to save, Ctrl+C ends the process at once. The compiler would swallow a KeyboardInterrupt.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    raise_open_file_limit()
    yield
    # All is stored by now, but Python would wait for any thread that is in the middle of a request or a long step.
    deadline = threading.Timer(EXIT_SECONDS, os._exit, [0])
    deadline.daemon = True
    deadline.start()


def stop_signal() -> asyncio.Event:
    """Set by Ctrl+C or SIGTERM."""
    stopping, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(stopping.set))
    return stopping


def prepare_database() -> None:
    """Migrate and load the presets and the course. Processes that start together take turns."""
    try:
        with _turn_at_database():
            call_command("migrate", verbosity=0)
            load_presets()
            load_course()
    except OperationalError as error:
        raise CommandError(f"Cannot use the database: {' '.join(str(error).split())}") from None
    finally:
        connection.close()


@contextmanager
def _turn_at_database() -> Iterator[None]:
    if connection.vendor == "postgresql":
        with unpooled_connection() as holder:
            holder.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
            yield
    else:
        with _turn_at("migration"):
            yield


@contextmanager
def _turn_at(name: str) -> Iterator[None]:
    with (settings.DATA_DIR / f"{name}.lock").open("a") as file:
        locks.lock(file, locks.LOCK_EX)
        yield


class CompilerNotice(event.Listener):
    """Numba reports a compilation only when its cache on disk does not have the kernel."""

    has_spoken = False

    def on_start(self, event: Any) -> None:
        if not self.has_spoken:
            self.has_spoken = True
            logger.info("Compiling the engine for this machine. This takes up to a minute, and happens only once.")

    def on_end(self, event: Any) -> None:
        pass


def load_engine() -> None:
    with event.install_listener("numba:compile", CompilerNotice()):
        warm_up()
    # What is loaded by now stays for good. A full collection that walked it would stall every room for 0.1 s or more.
    gc.freeze()
    pace_collections()


def pace_collections(sockets: int = 0) -> None:
    """A full collection holds everyone up for 30 ms for each thousand sockets, so with more of them it comes rarely."""
    # A frame for a crowd makes thousands of objects that are soon gone. By default they would set off a collection.
    gc.set_threshold(10_000, 2, 8 + sockets // 20)


def load_engine_for_web() -> None:
    """With Redis the workers do nearly all the computing, so a web process serves meanwhile."""

    def load_in_turn() -> None:
        with _turn_at("engine"):  # the first compiles it, and the others find it compiled
            load_engine()

    if settings.REDIS_URL:
        threading.Thread(target=load_in_turn, daemon=True).start()
    else:
        load_engine()
