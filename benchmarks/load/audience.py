"""One room and many people."""

import asyncio
import time
from contextlib import AsyncExitStack
from typing import Any, NamedTuple

import numpy as np
from websockets.asyncio.client import connect

from benchmarks.load.clients import Viewer, delays, guest_tokens, running_soup, watching
from benchmarks.load.rig import Meter, cluster, report
from tests.support.clients import Person

SECONDS = 15
BASELINE = ("daphne", "--verbosity=0", "benchmarks.load.baseline:application")
UVICORN = ("uvicorn", "lifeserver.asgi:application", "--log-level=warning")


class Figures(NamedTuple):
    joining: float
    key_frames: int
    p50: float
    p99: float
    cpu_per_frame: float
    load: float
    memory: float


async def watch_and_draw(web: Any, size: int) -> Figures:
    room = running_soup(Person(web.url), 256, 60)
    viewers = [Viewer(web.url, room, token) for token in guest_tokens(web.url, size)]
    drawers, idle = viewers[:10], Meter(web)
    async with watching(viewers):
        joining = time.monotonic() - idle.started
        await asyncio.sleep(5)  # for the news of who has come to die down
        meter = Meter(web)
        await asyncio.gather(*(drawer.draw(SECONDS, per_second=5) for drawer in drawers))
        cpu, load = meter.cpu, meter.load
        delivered = sum(len(viewer.frames_since(meter.started)) for viewer in viewers)
        await asyncio.sleep(1)
        p50, p99 = np.percentile(delays(drawers, viewers), (50, 99)) * 1000
        key_frames = len({key for viewer in viewers for key in viewer.keys})
        return Figures(joining, key_frames, p50, p99, cpu / delivered * 1e6, load, idle.growth)


async def memory_by_hundreds(web: Any) -> list[float]:
    """kB a viewer, for each further hundred in one room."""
    room, tokens, costs = running_soup(Person(web.url), 256, 60), guest_tokens(web.url, 1000), []
    async with AsyncExitStack() as stack:
        for start in range(0, len(tokens), 100):
            meter = Meter(web)
            await stack.enter_async_context(watching(Viewer(web.url, room, each) for each in tokens[start:][:100]))
            await asyncio.sleep(1)
            costs.append(meter.growth * 1024 / 100)
    return costs


async def baseline_cpu_per_frame(web: Any, size: int, frames: int = 25) -> float:
    sockets = [await connect(web.url.replace("http", "ws"), compression=None, proxy=None) for _ in range(size)]
    meter = Meter(web)
    await sockets[0].send(str(frames))
    for _ in range(frames):
        for socket in sockets:
            await socket.recv()
    cpu = meter.cpu
    await asyncio.gather(*(socket.close() for socket in sockets))
    return cpu / (frames * size) * 1e6


def show(figures: Figures) -> None:
    report("time for all to join at once", figures.joining, "s")
    report("key frames encoded", figures.key_frames, most=1)
    report("edit to every viewer, median", figures.p50, "ms")
    report("edit to every viewer, p99", figures.p99, "ms", most=250)
    report("web CPU per delivered frame", figures.cpu_per_frame, "us")
    report("web CPU", figures.load, "%")
    report("web memory for the viewers", figures.memory, "MB")


def crowd() -> None:
    """1,000 viewers of one room on one Daphne, 60 generations/s, 10 people drawing."""
    with cluster() as deployment:
        tenth = asyncio.run(watch_and_draw(deployment.webs[0], 100))
        deployment.webs[0].stop()
        whole = asyncio.run(watch_and_draw(deployment.add_web(), 1000))
        deployment.webs[1].stop()
        hundreds = asyncio.run(memory_by_hundreds(deployment.add_web()))
        plain = asyncio.run(baseline_cpu_per_frame(deployment.add_web(BASELINE), 1000))
    show(whole)
    report("CPU per delivered frame of a plain group_send consumer", plain, "us")
    report("ours over that", whole.cpu_per_frame / plain, most=0.25)
    for name, field in (("joining time", "joining"), ("p99", "p99"), ("CPU", "load"), ("memory", "memory")):
        report(f"{name} with 1,000 over that with 100", getattr(whole, field) / getattr(tenth, field), "x", most=10)
    print("  kB a viewer, as they come in hundreds:", *(f"{cost:.0f}" for cost in hundreds))


def uvicorn() -> None:
    """The same crowd, with the application under uvicorn."""
    with cluster() as deployment:
        show(asyncio.run(watch_and_draw(deployment.add_web(UVICORN), 1000)))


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
