"""One worker and many rooms, and how soon rooms come back when it goes."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, NamedTuple

import numpy as np
import psycopg

from benchmarks.load.clients import Viewer, running_soup, watching
from benchmarks.load.rig import Meter, cluster, report
from rooms.limits import MAX_ROOMS_PER_PERSON
from tests.support.clients import Person

ROOMS = 1000
SECONDS = 20
SPEED = 30
DRAWERS = 10  # each in a room of their own, with 5 edits a second


class Phase(NamedTuple):
    """What the viewers saw for a while, and what that cost."""

    pace_error: float
    frame_rate: float
    answer_ms: float
    worker_load: float
    web_load: float
    cpu_per_frame: float


class Figures(NamedTuple):
    start_seconds: float
    memory: float
    alone: Phase
    crowded: Phase
    hog_speed: float
    gifs: int
    takeovers: int
    recovery_seconds: float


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


def viewers_of_new_rooms(url: str, count: int) -> list[Viewer]:
    viewers = []
    for number in range(count):
        if number % MAX_ROOMS_PER_PERSON == 0:
            owner = Person(url)
        viewers.append(Viewer(url, owner.new_room(width=256, height=256), owner.token))
    return viewers


@asynccontextmanager
async def running(viewers: list[Viewer]) -> AsyncIterator[None]:
    """All open their sleeping rooms at once, fill them with soup, and set them going."""

    async def start(viewer: Viewer) -> None:
        for command in ({"type": "randomize"}, {"type": "speed", "generations_per_second": SPEED}, {"type": "play"}):
            await viewer.send(id=command["type"], **command)
            await viewer.acks.get()

    async with watching(viewers):
        async with asyncio.timeout(120):
            await asyncio.gather(*map(start, viewers))
        yield


def speed(viewer: Viewer, since: float) -> float:
    if len(frames := viewer.frames_since(since)) < 2:
        return 0
    first, last = frames[0], frames[-1]
    return (viewer.generations[last] - viewer.generations[first]) / (viewer.arrivals[last] - viewer.arrivals[first])


async def measure(deployment: Any, viewers: list[Viewer]) -> Phase:
    worker, web, drawers = Meter(deployment.workers[0]), Meter(deployment.webs[0]), viewers[:DRAWERS]
    for drawer in drawers:
        drawer.waits.clear()
    await asyncio.gather(*(drawer.draw(SECONDS, per_second=5) for drawer in drawers))
    cpu, loads, since, until = worker.cpu, (worker.load, web.load), worker.started, time.monotonic()
    frames = np.array([len(viewer.frames_since(since)) for viewer in viewers])
    error = max(abs(speed(viewer, since) / SPEED - 1) for viewer in viewers) * 100
    answer_ms = float(np.percentile([wait for drawer in drawers for wait in drawer.waits], 95)) * 1000
    return Phase(error, frames.min() / (until - since), answer_ms, *loads, cpu / frames.sum() * 1e6)


def count_takeovers(deployment: Any) -> int:
    """Every host of a room after its first."""
    with psycopg.connect(deployment.environment["DATABASE_URL"]) as connection:
        [(count,)] = connection.execute("SELECT sum(epoch - 1) FROM rooms_room WHERE epoch > 0")
    return int(count)


async def time_handover(viewers: list[Viewer], worker: Any, stop: str) -> float:
    """Seconds from the signal until the last room has sent a board from its next host, and then a step."""
    epochs, started = [viewer.keys[-1][0] for viewer in viewers], time.monotonic()
    getattr(worker.popen, stop)()
    async with asyncio.timeout(120):
        for viewer, epoch in zip(viewers, epochs, strict=True):
            while viewer.keys[-1][0] == epoch or not viewer.frames_since(viewer.arrivals[viewer.keys[-1][1]] + 1e-6):
                await asyncio.sleep(0.01)
    return time.monotonic() - started


async def watch_rooms(deployment: Any, count: int) -> Figures:
    url, worker = deployment.url, deployment.workers[0]
    viewers, other = viewers_of_new_rooms(url, count), Person(url)
    hog_room = running_soup(other, 4096, "max", "B34/S34")  # which never settles
    other.do(hog_room, "pause")
    soup = other.board(hog_room, x=0, y=0, width=256, height=256)["rle"].replace("B34/S34", "B3/S23")
    hog = Viewer(url, hog_room, other.token)
    async with watching([hog]):
        idle = Meter(worker)
        async with running(viewers):
            start_seconds = time.monotonic() - idle.started
            await asyncio.to_thread(deployment.add_worker)  # which would take any room that seemed abandoned
            memory = idle.growth
            alone = await measure(deployment, viewers)

            await asyncio.to_thread(other.do, hog_room, "play")
            since = time.monotonic()
            drawing = asyncio.to_thread(draw_gifs, other, soup, since + SECONDS)
            crowded, gifs = await asyncio.gather(measure(deployment, viewers), drawing)
            hog_speed = speed(hog, since)
            await asyncio.to_thread(other.do, hog_room, "pause")

            takeovers = count_takeovers(deployment)
            recovery_seconds = await time_handover(viewers, worker, "kill")
    return Figures(start_seconds, memory, alone, crowded, hog_speed, gifs, takeovers, recovery_seconds)


def report_phase(title: str, phase: Phase, *, frame_rate: float) -> None:
    print(f" {title}")
    report("worst error in pace, at the viewers", phase.pace_error, "%", most=2)
    report("fewest frames a second", phase.frame_rate, least=frame_rate)
    report("an edit's answer, p95", phase.answer_ms, "ms")
    report("worker CPU per frame", phase.cpu_per_frame, "us")
    report("worker CPU", phase.worker_load, "%")
    report("web CPU", phase.web_load, "%")


def rooms() -> None:
    """1,000 watched 256 x 256 rooms at 30 generations/s on one worker, while people draw in ten of them."""
    figures = []
    for count in (ROOMS // 5, ROOMS):
        with cluster() as deployment:
            figures.append(asyncio.run(watch_rooms(deployment, count)))
    fifth, whole = figures
    for title, figure, frame_rate in (("A fifth of them", fifth, 5), ("All", whole, 2)):
        report_phase(f"{title} by themselves", figure.alone, frame_rate=frame_rate)
        report_phase(f"{title} beside a 4096 x 4096 room flat out, and GIFs", figure.crowded, frame_rate=frame_rate)
        report("generations a second of the large room", figure.hog_speed)
        report("GIFs drawn meanwhile", figure.gifs)
    print(" In all")
    report("opening and starting them all at once", whole.start_seconds, "s")
    report("takeovers, with a second worker standing by", fifth.takeovers + whole.takeovers, most=0)
    report("all running again after kill -9", whole.recovery_seconds, "s")
    report("the same for a fifth of them", fifth.recovery_seconds, "s")
    report("worker memory for the small rooms", whole.memory, "MB")
    report("CPU over that with a fifth of them", whole.alone.worker_load / fifth.alone.worker_load, "x", most=5)
    report("memory over that with a fifth of them", whole.memory / fifth.memory, "x", most=5)


async def time_handovers(deployment: Any, stops: list[str]) -> list[float]:
    viewers, times = viewers_of_new_rooms(deployment.url, 20), []
    async with running(viewers):
        for stop in stops:
            old = deployment.workers[-1]
            await asyncio.to_thread(deployment.add_worker)
            times.append(await time_handover(viewers, old, stop))
    return times


def recovery() -> None:
    """A worker with 20 watched rooms goes, and another takes them."""
    with cluster() as deployment:
        *killed, terminated = asyncio.run(time_handovers(deployment, ["kill"] * 5 + ["terminate"]))
    report("running again after kill -9, the slowest of five", max(killed), "s", most=1.5)
    report("running again after SIGTERM", terminated, "s", most=2)
