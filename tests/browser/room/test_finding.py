"""Find on the board, and the patterns that use an object, from a room and from the gallery."""

import re

from playwright.sync_api import expect

from tests.support.samples import GLIDER, GOSPER_GUN
from tests.support.services import eventually

JOB = {"timeout": 60_000}


def test_find_marks_the_copies_follows_edits_and_leads_to_the_gallery(room):
    for x, y, rle in [(10, 10, GLIDER), (62, 30, "obo$2o$bo!"), (30, 30, "2o$2o!")]:  # the second lies on the seam
        room.command("stamp", rle=rle, x=x, y=y)
    room.look_at(32, 25, 9)
    room.select((8, 8), (14, 14))
    room.button("find").click()
    bar = room.page.get_by_role("group", name="Copies")
    expect(bar).to_contain_text("2 copies", **JOB)
    eventually(lambda: room.colour_at((10, 10)) != room.colour_at((20, 20)))  # both are empty, and one is marked
    assert room.api("POST", f"rooms/{room.slug}/find/", {"source": GLIDER})["matches"] == [
        {"x": 10, "y": 10, "width": 3, "height": 3},
        {"x": 62, "y": 30, "width": 3, "height": 3},
    ]

    room.command("stamp", rle=GLIDER, x=40, y=50)
    expect(bar).to_contain_text("3 copies", **JOB)
    room.button("previous-copy").click()
    expect(bar).to_contain_text("3 of 3")
    room.looks_at(41.5, 51.5)

    room.button("uses").click()
    expect(room.dialog.locator(".uses a").first).to_have_attribute("href", re.compile(r"#marks=\d+,\d+,3,3"), **JOB)
    room.press("Escape")
    expect(room.dialog).to_have_count(0)
    room.press("Escape")
    expect(bar).to_have_count(0)


def test_identify_says_what_a_gun_fires_and_how_hot_an_oscillator_is(plane):
    plane.command("stamp", rle=GOSPER_GUN, x=-20, y=-10)
    plane.command("stamp", rle="3o!", x=-20, y=8)
    plane.press("i")
    expect(plane.dialog).to_contain_text(re.compile(r"Stream period\s*30.*Fires in each period\s*glider\s*1"), **JOB)
    plane.press("Escape")
    plane.select((-22, 6), (-16, 10))
    plane.press("i")
    expect(plane.dialog).to_contain_text(re.compile(r"Heat\s*4\s*Volatility\s*0.80\s*Rotor\s*4\s*Stator\s*1"), **JOB)


def test_a_paste_leads_to_the_patterns_that_use_it_and_on_to_their_other_parts(new_page):
    page = new_page("/gallery")
    page.get_by_role("button", name="Find by pattern").click()
    page.get_by_label("Paste a pattern").fill("2o5b2o$2o5b2o2$4b2o$4b2o!")
    page.get_by_role("button", name="Which patterns use this?").click()
    page.locator(".uses a[href^='/p/simkin-glider-gun#marks=0,0,9,5']").click(**JOB)
    expect(page.locator(".counters")).to_have_text(re.compile(r"Generation 0\s*Cells 36"))
    expect(page.get_by_role("button", name="Play")).to_be_visible()  # the marks are those of generation 0
    page.get_by_role("navigation", name="Made of").get_by_role("link", name=re.compile("Eater")).click()
    page.get_by_role("link", name="Which patterns use this?").click()
    expect(page.locator(".uses a").first).to_contain_text("cop", **JOB)
