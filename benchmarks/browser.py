"""The room page in Chromium: frames a second, long tasks, the cost of drawing, and memory over time.

python -m benchmarks.browser               frames and drawing, in a minute or two
python -m benchmarks.browser --largest     the largest board alone
python -m benchmarks.browser --minutes 10  memory alone
"""

import argparse
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil
from playwright.sync_api import Browser, ViewportSize, sync_playwright

from engine import Pattern, write_pattern
from tests.browser.room_page import RoomPage
from tests.support.deployment import Deployment
from tests.support.services import chromium_options

WINDOW: ViewportSize = {"width": 1280, "height": 720}
SOUPS = [
    ("Running 1024² soup", 1024, "B3/S23"),
    ("Brian's Brain, 512²", 512, "/2/3"),
    ("WireWorld, 512²", 512, "WireWorld"),
    ("Hexagons, 512²", 512, "B24/S35H"),
]
LARGEST_SIDE, LARGEST_SPEED = 4096, 30
SECONDS = 8
DRAWS = 100
MEGABYTE = 2**20

LEAST_FRAMES = 59  # a second: a screen's 60, less one for the ends of the measurement
LONGEST_TASK = 50  # milliseconds
LEAST_PACE = 0.98  # of the room's speed
MOST_LAG = 0.5  # seconds behind the newest frame
MOST_COST_RATIO = 1.5
MOST_GROWTH = 1.1

# A board that changes less often than the screen is drawn less often, so there the view is kept moving, as in a drag.
WATCH = """await new Promise(resolve => {
    const [generations, tasks, draw, start] = [new Set(), [0], view.stage.draw, performance.now()];
    const observer = new PerformanceObserver(list => tasks.push(...list.getEntries().map(task => task.duration)));
    observer.observe({type: "longtask"});
    const home = view.camera.value;
    let [frames, keys, lag] = [0, 0, 0];
    const listeners = [
        connection.on("binary", () => keys++),
        connection.on("step", frame => lag = Math.max(lag, frame.generation - replica.generation.value)),
    ];
    view.stage.draw = now => {
        frames++, generations.add(replica.generation.value), draw.call(view.stage, now);
        if (argument.pans) view.navigate(home.with({x: home.x + 100 * Math.sin((now - start) / 300) / home.scale}));
    };
    setTimeout(() => {
        delete view.stage.draw;
        observer.disconnect(), listeners.forEach(stop => stop());
        const seconds = (performance.now() - start) / 1000;
        resolve({frames, seconds, generations: generations.size, longest: Math.max(...tasks), keys, lag});
    }, argument.seconds * 1000);
})"""
# Each draw is of a scene that seems new. Reading a pixel makes the canvas carry out what it has so far only recorded.
DRAW = """Array.from({length: argument}, () => {
    view.stage.scene = {...view.stage.scene};
    view.stage.draw(0);
    view.stage.context.getImageData(0, 0, 1, 1);
}).length"""


class Tab(NamedTuple):
    room: Any
    devtools: Any

    @classmethod
    def with_soup(cls, browser: Browser, url: str, side: int, speed: int = 60) -> "Tab":
        page = browser.new_context(base_url=url, viewport=WINDOW).new_page()
        room = RoomPage.create(page, width=side, height=side)
        room.command("randomize")
        room.command("speed", generations_per_second=speed)
        devtools = page.context.new_cdp_session(page)
        devtools.send("Performance.enable")
        return cls(room, devtools)

    def metric(self, name: str) -> float:
        metrics = self.devtools.send("Performance.getMetrics")["metrics"]
        return float(next(metric["value"] for metric in metrics if metric["name"] == name))


def chromium_processes() -> list[psutil.Process]:
    return [child for child in psutil.Process().children(recursive=True) if "chrom" in child.name()]


def chromium_seconds() -> float:
    return sum(sum(process.cpu_times()[:2]) for process in chromium_processes())


def live_wires(side: int) -> str:
    """Random wire with electrons all over it, which never settles. Random heads alone would be still in two steps."""
    states = np.random.default_rng(0).choice(4, (side, side), p=[0.4, 0.1, 0.1, 0.4])
    return write_pattern(Pattern.from_cells(np.argwhere(states), "WireWorld", states=states[states > 0]))


def sow(room: Any, side: int, rule: str) -> None:
    if rule == "WireWorld":
        room.command("stamp", rle=live_wires(side), x=0, y=0, mode="copy")
    else:
        room.command("randomize")


