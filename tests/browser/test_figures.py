"""Pictures to order on a pattern's page, and SVGs as a browser draws them."""

from io import BytesIO
from xml.etree import ElementTree

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from engine import read_pattern
from engine.pictures import render
from tests.support.samples import GLIDER
from tests.support.services import eventually


def test_a_strip_is_made_on_a_patterns_page(new_page):
    page = new_page("/p/glider", phone=True, color_scheme="dark")
    page.get_by_role("button", name="Make a picture").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Colours").select_option("Light")
    dialog.get_by_label("Generation").fill("8")
    dialog.get_by_label("Until").fill("4")
    expect(dialog.get_by_role("alert")).to_contain_text("before it begins")
    dialog.get_by_label("Until").fill("12")
    dialog.get_by_label("Every").fill("2")
    expect(dialog.get_by_role("img")).to_be_visible(timeout=30_000)
    with page.expect_download() as download:
        dialog.get_by_role("button", name="SVG").click()
    picture = ElementTree.parse(download.value.path()).getroot()
    assert (download.value.suggested_filename, picture[0].get("fill")) == ("Glider.svg", "#ffffff")
    assert [text.text for text in picture.findall("{*}text")] == [f"Generation {each}" for each in (8, 10, 12)]


def test_closing_a_dialog_cancels_its_job(new_page):
    page = new_page("/p/glider")
    job = {"id": "long", "state": "running"}
    page.route("**/jobs/long/", lambda route: route.fulfill(json=job))
    for opener, address, button in [
        ("Make a picture", "**/p/glider.png?*wait=false*", None),
        ("Population as CSV", "**/population/?*", "Download CSV"),
    ]:
        held = []
        page.route(address, lambda route, _, held=held: held.append(route))
        page.get_by_role("button", name=opener).click()
        if button:
            page.get_by_role("button", name=button).click()
        eventually(lambda held=held: page.title() and held)
        page.keyboard.press("Escape")  # before the page has even heard of the job
        with page.expect_request(lambda request: request.method == "DELETE" and request.url.endswith("/jobs/long/")):
            held[0].fulfill(status=202, json=job)


def test_an_svg_looks_like_the_png(new_page):
    page = new_page()
    for rule, options in [
        ("B3/S23", {}),
        ("B3/S23:T21,10", {"frame": "board", "grid_lines": False}),
        ("345/2/6", {"until": 3, "columns": 2}),
        ("B2/S34H", {}),
        ("B2/S34H", {"generation": 2, "frame": "pattern"}),
    ]:
        pattern = read_pattern(f"x = 3, y = 3, rule = {rule}\n{GLIDER}")
        png, svg = (render(pattern, kind, theme="light", width=400, **options) for kind in ("png", "svg"))
        page.set_content(svg.decode())
        drawn, expected = (
            np.asarray(Image.open(BytesIO(file)).convert("RGB"), int)
            for file in (page.locator("svg").first.screenshot(), png)
        )
        differing, cells = (abs(drawn - other).max(axis=2) > 100 for other in (expected, 255))
        assert differing.sum() < cells.sum() / 10, (rule, options)
