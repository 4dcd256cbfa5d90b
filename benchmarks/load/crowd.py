"""One room, a few who draw, and thousands who watch."""

import asyncio
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from statistics import median
from typing import Any, NamedTuple

import numpy as np

from benchmarks.load.clients import Viewer, guest_tokens, running_soup, watching
from benchmarks.load.guests import guest_cookies
from benchmarks.load.rig import MB, Meter, cluster, report
from benchmarks.load.swarm import Remote, Tally, swarm
from tests.support.clients import Person

VIEWERS = int(os.environ.get("VIEWERS", 10_000))
SECONDS = float(os.environ.get("SECONDS_EACH", 25))  # longer than the time between the server's reviews of access
EDITORS, EDITS_PER_SECOND = 5, 5
SETTLING_SECONDS = 3
IDLE_SECONDS = 10  # for which a room keeps the editors' pace after the last edit
LIMITED = {"LIFESERVER_RATE_LIMITS": "on"}
BASELINE = ("benchmarks.load.baseline",)


class Drawing(NamedTuple):
    answer_p95: float  # ms
    delays: Any  # ms from each edit to each spectator
    missed: int  # steps and edits
    late: float  # the share of edits that had not reached a spectator at the end
    cpu: float
    load: float
    tally: Tally


class Figures(NamedTuple):
    joining: float
    joined: Tally
    drawing: Drawing
    memory: float  # MB


async def draw(url: str, web: Any, room: str, crowd: Remote, *, is_lively: bool = False) -> Drawing:
    """If it is lively, the editors also move their cursors, and the whole crowd tries to chat."""
    editors, size = [Viewer(url, room, token) for token in guest_tokens(url, EDITORS)], crowd.count()
    async with watching(editors):
        await asyncio.sleep(SETTLING_SECONDS)
        before, meter = crowd.take_tally(), Meter(web)
        work = [editor.draw(SECONDS, per_second=EDITS_PER_SECOND / EDITORS) for editor in editors]
        if is_lively:
            crowd.talk(SECONDS)
            work += [editor.point(SECONDS) for editor in editors]
        await asyncio.gather(*work)
        await asyncio.sleep(2)  # for the last edit to arrive
        cpu, load, tally = meter.cpu, meter.load, crowd.take_tally()
    tally.drops += before.drops
    edits = [edit for editor in editors for edit in editor.edits]
    delays = np.concatenate([np.array(tally.edits.get(frame, [])) - sent for sent, frame in edits]) * 1000
    answer_p95 = float(np.percentile([wait for editor in editors for wait in editor.waits], 95)) * 1000
    missed = abs(len(edits) * size - len(delays)) + breaks_in(before) + breaks_in(tally)
    return Drawing(answer_p95, delays, missed, 1 - len(delays) / len(edits) / size, cpu, load, tally)


def breaks_in(tally: Tally) -> int:
    """Once a viewer has the board, a key frame means that it lost the thread."""
    return tally.gaps + tally.keys.total()


def time_to_join(crowd: Remote, cookies: list[str]) -> float:
    started = time.monotonic()
    crowd.join(cookies)
    crowd.wait_for(len(cookies))
    return time.monotonic() - started


def fill_and_draw(web: Any, room: str, crowd: Remote, cookies: list[str]) -> Figures:
    idle = Meter(web)
    joining, joined = time_to_join(crowd, cookies), crowd.take_tally()
    return Figures(joining, joined, asyncio.run(draw(web.url, web, room, crowd)), idle.growth)


def show(figures: Figures, size: int, *, answer: float | None = None, delay: float | None = None) -> None:
    print(f"  With {size:,} viewers:")
    report("time for all to join at once", figures.joining, "s", most=30)
    report("key frames encoded for that", len(figures.joined.keys), most=1 if size <= 1000 else None)
    report("viewers dropped, or steps missed, meanwhile", figures.joined.drops + figures.joined.gaps, most=0)
    report("web memory for a viewer", figures.memory * MB / size / 1000, "kB", most=30 if size > 1000 else None)
    show_drawing(figures.drawing, size, answer, delay)


def show_drawing(drawing: Drawing, size: int, answer: float | None, delay: float | None) -> None:
    tally = drawing.tally
    report("viewers dropped", tally.drops, most=0)
    report("steps or edits that a viewer missed", drawing.missed, most=0)
    report("an editor's answer, p95", drawing.answer_p95, "ms", most=answer)
    report("edit to every viewer, median", np.median(drawing.delays), "ms")
    report("edit to every viewer, p99", np.percentile(drawing.delays, 99), "ms", most=delay)
    report("web CPU", drawing.load, "%")
    report("web CPU per delivered frame", drawing.cpu / tally.steps * 1e6, "us")
    report("web CPU per batch of them", drawing.cpu / tally.reads * 1e6, "us")
    report("bytes to a viewer", tally.bytes / size / (SECONDS + 2) / 1000, "kB/s")


