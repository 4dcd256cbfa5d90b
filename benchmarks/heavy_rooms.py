"""What the heaviest commands and reads cost a room and its server, on a real `serve` with SQLite.

python -m benchmarks.heavy_rooms [stamps] [reads] [undo] [sleep]
"""

import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from benchmarks.load.rig import MB, Meter, misses, report
from engine import Grid, write_pattern
from rooms.limits import COMMAND_SECONDS
from tests.support.clients import Person
from tests.support.deployment import Deployment
from tests.support.services import eventually

PAINT_SECONDS = 0.5
COMMAND_MB = 300
SLACK_SECONDS = 0.5  # for the request itself, around a command that uses all of its time
SIDE = 4096


def beside(task: Callable[[], Any], probe: Callable[[], float]) -> tuple[Any, float]:
    """The task's result, and the most that the probe gave while it ran."""
    with ThreadPoolExecutor() as pool:
        running, most = pool.submit(task), probe()
        while not running.done():
            time.sleep(0.01)
            most = max(most, probe())
        return running.result(), most


def timed(task: Callable[[], Any]) -> float:
    start = time.perf_counter()
    task()
    return time.perf_counter() - start


def private_bytes(process: psutil.Process) -> int:
    memory = process.memory_info()
    return memory.rss - memory.shared


def memory_of(server: Any) -> float:
    """Of the server and its jobs. A job counts for what it holds beyond the process that it was forked from."""
    web = psutil.Process(server.webs[0].popen.pid)
    total: int = web.memory_info().rss
    for parent in web.children():
        for job in parent.children():
            with suppress(psutil.Error):
                total += max(0, private_bytes(job) - private_bytes(parent))
    return total / MB


def measure(server: Any, name: str, sender: Any, room: str, **command: Any) -> None:
    def send() -> tuple[str, float]:
        start = time.perf_counter()
        return sender.send(room, **command).json().get("code", "done"), time.perf_counter() - start

    before = memory_of(server)
    (outcome, seconds), peak = beside(send, partial(memory_of, server))
    report(f"{name} ({outcome})", seconds, "s", most=COMMAND_SECONDS + SLACK_SECONDS)
    report("  its memory", peak - before, "MB", most=COMMAND_MB)


def soup_room(person: Any) -> str:
    room: str = person.new_room(width=SIDE, height=SIDE)
    person.do(room, "randomize", density=0.5)
    return room


def stamps(server: Any) -> None:
    ada, soup = Person(server.url), Grid(SIDE, SIDE)
    soup.randomize(0.5, np.random.default_rng(1))
    ada.do(ada.new_room(), "stamp", rle="250o$" * 250 + "!")  # waits for the job processes to be warm
    print("Stamps on the infinite plane")
    for name, rle in {
        "16000000o!": "16000000o!",
        "two long rows, far apart": "8000000o1000$8000000o!",
        "a soup of 4096 x 4096": write_pattern(soup.extract()),
        "three million scattered cells": "o17b" * 3_000_000 + "!",
    }.items():
        room = ada.new_room(topology="infinite")
        measure(server, name, ada, room, type="stamp", rle=rle, x=1, y=1)


def reads(server: Any) -> None:
    ada = Person(server.url)
    room = soup_room(ada)
    paint = partial(timed, partial(Person(server.url).do, room, "paint", cells=[[1, 1]]))
    print("The slowest paint on a soup of 4096 x 4096, while someone")
    for name, task in {
        "does nothing": partial(time.sleep, 2),
        **{f"gets {path}": partial(ada.http.get, f"rooms/{room}/{path}") for path in ("board/", "history/")},
        **{
            f"gets board.{end}": partial(ada.http.get, f"rooms/{room}/board.{end}")
            for end in ("rle", "cells", "lif", "mc")
        },
        "forks it": partial(ada.http.post, f"rooms/{room}/fork/"),
        "takes a snapshot": partial(ada.http.post, f"rooms/{room}/snapshots/", json={"name": "Soup"}),
    }.items():
        report(name, beside(task, paint)[1], "s", most=PAINT_SECONDS)


def undo(server: Any) -> None:
    ada, ben = Person(server.url), Person(server.url)
    room = soup_room(ada)
    ada.do(room, "paint", cells=[[0, 0]])
    for block in range(60):
        ben.do(room, "stamp", rle="220o$" * 220 + "!", x=block % 10 * 300, y=block // 10 * 300)
    print("Going back on a soup of 4096 x 4096")
    measure(server, "undo under sixty blocks of 220 x 220", ada, room, type="undo")
    for _ in range(6):
        ada.send(room, "step", generations=4000)
        ada.do(room, "paint", cells=[[0, 0]])
    measure(server, "take back across six long steps", ada, room, type="take_back", person=ben.id)


def sleep(server: Any) -> None:
    ada, meter = Person(server.url), Meter(server.webs[0])
    for _ in range(8):
        room = ada.new_room(topology="infinite", rule="B2/S")
        ada.do(room, "randomize")
        for _ in range(7):
            ada.send(room, "step", generations=256)
    eventually(lambda: server.logs().count("Released room") >= 8, 60)
    report("Memory held for eight B2/S rooms that have gone to sleep", meter.growth, "MB", most=COMMAND_MB)


if __name__ == "__main__":
    scenarios = {scenario.__name__: scenario for scenario in (stamps, reads, undo, sleep)}
    for name in sys.argv[1:] or scenarios:
        idle = {"LIFESERVER_ROOM_IDLE_SECONDS": "5"} if name == "sleep" else {}
        with tempfile.TemporaryDirectory() as folder, Deployment(Path(folder), **idle) as deployment:
            scenarios[name](deployment)
    sys.exit(bool(misses))
