"""One room, a few who draw, and thousands who watch."""

import asyncio
import os
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from benchmarks.load.clients import Viewer, guest_tokens, running_soup, watching
from benchmarks.load.guests import guest_cookies
from benchmarks.load.rig import Meter, cluster, report
from benchmarks.load.swarm import Remote, Tally, swarm
from tests.support.clients import Person

VIEWERS = int(os.environ.get("VIEWERS", 10_000))
SECONDS = float(os.environ.get("SECONDS_EACH", 25))  # longer than the time between the server's reviews of access
EDITORS, EDITS_PER_SECOND = 5, 5
SETTLING_SECONDS = 3
IDLE_SECONDS = 10  # for which a room keeps the editors' pace after the last edit
BASELINE = ("benchmarks.load.baseline",)
UVICORN = ("uvicorn", "lifeserver.asgi:application", "--log-level=warning")


class Figures(NamedTuple):
    joining: float
    key_frames: int
    memory: float  # MB
    answer_p95: float
    delays: Any  # ms from each edit to each spectator
    missing: int
    cpu: float
    load: float
    tally: Tally


async def draw(url: str, room: str, crowd: Remote, web: Any) -> tuple[list[Viewer], Tally, float, float]:
    """The editors, what the crowd got meanwhile, and the web process's CPU in seconds and per cent."""
    editors = [Viewer(url, room, token) for token in guest_tokens(url, EDITORS)]
    async with watching(editors):
        await asyncio.sleep(SETTLING_SECONDS)
        before, meter = crowd.take_tally(), Meter(web)
        await asyncio.gather(*(editor.draw(SECONDS, per_second=EDITS_PER_SECOND / EDITORS) for editor in editors))
        await asyncio.sleep(2)  # for the last edit to arrive
        cpu, load, tally = meter.cpu, meter.load, crowd.take_tally()
    tally.drops += before.drops
    return editors, tally, cpu, load


def fill_and_draw(web: Any, room: str, crowd: Remote, cookies: list[str]) -> Figures:
    idle = Meter(web)
    crowd.join(cookies)
    crowd.wait_for(len(cookies))
    joining, joined = time.monotonic() - idle.started, crowd.take_tally()
    editors, tally, cpu, load = asyncio.run(draw(web.url, room, crowd, web))
    edits = [edit for editor in editors for edit in editor.edits]
    delays = np.concatenate([np.array(tally.edits.get(frame, [])) - sent for sent, frame in edits]) * 1000
    answer_p95 = float(np.percentile([wait for editor in editors for wait in editor.waits], 95)) * 1000
    missing = len(edits) * len(cookies) - len(delays) + tally.gaps + joined.gaps + tally.keys.total()
    tally.drops += joined.drops
    return Figures(joining, len(joined.keys), idle.growth, answer_p95, delays, missing, cpu, load, tally)


def show(figures: Figures, size: int, *, answer: float | None = None, delay: float | None = None) -> None:
    print(f"  With {size:,} viewers:")
    report("time for all to join at once", figures.joining, "s", most=30)
    report("key frames encoded for that", figures.key_frames, most=1 if size <= 1000 else None)
    report("viewers dropped", figures.tally.drops, most=0)
    report("steps or edits that a viewer missed", figures.missing, most=0)
    report("an editor's answer, p95", figures.answer_p95, "ms", most=answer)
    report("edit to every viewer, median", np.median(figures.delays), "ms")
    report("edit to every viewer, p99", np.percentile(figures.delays, 99), "ms", most=delay)
    report("web CPU", figures.load, "%")
    report("web CPU per delivered frame", figures.cpu / figures.tally.steps * 1e6, "us")
    report("web CPU per batch of them", figures.cpu / figures.tally.reads * 1e6, "us")
    report("bytes to a viewer", figures.tally.bytes / size / (SECONDS + 2) / 1000, "kB/s")
    report("web memory for a viewer", figures.memory * 2**20 / size / 1000, "kB", most=30 if size > 1000 else None)


def watch_quietly(web: Any, crowd: Remote) -> tuple[float, float]:
    """With no edits: kB/s to a spectator, and the web process's CPU for each frame in microseconds."""
    time.sleep(IDLE_SECONDS)
    crowd.take_tally()
    meter = Meter(web)
    time.sleep(SECONDS)
    cpu, tally = meter.cpu, crowd.take_tally()
    report("viewers dropped, or steps missed, with no edits", tally.drops + tally.gaps + tally.keys.total(), most=0)
    return tally.bytes / crowd.count() / SECONDS / 1000, cpu / tally.steps * 1e6


