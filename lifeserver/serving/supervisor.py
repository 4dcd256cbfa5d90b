"""`serve --processes`: several web processes accept from one socket, and this one keeps them running."""

import logging
import multiprocessing
import signal
import socket
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from prometheus_client.core import Metric
from prometheus_client.registry import Collector

from lifeserver.serving import child

logger = logging.getLogger(__name__)

WATCH_SECONDS = 0.1
RESTART_SECONDS = 2  # between two starts, so that a process that cannot start does not take a core
METRICS_SECONDS = 2
SET_BY_COMMAND_LINE = ("ALLOWED_HOSTS", "PUBLIC_URL")

spawning = multiprocessing.get_context("spawn")  # a fork would share the database's connections, and Windows has none


class Child:
    def __init__(self, sock: socket.socket, counts: Any, index: int) -> None:
        self.pipe, theirs = spawning.Pipe()
        overrides = {name: getattr(settings, name) for name in SET_BY_COMMAND_LINE}
        self.process = spawning.Process(target=child.main, args=(sock, theirs, counts, index, overrides))
        self.process.start()
        theirs.close()
        self.started_at = time.monotonic()
        self.is_ready = False
        self.asking = threading.Lock()

    def check_ready(self) -> bool:
        with suppress(EOFError, OSError):
            if not self.is_ready and self.pipe.poll():
                self.pipe.recv()
                self.is_ready = True
        return self.is_ready

    def metrics(self) -> list[Metric]:
        """Nothing, from a process that is starting, stuck or gone."""
        with self.asking, suppress(EOFError, OSError):
            while self.is_ready and self.pipe.poll():
                self.pipe.recv()  # an answer that came too late
            if self.is_ready:
                self.pipe.send(None)
                if self.pipe.poll(METRICS_SECONDS):
                    return list(self.pipe.recv())
        return []


class Supervisor(Collector):
    def __init__(self, count: int) -> None:
        self.counts = spawning.RawArray("i", count)  # of each one's sockets
        self.children: list[Child] = []
        self.is_stopping = False

    def run(self, sock: socket.socket, on_listening: Callable[[], None]) -> None:
        """Until SIGINT or SIGTERM."""
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: setattr(self, "is_stopping", True))
        try:
            self.children = [Child(sock, self.counts, index) for index in range(len(self.counts))]
            while self._goes_on() and not all(each.check_ready() for each in self.children):
                if not all(each.process.is_alive() for each in self.children):
                    raise CommandError("A web process could not start.")
            if not self.is_stopping:
                on_listening()
            while self._goes_on():
                self._replace_dead(sock)
        finally:
            sock.close()
            self._stop_all()

    def _goes_on(self) -> bool:
        time.sleep(WATCH_SECONDS)
        return not self.is_stopping

    def _replace_dead(self, sock: socket.socket) -> None:
        for index, each in enumerate(self.children):
            if each.process.is_alive():
                each.check_ready()
                continue
            self.counts[index] = 0
            if time.monotonic() - each.started_at > RESTART_SECONDS:
                logger.warning("Web process %d ended with status %s. Starting another.", index, each.process.exitcode)
                self.children[index] = Child(sock, self.counts, index)

    def _stop_all(self) -> None:
        for each in self.children:
            each.pipe.close()
        deadline = time.monotonic() + child.STOPPING_SECONDS
        for each in self.children:
            each.process.join(max(0, deadline - time.monotonic()))
            each.process.kill()

    def collect(self) -> Iterable[Metric]:
        """Every process's metrics, told apart by the label `process`."""
        merged: dict[str, Metric] = {}
        for index, each in enumerate(self.children):
            for metric in each.metrics():
                family = merged.setdefault(metric.name, Metric(metric.name, metric.documentation, metric.type))
                for sample in metric.samples:
                    family.add_sample(sample.name, {**sample.labels, "process": str(index)}, sample.value)
        return merged.values()
