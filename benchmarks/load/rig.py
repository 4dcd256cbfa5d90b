"""Servers to measure, and the report."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil

from tests.support.deployment import Deployment

MB = 2**20
misses: list[str] = []


@contextmanager
def cluster(**settings: str) -> Iterator[Any]:
    with tempfile.TemporaryDirectory() as folder, Deployment(Path(folder), distributed=True, **settings) as deployment:
        try:
            yield deployment
        except BaseException:
            print(deployment.logs()[-3000:])
            raise


class Meter:
    """What a process has used since this was made."""

    def __init__(self, process: Any) -> None:
        self.processes = [psutil.Process(process.popen.pid)]
        if any(argument.startswith("--processes") for argument in process.arguments):
            self.processes += self.processes[0].children()
        self.started, self.cpu_before, self.memory_before = time.monotonic(), self._cpu(), self.memory

    def _cpu(self) -> float:
        return float(sum(sum(process.cpu_times()[:2]) for process in self.processes))

    @property
    def cpu(self) -> float:
        return self._cpu() - self.cpu_before

    @property
    def load(self) -> float:
        """Per cent of a core."""
        return 100 * self.cpu / (time.monotonic() - self.started)

    @property
    def memory(self) -> float:
        return sum(process.memory_info().rss for process in self.processes) / MB

    @property
    def growth(self) -> float:
        return self.memory - self.memory_before


def report(name: str, value: float, unit: str = "", *, most: float | None = None, least: float | None = None) -> None:
    holds = (most is None or value <= most) and (least is None or value >= least)
    target = f"at most {most:g}" if most is not None else f"at least {least:g}" if least is not None else ""
    print(f"  {name:<58}{value:>10,.2f} {unit:<5}{target:<15}{'' if holds else 'MISSED'}".rstrip(), flush=True)
    if not holds:
        misses.append(name)
