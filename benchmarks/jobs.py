"""How long short work waits among long jobs, and a room's paint among large ones, on a real `serve` with SQLite.

python -m benchmarks.jobs [lanes] [storing]
"""

import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import httpx
import numpy as np

from benchmarks.load.rig import MB, misses, report
from engine import Grid, write_pattern
from tests.support.deployment import Deployment
from tests.support.library import ENDLESS, guest_client, job_in
from tests.support.samples import GLIDER

SHORT_SECONDS = 2
PAINT_SECONDS = 0.5
CROWDS = ((0, 0), (2, 2), (30, 4))  # guests, and the endless jobs of each


def seconds_for(request: Callable[[], httpx.Response]) -> float:
    start = time.perf_counter()
    answer = request()
    assert answer.status_code in (200, 201), answer.text
    return time.perf_counter() - start


def lanes(server: Any) -> None:
    api = guest_client(server)
    job_in("done", api, api.post("identify/?wait=false", content=GLIDER).json(), 180)
    for (guests, each), preset in zip(CROWDS, ("glider", "blinker", "toad"), strict=True):
        print(f"{guests} guests with {each} endless jobs each")
        clients = [guest_client(server) for _ in range(guests)] * each
        endless = {"params": {**ENDLESS["params"], "wait": False}, "json": ENDLESS["json"]}
        jobs = [(client, client.post("evolve/", **endless).json()["id"]) for client in clients]
        for name, request in {
            "a small .mc": partial(api.get, f"{server.url}/p/{preset}.mc"),
            "a GIF": partial(api.get, f"{server.url}/p/{preset}.gif"),
            "a search by file": partial(api.post, "patterns/search/", content=GLIDER),
            "four generations of a glider": partial(api.post, "evolve/?generations=4", content=GLIDER),
            "an upload with its analysis": partial(api.post, "patterns/", content=GLIDER),
        }.items():
            report(name, seconds_for(request), "s", most=SHORT_SECONDS)
        for client, job in jobs:
            client.delete(f"jobs/{job}/")


def storing(server: Any) -> None:
    board = Grid(4096, 4096)
    board.randomize(0.5, np.random.default_rng(1))
    soup = write_pattern(board.extract()).encode()
    padded = b"#C padding\n" + b" " * (31 * MB) + b"\n" + GLIDER.encode()
    painter = guest_client(server)
    commands = f"rooms/{painter.post('rooms/', json={}).json()['slug']}/commands/"
    paint = partial(painter.post, commands, json={"type": "paint", "cells": [[1, 1]]})
    paint()

    def convert(source: bytes) -> None:
        api = guest_client(server)
        job_in("done", api, api.post("evolve/?wait=false", content=source).json(), 180)

    def upload(source: bytes) -> None:
        guest_client(server).post("patterns/", content=source).raise_for_status()

    print("The slowest paint in a room, while three people at once")
    for name, task in {
        "do nothing": partial(time.sleep, 3),
        f"each have a job read and write {len(soup) / MB:.0f} MiB": partial(convert, soup),
        f"each save {len(padded) / MB:.0f} MiB": partial(upload, padded),
    }.items():
        with ThreadPoolExecutor() as pool:
            tasks, times = [pool.submit(task) for _ in range(3)], []
            while not all(each.done() for each in tasks):
                times.append(seconds_for(paint))
                time.sleep(0.02)
            for each in tasks:
                each.result()
        report(name, max(times), "s", most=PAINT_SECONDS)


if __name__ == "__main__":
    for scenario in sys.argv[1:] or ("lanes", "storing"):
        with tempfile.TemporaryDirectory() as folder, Deployment(Path(folder)) as deployment:
            {"lanes": lanes, "storing": storing}[scenario](deployment)
    sys.exit(bool(misses))
