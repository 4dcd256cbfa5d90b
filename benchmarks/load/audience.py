"""A room full of people who all draw, and people who come and go."""

import asyncio
import time
from typing import Any

import numpy as np

from benchmarks.load.clients import Viewer, delays, guest_tokens, running_soup, watching
from benchmarks.load.rig import Meter, cluster, report
from tests.support.clients import Person

SECONDS = 15


async def draw_together(webs: list[Any], size: int) -> tuple[float, float, float, float]:
    """The p95 delay in ms, and the first web process's CPU per message sent to it, its load and its memory."""
    room, tokens = running_soup(Person(webs[0].url), 256, 30), guest_tokens(webs[0].url, size)
    people = [Viewer(webs[n % len(webs)].url, room, token) for n, token in enumerate(tokens)]
    async with watching(people):
        await asyncio.sleep(1)
        meter = Meter(webs[0])
        await asyncio.gather(*(work for p in people for work in (p.draw(SECONDS, per_second=15), p.point(SECONDS))))
        messages = sum(len(person.edits) + 20 * SECONDS for person in people) / len(webs)
        cpu, load = meter.cpu, meter.load
        await asyncio.sleep(0.5)
        return float(np.percentile(delays(people, people), 95)) * 1000, cpu / messages * 1e6, load, meter.memory


def studio() -> None:
    """30 people drawing and moving their cursors."""
    with cluster() as deployment:
        tenth_p95, _, tenth_load, tenth_memory = asyncio.run(draw_together(deployment.webs, 3))
        p95, cpu, load, memory = asyncio.run(draw_together(deployment.webs, 30))
        deployment.add_web()
        deployment.add_worker()
        spread_p95, *_ = asyncio.run(draw_together(deployment.webs, 30))
    report("edit to every other socket, p95", p95, "ms", most=50)
    report("web CPU per message received, with its fan-out", cpu, "us")
    report("web CPU", load, "%")
    report("CPU with 30 over that with 3", load / tenth_load, "x", most=10)
    report("p95 with 30 over that with 3", p95 / tenth_p95, "x", most=10)
    report("web memory with 3", tenth_memory, "MB")
    report("web memory with 30", memory, "MB")
    report("the same p95 over two web processes and two workers", spread_p95, "ms")


async def come_and_go(deployment: Any, minutes: float) -> None:
    owner, tokens = Person(deployment.url), guest_tokens(deployment.url, 100)
    rooms = [running_soup(owner, 256, 30) for _ in range(5)]
    processes = {"web": deployment.webs[0], "worker": deployment.workers[0]}
    meters: dict[str, Meter] = {}
    started, visits = time.monotonic(), 0
    while (elapsed := (time.monotonic() - started) / 60) < minutes:
        viewers = [Viewer(deployment.url, rooms[n % len(rooms)], token) for n, token in enumerate(tokens)]
        async with watching(viewers):
            await asyncio.gather(*(viewer.point(1) for viewer in viewers[:20]))
        visits += len(viewers)
        if not meters and elapsed > minutes / 5:
            meters = {name: Meter(process) for name, process in processes.items()}
    report("visits", visits)
    for name, meter in meters.items():
        report(f"{name} memory after the first fifth", meter.memory_before, "MB")
        report(f"{name} growth from then on", 100 * meter.growth / meter.memory_before, "%", most=5)


def churn() -> None:
    """Ten minutes of joining and leaving."""
    with cluster() as deployment:
        asyncio.run(come_and_go(deployment, minutes=10))
