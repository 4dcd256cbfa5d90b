"""One worker and many rooms, and how soon rooms come back when it goes."""

import asyncio
import time
from typing import Any, NamedTuple

import numpy as np

from benchmarks.load.clients import Viewer, guest_tokens, running_soup, watching
from benchmarks.load.rig import Meter, cluster, report
from tests.support.clients import Person

SECONDS = 20
SPEED = 30


class Figures(NamedTuple):
    pace_error: float
    frame_rate: float
    cpu_per_frame: float
    load: float
    memory: float
    hog_speed: float
    gifs: int


def draw_gifs(person: Person, source: str, until: float) -> int:
    """One after another, so that one is always being drawn."""
    drawn = 0
    while time.monotonic() < until:
        response = person.http.post("render/?kind=gif", json={"source": source}).raise_for_status()
        while response.is_success and "json" in response.headers["Content-Type"]:
            if (job := response.json())["state"] not in ("queued", "running"):
                assert job["state"] == "done", job
                break
            time.sleep(0.2)
            response = person.http.get(f"jobs/{job['id']}/")
        drawn += 1
    return drawn


async def watch_rooms(deployment: Any, count: int) -> Figures:
    idle, owner, other = Meter(deployment.workers[0]), Person(deployment.url), Person(deployment.url)
    rooms = [running_soup(owner, 256, SPEED) for _ in range(count)]
    viewers = [Viewer(deployment.url, *pair) for pair in zip(rooms, guest_tokens(deployment.url, count), strict=True)]
    async with watching(viewers):
        await asyncio.sleep(2)
        memory, soup = idle.growth, owner.board(rooms[-1])["rle"]
        hog_room = await asyncio.to_thread(running_soup, other, 4096, "max", "B34/S34")  # which never settles
        hog = Viewer(deployment.url, hog_room, other.token)
        async with watching([hog]):
            meter = Meter(deployment.workers[0])
            gifs = await asyncio.to_thread(draw_gifs, other, soup, meter.started + SECONDS)
            cpu, load, seconds = meter.cpu, meter.load, time.monotonic() - meter.started

    def speed(viewer: Viewer) -> float:
        first, *_, last = viewer.frames_since(meter.started)
        return (viewer.generations[last] - viewer.generations[first]) / (viewer.arrivals[last] - viewer.arrivals[first])

    frames = np.array([len(viewer.frames_since(meter.started)) for viewer in viewers])
    error = max(abs(speed(viewer) / SPEED - 1) for viewer in viewers) * 100
    return Figures(error, frames.min() / seconds, cpu / frames.sum() * 1e6, load, memory, speed(hog), gifs)


def rooms() -> None:
    """200 watched 256 x 256 rooms at 30 generations/s on one worker, beside a 4096 x 4096 one flat out, and GIFs."""
    figures = []
    for count in (20, 200):
        with cluster() as deployment:
            figures.append(asyncio.run(watch_rooms(deployment, count)))
    tenth, whole = figures
    report("worst error in pace, at the viewers", whole.pace_error, "%", most=2)
    report("fewest frames a second", whole.frame_rate, least=5)
    report("worker CPU per frame, the large room's included", whole.cpu_per_frame, "us")
    report("worker CPU", whole.load, "%")
    report("worker memory for the small rooms", whole.memory, "MB")
    report("generations a second of the large room", whole.hog_speed)
    report("GIFs drawn meanwhile", whole.gifs)
    report("CPU with 200 over that with 20", whole.load / tenth.load, "x", most=10)
    report("memory with 200 over that with 20", whole.memory / tenth.memory, "x", most=10)


async def time_handover(deployment: Any, stop: str, count: int = 20) -> float:
    """Seconds from the signal until the last of the worker's rooms is seen running under another."""
    owner, old = Person(deployment.url), deployment.workers[-1]
    viewers = [Viewer(deployment.url, running_soup(owner, 256, SPEED), owner.token) for _ in range(count)]
    async with watching(viewers), asyncio.timeout(60):
        await asyncio.to_thread(deployment.add_worker)
        started = time.monotonic()
        getattr(old.popen, stop)()
        for viewer in viewers:
            while viewer.keys[-1][0] == viewer.keys[0][0] or not viewer.frames_since(
                viewer.arrivals[viewer.keys[-1][1]] + 1e-6
            ):
                await asyncio.sleep(0.01)
        return time.monotonic() - started


def recovery() -> None:
    """A worker with 20 watched rooms goes, and another takes them."""
    with cluster() as deployment:
        report("running again after kill -9", asyncio.run(time_handover(deployment, "kill")), "s", most=5)
        report("running again after SIGTERM", asyncio.run(time_handover(deployment, "terminate")), "s", most=2)
