"""A room with colours, from the front page to the scoreboard."""

import re
from io import BytesIO

from PIL import Image
from playwright.sync_api import expect

from engine.rule import LIFE, Coloured
from tests.browser.room_page import RoomPage
from tests.support.browsing import sign_up
from tests.support.services import eventually

_, _, BLUE, ORANGE, *_ = Coloured(LIFE).colours
# The cell's pixels, each as whether it has the colour of its corner.
SHAPE = """(([left, top]) => {
    const pixels = new Uint32Array(view.stage.context.getImageData(left - 9, top - 9, 18, 18).data.buffer);
    return [...pixels].map(pixel => pixel === pixels[0]);
})(argument)"""


def scores(room):
    return room.page.get_by_role("region", name="Scoreboard").get_by_role("listitem")


def lightness(colour):
    return sum(bytes.fromhex(colour[1:]))


def test_two_people_draw_in_their_colours_tell_them_apart_and_keep_to_a_budget(new_page):
    page = new_page()
    page.goto("/")
    page.get_by_role("button", name="A room with colours").click()
    ada = RoomPage(page).ready()
    ada.api("PATCH", "me/", {"name": "Ada <b>"})
    ada.look_at(64, 48, 24)
    expect(page.get_by_text("Draw to take this colour.")).to_be_visible()
    ada.drag((60, 48), (62, 48))
    expect(scores(ada)).to_have_text([re.compile(r"You\s*3\s*100%")])
    address = ada.url

    # Ben comes while Ada is away, and still learns her name.
    page.goto("about:blank")
    ben = RoomPage(new_page(phone=True)).enter(address)
    expect(scores(ben)).to_contain_text(["Ada <b>"])
    ben.look_at(64, 48, 24)
    ben.touch([ben.point((66, 48))])
    expect(scores(ben)).to_have_text([re.compile("75%"), re.compile(r"You.*25%")])
    assert ben.page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    # Without colour vision: each has a mark, and one can be picked out by lightness.
    ada.enter(address).look_at(64, 48, 24)
    eventually(lambda: ada.colour_at((60.35, 48)) == BLUE and ada.colour_at((66.4, 48)) == ORANGE)
    first, second, bens = (ada.evaluate(SHAPE, ada.point((x, 48))) for x in (60, 61, 66))
    assert first == second != bens
    scores(ada).get_by_role("button", name="25%").click()
    eventually(lambda: abs(lightness(ada.colour_at((66, 48))) - lightness(ada.colour_at((60, 48)))) > 400)
    scores(ada).get_by_role("button", name="25%").click()
    ada.look_at(64, 48, 0.5)
    eventually(lambda: BLUE in {ada.colour_at((x, y)) for x in (60, 61) for y in (47.5, 48, 48.5)})

    ada.press("v", "s")
    expect(scores(ben)).to_have_text([re.compile("100%"), re.compile(r"You.*0%")])
    expect(page.get_by_role("img", name="Each person's share by generation").locator("canvas")).to_be_visible()
    ada.press("e")
    ada.dialog.get_by_role("tab", name="Export").click()
    expect(ada.dialog.get_by_label("RLE")).to_have_value(re.compile(r"rule = B3/S23:T128,96\no\$o\$o!"))
    with page.expect_download() as download:
        ada.dialog.get_by_role("button", name="PNG").click()
    picture = Image.open(BytesIO(download.value.path().read_bytes())).convert("RGB")
    assert BLUE in {"#" + bytes(colour).hex() for _, colour in picture.getcolors()}

    ada.press("Escape", ",")
    page.get_by_role("switch", name="Budget").click()
    page.get_by_label("Cells", exact=True).fill("2")
    page.get_by_label("Seconds to refill").fill("86400")
    page.get_by_role("button", name="Set the budget").click()
    expect(ben.page.get_by_text("2 of 2 cells left")).to_be_visible()
    for x in (62, 64, 66):
        ben.touch([ben.point((x, 51))])
    expect(ben.toasts).to_contain_text("That takes 1 cell, and you have 0 left.")
    ben.page.reload()
    expect(ben.ready().page.get_by_text("0 of 2 cells left")).to_be_visible()
    expect(ben.button("step-back")).to_have_count(0)

    page.get_by_role("switch", name="Colours").click()
    expect(scores(ben)).to_have_count(0)
    ben.shows({(61, 47), (61, 48), (61, 49), (62, 51), (64, 51)})


def test_a_guest_who_signs_up_keeps_their_colour(new_page):
    ada = RoomPage.create(new_page(), width=32, height=32, colours=True)
    ada.command("paint", cells=[[5, 5]])
    address = ada.url
    sign_up(ada.page)
    ada.enter(address).until("replica.colouredCells.value?.stateAt(5, 5) === 2")
    expect(scores(ada)).to_have_text([re.compile(r"You\s*1\s*100%")])
