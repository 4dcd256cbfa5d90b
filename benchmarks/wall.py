"""A teacher's wall in Chromium, with 40 pupils on one `serve`: how soon it shows a stroke, and what it costs.

python -m benchmarks.wall
"""

import random
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import Page, sync_playwright

from benchmarks.load.rig import Meter, misses, report
from tests.browser.room_page import RoomPage
from tests.support.clients import Person
from tests.support.deployment import Deployment
from tests.support.services import chromium_options

PUPILS = 40
SECONDS = 15
SIDE = 32
CHALLENGE = {
    "name": "Keep it going",
    "area": {"x": 0, "y": 0, "width": SIDE, "height": SIDE},
    "goal": {"type": "lasts", "generations": 500},
}

# Notes when each picture is drawn, with its population, and how the page keeps up.
WATCH = """async () => {
    const {Miniature, planesOf} = await import("/static/play/challenge/miniature.js");
    const {show} = Miniature.prototype;
    const seen = window.seen = {pictures: [], frames: 0, tasks: [0]};
    Miniature.prototype.show = function (picture) {
        show.call(this, picture);
        const name = this.canvas.closest(".tile").querySelector("bdi").textContent;
        seen.pictures.push([name, picture.generation ? -1 : planesOf(picture).population(), Date.now()]);
    };
    new PerformanceObserver(list => seen.tasks.push(...list.getEntries().map(task => task.duration)))
        .observe({type: "longtask"});
    const count = () => (seen.frames++, requestAnimationFrame(count));
    count();
}"""
TAKE = "() => { const taken = {...seen}; Object.assign(seen, {pictures: [], frames: 0, tasks: [0]}); return taken; }"


class Pupil:
    def __init__(self, url: str, challenge: str, number: int) -> None:
        self.name, self.rng = f"Pupil {number + 1}", random.Random(number)
        self.person = Person(url, self.name)
        self.room = self.person.http.post(f"challenges/{challenge}/attempts/").raise_for_status().json()["slug"]
        self.blank = self.rng.sample([(x, y) for x in range(SIDE) for y in range(SIDE)], SIDE * SIDE)
        self.strokes: list[tuple[int, float]] = []  # the population that each made, and when it was sent

    def draw(self) -> None:
        """Two strokes a second, which no pupil keeps up."""
        self.strokes, until = [], time.monotonic() + SECONDS
        with self.person.connect(self.room, replays=False) as socket:
            while time.monotonic() < until:
                socket.during(self.rng.uniform(0.25, 0.75))
                sent, cells = time.time(), [self.blank.pop() for _ in range(5)]
                self.strokes.append((socket.do("paint", cells=cells)["population"], sent))

    def run(self) -> None:
        with self.person.connect(self.room, replays=False) as socket:
            socket.do("play")
            socket.during(SECONDS)
            socket.do("pause")

    def check(self) -> tuple[float, bool]:
        started = time.monotonic()
        verdict = self.person.http.post(f"rooms/{self.room}/challenge/check/").raise_for_status().json()
        return time.monotonic() - started, verdict["decided"]


def together(pupils: list[Pupil], action: Any, server: Any) -> tuple[list[Any], float]:
    """What each returned, and the server's load meanwhile."""
    meter = Meter(server.webs[0])
    with ThreadPoolExecutor(len(pupils)) as pool:
        return list(pool.map(action, pupils)), meter.load


def watched(page: Page, pupils: list[Pupil], action: Any, server: Any) -> list[list[Any]]:
    """The pictures that the wall drew while the pupils did that."""
    page.evaluate(TAKE)
    started, (_, load) = time.monotonic(), together(pupils, action, server)
    page.wait_for_timeout(1000)
    seen, seconds = page.evaluate(TAKE), time.monotonic() - started
    report("Server, with the wall", load, "%")
    report("The wall's frames a second", seen["frames"] / seconds, least=50)
    report("Its longest task over 50 ms", max(seen["tasks"]), "ms", most=100)
    return list(seen["pictures"])


def measure(page: Page, server: Any) -> None:
    slug = RoomPage.create(page).api("POST", "challenges/", CHALLENGE)["slug"]
    page.goto("about:blank")
    pupils = [Pupil(server.url, slug, number) for number in range(PUPILS)]
    print(f"{PUPILS} pupils, and no wall")
    report("Server, while all draw", together(pupils, Pupil.draw, server)[1], "%")
    report("Server, while all run", together(pupils, Pupil.run, server)[1], "%")
    together(pupils, lambda pupil: pupil.person.do(pupil.room, "rewind", generation=0), server)

    page.goto(f"/c/{slug}/wall")
    page.wait_for_selector(f".tile:nth-child({PUPILS})")
    page.wait_for_timeout(2000)
    page.evaluate(WATCH)
    print("All draw")
    pictures = watched(page, pupils, Pupil.draw, server)
    delays = [
        min((at for name, cells, at in pictures if name == pupil.name and cells >= population), default=np.inf)
        - 1000 * sent
        for pupil in pupils
        for population, sent in pupil.strokes
    ]
    report("From a stroke to the wall, median", float(np.median(delays)), "ms", most=500)
    report("The slowest", max(delays), "ms", most=1500)
    print("All run")
    names = [name for name, _, _ in watched(page, pupils, Pupil.run, server)]
    report("Pictures a second, of the slowest board", min(names.count(p.name) for p in pupils) / SECONDS, least=2)
    print("All ask for a check at once")
    checks, _ = together(pupils, Pupil.check, server)
    report("Wait for a verdict, median", float(np.median([seconds for seconds, _ in checks])), "s")
    report("The longest", max(seconds for seconds, _ in checks), "s", most=15)
    report("Undecided", sum(not decided for _, decided in checks), most=0)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Deployment(Path(folder)) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(**chromium_options())
        measure(browser.new_page(base_url=server.url, viewport={"width": 1366, "height": 768}), server)
    sys.exit(bool(misses))


if __name__ == "__main__":
    main()
