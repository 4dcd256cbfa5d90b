"""One of several web processes on a port. It is imported before Django is set up."""

import os
import signal
import socket
import threading
import time
from collections.abc import MutableSequence
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

import django
from django.conf import settings
from prometheus_client import REGISTRY, disable_created_metrics

from lifeserver.serving.capacity import occupancy

STOPPING_SECONDS = 8


def main(
    sock: socket.socket, pipe: Connection, counts: MutableSequence[int], index: int, overrides: dict[str, Any]
) -> None:
    """Serve, and say so through the pipe once it does. `overrides` are the settings that the command line changed."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=answer_supervisor, args=[pipe], daemon=True).start()
    django.setup()
    for name, value in overrides.items():
        setattr(settings, name, value)
    occupancy.counts, occupancy.index = counts, index

    from lifeserver import startup
    from lifeserver.serving.server import Server

    def say_ready() -> None:
        with suppress(OSError):  # the supervisor has gone, which the other thread sees too
            pipe.send(None)

    with startup.lifetime():
        startup.load_engine_for_web()
        Server().run(sock, say_ready)


def answer_supervisor(pipe: Connection) -> None:
    """Each message asks for the metrics. The pipe ends when the supervisor stops us, and also if it is killed."""
    disable_created_metrics()  # type: ignore[no-untyped-call]
    with suppress(EOFError, OSError):
        while True:
            pipe.recv()
            pipe.send(list(REGISTRY.collect()))
    signal.raise_signal(signal.SIGTERM)
    time.sleep(STOPPING_SECONDS)
    os._exit(1)