def frames(
    browser: Browser, url: str, title: str, side: int, rule: str, sow: Callable[..., None] = sow, speed: int = 60
) -> bool:
    columns = "Frames/s | Generations shown/s | Most behind | Tasks over 50 ms | Main thread | All of Chromium"
    print(f"\n| {title} | {columns} |\n" + "| --- " * 7 + "|")
    tab, met, whole_board = Tab.with_soup(browser, url, side, speed), True, 0.7 * 1024 / side
    tab.room.command("configure", rule=rule)
    for name, scale, keys in (
        ("Close", 14, ""),
        ("Whole board", whole_board, ""),
        ("Close, glow", 14, "g"),
        ("Whole, glow", whole_board, ""),
    ):
        tab.room.look_at(side / 2, side / 2, scale)
        tab.room.press(*keys)
        sow(tab.room, side, rule)
        tab.room.command("play")
        tab.room.page.wait_for_timeout(1000)
        main, whole = tab.metric("ThreadTime"), chromium_seconds()
        seen = tab.room.evaluate(WATCH, {"seconds": SECONDS, "pans": speed < LEAST_FRAMES})
        main, whole = (
            (now - then) * 1000 / seen["frames"]
            for now, then in ((tab.metric("ThreadTime"), main), (chromium_seconds(), whole))
        )
        rate, longest, lag = seen["frames"] / seen["seconds"], seen["longest"], seen["lag"] / speed
        tasks = f"up to {longest:.0f} ms" if longest else "none"
        shown = seen["generations"] / seen["seconds"]
        behind = f"{lag:.2f} s" + (", and was sent the board again" if seen["keys"] else "")
        print(f"| {name} | {rate:.1f} | {shown:.1f} | {behind} | {tasks} | {main:.1f} ms | {whole:.1f} ms |")
        keeps_pace = shown >= max(LEAST_PACE * speed, speed - 1) and lag <= MOST_LAG and not seen["keys"]
        met &= keeps_pace and rate >= LEAST_FRAMES and longest <= LONGEST_TASK
    tab.room.command("pause")
    tab.room.page.close()
    return met


def largest(browser: Browser, url: str) -> bool:
    title = f"{LARGEST_SIDE}² soup at {LARGEST_SPEED}/s, dragged"
    return frames(browser, url, title, LARGEST_SIDE, "B3/S23", speed=LARGEST_SPEED)


def drawing(browser: Browser, url: str) -> bool:
    print("\n| Board | One draw, close | One draw, whole board |\n| --- | --- | --- |")
    close = []
    for side in (256, 1024, 4096):
        tab, costs = Tab.with_soup(browser, url, side), []
        for scale in (14, WINDOW["height"] / side):
            tab.room.look_at(side / 2, side / 2, scale)
            tab.room.evaluate(DRAW, 10)
            before = tab.metric("ThreadTime")
            tab.room.evaluate(DRAW, DRAWS)
            costs.append((tab.metric("ThreadTime") - before) * 1000 / DRAWS)
        print(f"| {side}² | {costs[0]:.1f} ms | {costs[1]:.1f} ms |")
        close.append(costs[0])
        tab.room.page.close()
    return close[-1] <= MOST_COST_RATIO * close[0]


def memory(browser: Browser, url: str, minutes: int) -> bool:
    print("| Minute | Generation | Page's heap | Renderer, with the worker |\n| --- | --- | --- | --- |")
    tab, sizes = Tab.with_soup(browser, url, 1024), []
    tab.room.press("f", "v", "Space")
    for minute in range(1, minutes + 1):
        tab.room.page.wait_for_timeout(60_000)
        tab.devtools.send("HeapProfiler.collectGarbage")
        renderers = [process for process in chromium_processes() if "--type=renderer" in " ".join(process.cmdline())]
        heap, own = tab.metric("JSHeapUsedSize"), max(process.memory_full_info().uss for process in renderers)
        print(
            f"| {minute} | {tab.room.generation:,} | {heap / MEGABYTE:.1f} MB | {own / MEGABYTE:.0f} MB |", flush=True
        )
        sizes.append((heap, own))
    # Peaks are compared, since the renderer's size is a sawtooth.
    early, late = (np.max(half, axis=0) for half in (sizes[: (minutes + 1) // 2], sizes[minutes // 2 :]))
    return bool(np.all(late <= MOST_GROWTH * early))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--minutes", type=int, default=0, help="watch memory for this long")
    parser.add_argument("--largest", action="store_true", help="run only the largest board")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Deployment(Path(folder)) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(**chromium_options())
        if options.minutes:
            met = memory(browser, server.url, options.minutes)
        elif options.largest:
            met = largest(browser, server.url)
        else:
            soups = [frames(browser, server.url, *soup) for soup in SOUPS]
            met = all([*soups, largest(browser, server.url), drawing(browser, server.url)])
    print("\nTargets met." if met else "\nA target was missed.")
    sys.exit(not met)


if __name__ == "__main__":
    main()
