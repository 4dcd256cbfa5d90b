"""The course on a phone, and a lesson from the making of its challenge to its results."""

from io import BytesIO

import zxingcpp
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from tests.browser.room_page import RoomPage

SLOW = {"timeout": 60_000}


def in_attempt(page):
    """The room that the page is on its way to, once the challenge has been framed."""
    expect(page.locator(".brief")).to_be_visible(**SLOW)
    room = RoomPage(page).ready()
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return room


def faults_of(page):
    violations = Axe().run(page).response["violations"]
    return [violation["id"] for violation in violations if violation["impact"] in ("serious", "critical")]


def tap(room, *cells):
    for cell in cells:
        room.page.touchscreen.tap(*room.point(cell))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_beginner_on_a_phone_fails_goes_back_solves_and_is_remembered(new_page):
    page = new_page("/", phone=True)
    page.get_by_role("link", name="Challenges").click()
    page.get_by_role("link", name="Start the course").click()
    room, verdict = in_attempt(page), page.locator(".verdict")
    tap(room, (1, 2), (2, 2), (3, 2), (4, 4))
    room.until("connection.outbox.isEmpty", seconds=60)
    expect(page.locator("#progress")).to_have_text("3 of 3 cells", **SLOW)
    press(page, "Try it")
    expect(verdict).to_have_text("Not yet. It repeats every 2 generations, so it never dies out.", **SLOW)

    press(page, "Back to drawing")
    expect(page.locator("#progress")).to_have_text("3 of 3 cells", **SLOW)
    room.shows({(1, 2), (2, 2), (3, 2)})
    tap(room, (2, 2))
    expect(verdict).to_be_empty(**SLOW)
    room.button("play").click()
    expect(verdict).to_have_text("Solved! It dies out at generation 1.", **SLOW)
    assert faults_of(page) == []
    page.get_by_role("link", name="Next").click()
    expect(page.locator(".brief")).to_contain_text("exactly three live neighbours", **SLOW)
    press(page, "Hint")
    expect(page.locator(".brief")).to_contain_text("even at a corner")
    page.get_by_role("link", name="All challenges").click()
    expect(page.locator("main")).to_contain_text("1 of 14 solved")


def test_a_teacher_makes_a_challenge_watches_helps_and_shows_a_board(new_page):
    teacher = RoomPage.create(new_page(), width=64, height=64)
    teacher.command("stamp", rle="bo$2bo!", x=30, y=30)
    teacher.look_at(45, 38)
    page = teacher.page
    teacher.button("share").click()
    press(page, "Make a challenge")
    page.get_by_label("Name").fill("Air mail")
    page.get_by_label("The board has to").select_option("reaches")
    page.get_by_label("Most cells to add").fill("3")
    press(page, "Mark area")
    teacher.drag((29, 32), (34, 33))
    press(page, "Create challenge")
    expect(page.get_by_role("alert")).to_have_text("Mark the target on the board.")
    press(page, "Mark target")
    teacher.drag((40, 40), (44, 44))
    press(page, "Create challenge")
    code = page.get_by_role("img", name="QR code")
    link = zxingcpp.read_barcode(Image.open(BytesIO(code.screenshot(**SLOW)))).text

    pupils = {name: new_page(link, phone=True) for name in ("Ada", "<b>Ben</b>")}
    for name, phone in pupils.items():
        phone.get_by_label("Your name").fill(name)
        press(phone, "Start")
    ada, ben = map(in_attempt, pupils.values())
    own_address, tile = ben.url, page.locator(".tile", has_text="Ada")
    expect(page.locator(".tile", has_text="<b>Ben</b>")).to_be_visible(**SLOW)
    tap(ada, (-1, 2), (0, 2))
    expect(ada.page.locator("#progress")).to_have_text("2 of 3 cells", **SLOW)

    tile.get_by_role("link").click()
    helper = in_attempt(page)
    helper.click((1, 2))
    expect(ada.page.locator("#progress")).to_have_text("3 of 3 cells", **SLOW)
    press(ada.page, "Try it")
    expect(page.locator(".verdict")).to_contain_text("Solved! It reaches the target", **SLOW)
    page.get_by_role("link", name="Wall").click()
    expect(tile).to_contain_text("Solved", **SLOW)
    expect(tile.locator(".generation")).not_to_be_empty(**SLOW)

    press(page, "Show Ada to all")
    expect(ben.page.locator(".brief")).to_contain_text("Ada\u2019s board", **SLOW)
    assert faults_of(page) == []
    press(page, "Stop showing")
    ben.page.wait_for_url(own_address, **SLOW)
    with page.expect_download(**SLOW) as download:
        page.get_by_role("link", name="Results").click()
    assert '"Ada","yes",1,' in download.value.path().read_text()
