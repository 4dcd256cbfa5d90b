"""A pattern's output in a notebook, which plays with no server."""

import re

from playwright.sync_api import expect

from engine import evolve, read_pattern
from tests.support.samples import GOSPER_GUN

FILES = [
    GOSPER_GUN,
    "#CXRLE Pos=-4,-3 Gen=7\nx = 3, y = 3, rule = B3/S23:P8,6\nb2o$2o$bo!",
    "x = 6, y = 3, rule = WireWorld\n.BA3C$C5.C$.5C!",
]


def test_an_exported_page_steps_each_pattern_as_the_engine_does_and_plays(new_page, tmp_path):
    patterns = [read_pattern(file) for file in FILES]
    (path := tmp_path / "exported.html").write_text("".join(each._repr_html_() for each in patterns), "utf-8-sig")
    page = new_page(path.as_uri(), offline=True, viewport={"width": 600, "height": 1200})
    for pattern, player in zip(patterns, page.frames[1:], strict=True):
        for generations in range(4):
            later = evolve(pattern, generations)
            counters = f"Generation {later.generation} · Cells {later.population}"
            expect(player.locator("output")).to_have_text(counters, timeout=20_000)
            player.get_by_role("button", name="Step").click()
    player.get_by_role("button", name="Play").click()
    expect(player.locator("output")).to_have_text(re.compile(r"Generation \d\d"), timeout=20_000)
