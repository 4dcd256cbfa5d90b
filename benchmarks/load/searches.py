"""What a soup search costs the people in a room."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median
from typing import Any

from benchmarks.load.audience import draw_together
from benchmarks.load.rig import cluster, report
from patterns.searches.limits import GUEST_ALLOWANCE
from tests.support.clients import Person
from tests.support.services import eventually

ROUNDS = 3
WARM_SOUPS = 20_000  # by when the kernels are compiled, and the shards have grown


@contextmanager
def search_running(person: Any, rates: list[float]) -> Iterator[None]:
    """Adds to `rates` the soups a second that were run during the block."""
    slug = person.http.post("searches/", json={"soups": GUEST_ALLOWANCE.soups}).raise_for_status().json()["id"]

    def soups_run() -> float:
        search = person.http.get(f"searches/{slug}/progress/").json()
        assert search["state"] in ("queued", "running"), search
        return float(search["progress"] * search["soups"])

    eventually(lambda: soups_run() > WARM_SOUPS, 600, 0.5)
    before, started = soups_run(), time.monotonic()
    yield
    rates.append((soups_run() - before) / (time.monotonic() - started))
    person.http.delete(f"searches/{slug}/").raise_for_status()
    time.sleep(1)  # for its worker to notice


def searching() -> None:
    """The studio's 30 people, with and without a soup search on their worker, by turns."""
    alone: list[float] = []
    beside: list[float] = []
    rates: list[float] = []
    with cluster() as deployment:
        for _ in range(ROUNDS):
            alone.append(asyncio.run(draw_together(deployment.webs, 30))[0])
            with search_running(Person(deployment.url), rates):
                beside.append(asyncio.run(draw_together(deployment.webs, 30))[0])
    report("edit to every other socket, p95", median(alone), "ms")
    report("the same during a search", median(beside), "ms")
    report("that over the first", median(beside) / median(alone), "x", most=1.5)
    report("soups a second meanwhile", median(rates), least=1)
