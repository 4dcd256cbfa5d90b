"""The crowd again, in other rooms and behind other servers."""

import asyncio
import os
import random
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks.load.clients import running_soup
from benchmarks.load.crowd import (
    LIMITED,
    SECONDS,
    SETTLING_SECONDS,
    VIEWERS,
    Drawing,
    draw,
    measure_briefly,
    show,
    time_to_join,
)
from benchmarks.load.guests import guest_cookies
from benchmarks.load.rig import cluster, report
from benchmarks.load.swarm import swarm
from tests.support.clients import Person
from tests.support.deployment import SERVE
from tests.support.proxy import behind_nginx

UVICORN = ("uvicorn", "lifeserver.asgi:application", "--log-level=warning")
SCREENS = [(390, 750), (820, 1100), (1366, 650), (1920, 950)]  # pixels
WANDERING = 0.1  # of a crowd, who have moved and zoomed their views


def some_view(chance: random.Random) -> dict[str, int]:
    """As the page asks for it: a little more than the screen, at 8 pixels to a cell unless its viewer has zoomed."""
    scale, x, y = 8.0, 128, 128
    if chance.random() < WANDERING:
        scale, x, y = 2 ** chance.uniform(-3, 4), chance.randrange(-400, 600), chance.randrange(-400, 600)
    width, height = (int(1.4 * side / scale) for side in chance.choice(SCREENS))
    shift = 0 if scale >= 0.7 else int(np.ceil(-np.log2(scale)))
    return {"x": x - width // 2, "y": y - height // 2, "width": width, "height": height, "shift": shift}


def show_crowd(url: str, web: Any, room: str, cookies: list[str], views: list[dict[str, int]] | None = None) -> Drawing:
    with swarm(url, room) as crowd:
        report("time for all to join at once", time_to_join(crowd, cookies), "s")
        crowd.take_tally()
        if views:
            crowd.look(views)
            time.sleep(SETTLING_SECONDS)
        drawing = asyncio.run(draw(url, web, room, crowd))
    report("viewers dropped", drawing.tally.drops, most=0)
    report("an editor's answer, p95", drawing.answer_p95, "ms", most=100)
    for share in (50, 90, 99):
        report(f"edit to every viewer, p{share}", np.percentile(drawing.delays, share), "ms")
    report("edits that had not arrived two seconds after the last", 100 * drawing.late, "%")
    report("bytes to a viewer", drawing.tally.bytes / len(cookies) / (SECONDS + 2) / 1000, "kB/s")
    report("web CPU", drawing.load, "%")
    return drawing


def plane() -> None:
    """The same soup and edits on the infinite plane, where each viewer has a view, and one in ten has moved it."""
    for size in (VIEWERS // 10, VIEWERS):
        with cluster(**LIMITED) as deployment:
            cookies, owner, chance = guest_cookies(deployment, size), Person(deployment.url), random.Random(0)
            room = running_soup(owner, 256, 60, is_infinite=True)
            print(f"  With {size:,} viewers:")
            show_crowd(deployment.url, deployment.webs[0], room, cookies, [some_view(chance) for _ in cookies])


def processes() -> None:
    """The crowd on `serve --processes 2`."""
    with cluster(**LIMITED) as deployment:
        deployment.webs[0].stop()
        web = deployment.add_web((*SERVE, "--processes=2"))
        drawing = show_crowd(web.url, web, running_soup(Person(web.url), 256, 60), guest_cookies(deployment, VIEWERS))
        report("steps or edits that a viewer missed", drawing.missed, most=0)


def nginx() -> None:
    """Half the crowd behind the manual's nginx, with TLS. It opens two files for a viewer, under the same limit."""
    with TemporaryDirectory() as folder, behind_nginx(Path(folder), distributed=True, **LIMITED) as site:
        room = running_soup(Person(site.public, tls=site.tls), 256, 60)
        with patch.dict(os.environ, SSL_CERT_FILE=f"{folder}/fullchain.pem"):  # for the editors
            drawing = show_crowd(site.public, site.webs[0], room, guest_cookies(site, VIEWERS // 2))
        report("steps or edits that a viewer missed", drawing.missed, most=0)


def uvicorn() -> None:
    """1,000 viewers, with the application under uvicorn."""
    with cluster(**LIMITED) as deployment:
        size = VIEWERS // 10
        show(measure_briefly(deployment, guest_cookies(deployment, size), UVICORN), size, delay=250)