def time_to_enforce(owner: Person, room: str, change: dict[str, Any], shows: Callable[[Any], bool]) -> float:
    """The longest of five times from the owner's request until the person's socket hears of it."""
    seconds = []
    for _ in range(5):
        person = Person(owner.url)
        path = f"rooms/{room}/members/{person.id}/"
        with person.connect(room, replays=False, confirms=False) as socket:
            socket.until("key")
            started = time.monotonic()
            owner.http.patch(path, json=change).raise_for_status()
            socket.until("welcome", "error", where=shows)
            seconds.append(time.monotonic() - started)
    return max(seconds)


def time_to_rejoin(web: Any, crowd: Remote) -> float:
    """From the signal that stops the server."""
    size, started = crowd.count(), time.monotonic()
    web.stop()
    crowd.wait_for(0)
    web.start()
    crowd.wait_for(size)
    return time.monotonic() - started


def bare_cpu_per_frame(web: Any, cookies: list[str]) -> float:
    with swarm(web.url, "any") as crowd:
        crowd.join(cookies)
        crowd.wait_for(len(cookies))
        time.sleep(SETTLING_SECONDS)
        crowd.take_tally()
        meter = Meter(web)
        time.sleep(SECONDS / 2)
        return meter.cpu / crowd.take_tally().steps * 1e6


def measure_alone(web: Any, cookies: list[str]) -> Figures:
    room = running_soup(Person(web.url), 256, 60)
    with swarm(web.url, room) as crowd:
        figures = fill_and_draw(web, room, crowd, cookies)
    web.stop()
    return figures


def multitude() -> None:
    """10,000 viewers of one room on one web process, 60 generations/s, 5 edits a second."""
    with cluster() as deployment:
        measure_in_full(deployment, guest_cookies(deployment, VIEWERS))


def measure_in_full(deployment: Any, cookies: list[str]) -> Figures:
    web, owner = deployment.webs[0], Person(deployment.url)
    room = running_soup(owner, 256, 60)
    with swarm(web.url, room) as crowd:
        figures = fill_and_draw(web, room, crowd, cookies)
        show(figures, len(cookies), answer=100, delay=1000)
        quiet_rate, quiet_cpu = watch_quietly(web, crowd)
        report("bytes to a viewer, with no edits", quiet_rate, "kB/s", most=0.5)
        report("web CPU per delivered frame, with no edits", quiet_cpu, "us")
        demoting = time_to_enforce(owner, room, {"role": "viewer"}, lambda told: told["you"]["role"] == "viewer")
        report("making someone view-only, worst of five", demoting, "s", most=1)
        removing = time_to_enforce(owner, room, {"removed": True}, lambda told: told.get("code") == "removed")
        report("removing someone, worst of five", removing, "s", most=1)
        report("time from a restart until all are back", time_to_rejoin(web, crowd), "s", most=30)
    web.stop()
    bare = bare_cpu_per_frame(deployment.add_web(BASELINE), cookies)
    deployment.webs[-1].stop()
    report("CPU per delivered frame of a bare websockets broadcast", bare, "us")
    report("ours over that", figures.cpu / figures.tally.steps * 1e6 / bare, "x", most=2)
    report("ours over that, with no edits", quiet_cpu / bare, "x", most=2)
    return figures


def crowd() -> None:
    """The same, and how its costs grow from 100 viewers to 1,000 and 10,000."""
    with cluster() as deployment:
        cookies = guest_cookies(deployment, VIEWERS)
        figures = {VIEWERS: measure_in_full(deployment, cookies)}
        for size in (VIEWERS // 10, VIEWERS // 100):
            figures[size] = measure_alone(deployment.add_web(), cookies[:size])
            show(figures[size], size, answer=100, delay=250)
    costs: dict[str, Callable[[Figures], float]] = {
        "joining time": lambda each: each.joining,
        "p99": lambda each: float(np.percentile(each.delays, 99)),
        "CPU": lambda each: each.load,
        "memory": lambda each: each.memory,
    }
    for size in (VIEWERS // 10, VIEWERS):
        for name, cost in costs.items():
            growth = cost(figures[size]) / cost(figures[size // 10])
            report(f"{name} with {size:,} over that with {size // 10:,}", growth, "x", most=10)


def uvicorn() -> None:
    """1,000 viewers, with the application under uvicorn."""
    with cluster() as deployment:
        size = VIEWERS // 10
        show(measure_alone(deployment.add_web(UVICORN), guest_cookies(deployment, size)), size, delay=250)