def watch_quietly(web: Any, crowd: Remote) -> tuple[float, float]:
    """With no edits: kB/s to a spectator, and the web process's CPU for each frame in microseconds."""
    time.sleep(IDLE_SECONDS)
    crowd.take_tally()
    meter = Meter(web)
    time.sleep(SECONDS)
    cpu, tally = meter.cpu, crowd.take_tally()
    report("viewers dropped, or steps missed, with no edits", tally.drops + breaks_in(tally), most=0)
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


def time_to_tell_all(owner: Person, room: str, crowd: Remote) -> float:
    crowd.take_tally()
    untold, started = crowd.count(), time.monotonic()
    owner.http.put(f"rooms/{room}/drawing/", json={"drawing": "nobody"}).raise_for_status()
    while (untold := untold - crowd.take_tally().welcomes) > 0 and time.monotonic() - started < 60:
        time.sleep(0.01)
    return time.monotonic() - started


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


@contextmanager
def fresh_start(deployment: Any, *command: Any) -> Iterator[tuple[Any, str, Remote]]:
    """A new web process, a new room, and a crowd that is yet to join it."""
    web = deployment.add_web(*command)
    room = running_soup(Person(web.url), 256, 60)
    with swarm(web.url, room) as crowd:
        yield web, room, crowd
    web.stop()


def measure_briefly(deployment: Any, cookies: list[str], *command: Any) -> Figures:
    """A small crowd joins in a moment, so that time is the median of five."""
    times = []
    for _ in range(4):
        with fresh_start(deployment, *command) as (_, _, crowd):
            times.append(time_to_join(crowd, cookies))
    with fresh_start(deployment, *command) as (web, room, crowd):
        figures = fill_and_draw(web, room, crowd, cookies)
    return figures._replace(joining=median([*times, figures.joining]))


def measure_in_full(deployment: Any, cookies: list[str]) -> Figures:
    web, owner = deployment.webs[0], Person(deployment.url)
    room = running_soup(owner, 256, 60)
    with swarm(web.url, room) as crowd:
        figures = fill_and_draw(web, room, crowd, cookies)
        show(figures, len(cookies), answer=100, delay=1000)
        quiet_rate, quiet_cpu = watch_quietly(web, crowd)
        report("bytes to a viewer, with no edits", quiet_rate, "kB/s", most=0.5)
        report("web CPU per delivered frame, with no edits", quiet_cpu, "us")
        print("  With the editors' cursors moving, and everyone trying to chat:")
        lively = asyncio.run(draw(web.url, web, room, crowd, is_lively=True))
        show_drawing(lively, len(cookies), answer=100, delay=1000)
        report("chat messages to a viewer", lively.tally.chat / len(cookies) / SECONDS, "/s", least=2)
        print("  Then:")
        demoting = time_to_enforce(owner, room, {"role": "viewer"}, lambda told: told["you"]["role"] == "viewer")
        report("making someone view-only, worst of five", demoting, "s", most=1)
        removing = time_to_enforce(owner, room, {"removed": True}, lambda told: told.get("code") == "removed")
        report("removing someone, worst of five", removing, "s", most=1)
        report("making everyone view-only", time_to_tell_all(owner, room, crowd), "s")
        report("time from a restart until all are back", time_to_rejoin(web, crowd), "s", most=30)
    web.stop()
    bare = bare_cpu_per_frame(deployment.add_web(BASELINE), cookies)
    deployment.webs[-1].stop()
    report("CPU per delivered frame of a bare websockets broadcast", bare, "us")
    report("ours over that", figures.drawing.cpu / figures.drawing.tally.steps * 1e6 / bare, "x", most=2)
    report("ours over that, with no edits", quiet_cpu / bare, "x", most=2)
    return figures


def crowd() -> None:
    """10,000 viewers of one room on one web process, 60 generations/s, 5 edits a second; then 1,000 and 100."""
    with cluster(**LIMITED) as deployment:
        cookies = guest_cookies(deployment, VIEWERS)
        figures = {VIEWERS: measure_in_full(deployment, cookies)}
        for size in (VIEWERS // 10, VIEWERS // 100):
            figures[size] = measure_briefly(deployment, cookies[:size])
            show(figures[size], size, answer=100, delay=250)
    costs: dict[str, Callable[[Figures], float]] = {
        "joining time": lambda each: each.joining,
        "p99": lambda each: float(np.percentile(each.drawing.delays, 99)),
        "CPU": lambda each: each.drawing.load,
        "memory": lambda each: each.memory,
    }
    for size in (VIEWERS // 10, VIEWERS):
        for name, cost in costs.items():
            growth = cost(figures[size]) / cost(figures[size // 10])
            # Serving those who are in slows a great crowd's joining, which is held to its 30 s instead.
            most = None if (name, size) == ("joining time", VIEWERS) else 10
            report(f"{name} with {size:,} over that with {size // 10:,}", growth, "x", most=most)
