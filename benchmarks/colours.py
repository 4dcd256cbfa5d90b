"""What colours cost the engine, the network and the browser. Exits with 1 if a target is missed.

python -m benchmarks.colours [engine] [bytes] [browser]
"""

import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.browser import frames
from engine import Grid
from engine.rule import LIFE, Coloured
from engine.rule.coloured import FIRST_COLOUR
from tests.support.clients import Person
from tests.support.deployment import Deployment
from tests.support.services import chromium_options

SIDE, BROWSER_SIDE = 1024, 512
LEAST_CELLS_PER_SECOND = 2e9
STROKES = 200


def soup(people: int) -> Grid:
    """Each cell is anyone's, which is the hardest case."""
    grid, rng = Grid(SIDE, SIDE, Coloured(LIFE) if people else LIFE), np.random.default_rng(1)
    cells = np.argwhere(rng.random((SIDE, SIDE)) < 0.5)
    grid.set_states(cells, FIRST_COLOUR + rng.integers(people, size=len(cells)) if people else 1)
    return grid


def cells_per_second(start: Grid, generations: int) -> float:
    def seconds(grid: Grid) -> float:
        started = time.process_time()
        grid.advance(generations)
        return time.process_time() - started

    return SIDE * SIDE * generations / min(seconds(start.copy()) for _ in range(5))


def engine() -> bool:
    print("| People | Billion cells/s, over 100 generations | Over 1,000 |\n| --- | --- | --- |")
    rates = []
    for people in (0, 1, 3, 30, 250):
        first, longer = map(partial(cells_per_second, soup(people)), (100, 1000))
        print(f"| {people or 'No colours'} | {first / 1e9:.1f} | {longer / 1e9:.1f} |")
        rates += [first, longer]
    return min(rates) >= LEAST_CELLS_PER_SECOND


@contextmanager
def server() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder, Deployment(Path(folder)) as deployment:
        yield deployment.url


def share_out(room: str, people: list[Any], side: int) -> None:
    """Each person fills a band of the board."""
    height = side // len(people)
    for place, person in enumerate(people):
        person.do(room, "randomize", box={"x": 0, "y": place * height, "width": side, "height": height})


def bytes_seen(people: list[Any], query: str, *, colours: bool) -> tuple[int, float]:
    """The key frame that a viewer joins with, and then the mean step frame while people draw and generations run.

    The population's digits and the checksums are left out. They are alike with colours, but differ from soup to soup.
    """
    room = people[0].new_room(width=SIDE, height=SIDE, colours=colours)
    share_out(room, people, SIDE)
    with people[0].connect(room, query, replays=False) as viewer:
        viewer.until("key")
        joining, sizes = viewer.received_bytes, []
        for stroke in range(STROKES):
            person, box = people[stroke % len(people)], {"x": stroke, "y": 0, "width": 3, "height": 1}
            person.do(room, "erase", box=box)
            viewer.until("key", "step")
            for type, fields in ("paint", {"cells": [[stroke + x, 0] for x in range(3)]}), ("step", {}):
                person.do(room, type, **fields)
                size, frame = next_frame(viewer)
                checksum = len(f',"checksum":{frame["checksum"]}') if "checksum" in frame else 0
                sizes.append(size - checksum - len(str(frame["population"])))
    return joining, float(np.mean(sizes))


def next_frame(viewer: Any) -> tuple[int, dict[str, Any]]:
    while True:
        before, message = viewer.received_bytes, viewer.receive()
        if message["type"] in ("key", "step"):
            return viewer.received_bytes - before, message


def bytes_a_viewer() -> bool:
    print("\n| Viewer | Bytes on joining | A frame after that |\n| --- | --- | --- |")
    with server() as url:
        people = [Person(url) for _ in range(4)]
        rows = {
            "No colours": bytes_seen(people, "?replays=colours", colours=False),
            "Colours": bytes_seen(people, "?replays=colours", colours=True),
            "Colours, in a client that lacks them": bytes_seen(people, "", colours=True),
        }
    for name, (joining, frame) in rows.items():
        print(f"| {name} | {joining:,} | {frame:.1f} |")
    return max(frame for _, frame in rows.values()) <= rows["No colours"][1]


def browser() -> bool:
    with server() as url, sync_playwright() as playwright:
        chromium, people = playwright.chromium.launch(**chromium_options()), [Person(url) for _ in range(4)]
        frames(chromium, url, "No colours, 512²", BROWSER_SIDE, "Life")

        def sow(room: Any, side: int, _: str) -> None:
            share_out(room.slug, people, side)

        return frames(chromium, url, "Four colours, 512²", BROWSER_SIDE, "LifeColours", sow)


def main() -> int:
    parts = {"engine": engine, "bytes": bytes_a_viewer, "browser": browser}
    missed = [name for name in sys.argv[1:] or parts if not parts[name]()]
    print(f"\nMissed: {', '.join(missed)}." if missed else "\nTargets met.")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
