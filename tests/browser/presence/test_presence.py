"""What people in a room see of each other."""

import pytest
from playwright.sync_api import expect

from tests.browser.room_page import cells_of
from tests.support.clients import Person
from tests.support.samples import GLIDER
from tests.support.services import eventually

MARKUP = "<img src=x onerror=alert(1)> & <b>"


@pytest.fixture
def bot(server, ada):
    with Person(server.url, "Robot").connect(ada.slug) as socket:
        ada.counts(2)
        yield socket


def turns(page, cell, *, marked):
    empty = page.theme_colour("--board-bg")
    eventually(lambda: (page.colour_at(cell) != empty) == marked)


def test_others_see_a_cursor_a_selection_a_draft_and_a_stamp_as_they_move(ada, ben):
    cursor = ben.page.locator(".cursor")
    for cell in ((30, 30), (36, 27)):
        ada.hover(cell)
        expect(cursor).to_have_text("Ada")
        place = pytest.approx(ben.point(cell), abs=1)
        eventually(lambda place=place: [cursor.bounding_box()[axis] for axis in "xy"] == place)
    expect(ada.page.locator(".cursor", has_text="Ada")).to_have_count(0)

    ada.press("b")
    ada.hover((22, 24))
    ada.page.mouse.down()
    ada.hover((26, 28))
    turns(ben, (25, 27), marked=True)
    ada.page.mouse.up()
    ada.press("Escape")
    turns(ben, (25, 27), marked=False)

    ada.press("a")
    ada.click((40, 35))
    turns(ben, (40, 35), marked=True)
    ada.press("Escape")
    turns(ben, (40, 35), marked=False)

    ada.command("paint", cells=[[0, 0]])  # on an empty board a pasted pattern lands at once
    ada.paste(GLIDER)
    ada.until("editing.stamp.value")
    ada.hover((25, 35))
    turns(ben, (25, 36), marked=True)
    ada.hover((35, 35))
    turns(ben, (35, 36), marked=True)
    turns(ben, (25, 36), marked=False)
    assert ben.colour_at((35, 36)) != ben.colour_at((35, 35)), "a live cell of the glider, and its hollow"
    assert ben.server_cells() == {(0, 0)}

    ada.page.close()
    ben.counts(1)
    expect(cursor).to_have_count(0)
    turns(ben, (35, 36), marked=False)


def test_an_edit_flashes_in_its_authors_colour_and_holds_still_under_reduced_motion(ada, bot):
    def shades_of_a_new(cell):
        record = "({context}) => void seen.push([...context.getImageData(...argument, 1, 1).data.slice(0, 3)])"
        ada.evaluate(
            f"void view.stage.layers.add(globalThis.recorder = (globalThis.seen = [], {record}))", ada.point(cell)
        )
        bot.do("paint", cells=[cell])
        eventually(lambda: cell in ada.cells() and ada.colour_at(cell) == ada.theme_colour("--cell"))
        ada.evaluate("view.stage.layers.delete(recorder)")
        plain = {ada.theme_colour("--board-bg"), ada.theme_colour("--cell")}
        return {f"#{bytes(pixel).hex()}" for pixel in ada.evaluate("seen")} - plain

    assert len(shades_of_a_new((30, 30))) > 1
    ada.page.emulate_media(reduced_motion="reduce")
    assert len(shades_of_a_new((34, 34))) == 1


def test_someone_elses_edits_never_break_my_gesture(ada, bot):
    def interfere(**command):
        ack = bot.do(**command)
        ada.until("replica.shown.value.frame >= argument", ack["frame"])

    ada.hover((25, 25))
    ada.page.mouse.down()
    ada.hover((27, 25))
    ada.shows({(25, 25), (26, 25), (27, 25)})
    interfere(type="paint", cells=[[28, 25], [29, 25]])
    ada.hover((31, 25))
    ada.page.mouse.up()
    ada.shows({(x, 25) for x in range(25, 32)})

    ada.press("l")
    ada.hover((25, 30))
    ada.page.mouse.down()
    ada.hover((27, 30))
    interfere(type="clear")
    bot.send("chat", text="Cleared")
    bot.send("ping", x=30, y=30)
    expect(ada.page.locator(".ping")).to_be_attached()
    ada.hover((30, 30))
    ada.page.mouse.up()
    line = {(x, 30) for x in range(25, 31)}
    ada.shows(line)

    ada.paste(GLIDER)
    ada.until("editing.stamp.value")
    interfere(type="configure", rule="B36/S23")
    ada.click((36, 36))
    ada.shows(line | cells_of(GLIDER, 35, 35))


def test_following_lasts_until_one_looks_elsewhere_and_waits_for_a_stroke_to_end(ada, ben):
    ben.open("people")
    ben.control("Follow Ada").click()
    ben.looks_at(32, 32)
    ada.look_at(20, 25, scale=30)
    ben.looks_at(20, 25)
    assert ben.camera["scale"] == pytest.approx(30, rel=0.01)
    ben.press("Escape")
    ben.button("hand").click()
    for pixels, keeps_following in ((4, True), (60, False)):
        ben.page.mouse.move(400, 400)
        ben.page.mouse.down()
        ben.page.mouse.move(400 + pixels, 400)
        ben.page.mouse.up()
        ben.looks_at(20 if keeps_following else 18, 25)
        expect(ben.following).to_be_visible(visible=keeps_following)
    ben.button("pencil").click()

    ben.look_at(30, 30, scale=16)
    ben.hover((25, 30))
    ben.page.mouse.down()
    ada.press("Shift+F")
    expect(ben.following).to_contain_text("Following Ada")
    ben.hover((28, 30))
    assert (ben.camera["x"], ben.camera["y"]) == (30, 30)
    ben.page.mouse.up()
    ada.shows({(x, 30) for x in range(25, 29)})
    ben.looks_at(20, 25)

    ben.press("-")
    expect(ben.following).to_contain_text("Ada is presenting")
    ben.control("Follow").click()
    with ada.asleep():
        ben.counts(1)
        expect(ben.following).to_be_hidden()
    expect(ben.following).to_contain_text("Following Ada")
    ada.control("Stop").click()
    expect(ben.following).to_be_hidden()


def test_a_ping_shows_its_place_and_leads_there_from_off_screen(ada, bot):
    ada.press("k")
    ada.click((28, 29))
    assert bot.until("ping") == {"type": "ping", "by": ada.id, "x": 28.5, "y": 29.5}
    expect(ada.page.locator(".ping")).to_have_text("Ada")
    bot.send("ping", x=5, y=2)
    ada.control("Go to where Robot points").click()
    ada.looks_at(5, 2)
    ada.look_at(40, 40)
    ada.press("j")
    ada.looks_at(5, 2)
    assert ada.server_cells() == set()


def test_chat_keeps_history_counts_the_unread_and_shows_text_as_text(ada, ben):
    ada.open("people").get_by_label("Your name").fill(MARKUP)
    ada.press("Enter")
    expect(ben.row(MARKUP)).to_contain_text("Owner")
    ada.say(MARKUP)
    ada.say("crdp")
    expect(ben.button("chat")).to_have_accessible_name("Chat: 2 unread")
    ben.press("/")
    expect(ben.panel.locator(".message-text")).to_have_text([MARKUP, "crdp"])
    expect(ben.panel.locator(".name")).to_have_text(MARKUP)
    expect(ben.page.locator(".unread")).to_be_hidden()
    assert ben.page.locator("img[src=x], b").count() == 0

    ben.page.keyboard.type("Hello")
    with ben.asleep():
        ada.counts(1)
        ada.say("Still there?")
    expect(ben.panel.locator(".message-text")).to_have_text([MARKUP, "crdp", "Still there?"])
    ben.press("Enter")
    expect(ada.panel.locator(".message-text").last).to_have_text("Hello")
    ben.page.reload()
    expect(ben.ready().page.locator(".unread")).to_be_hidden()
    expect(ben.open("chat").locator(".message-text")).to_have_count(4)


def test_the_feed_says_who_did_what_marks_bots_and_goes_back(ada, bot):
    entries = ada.open("chat", "Activity").locator(".activity-entry")
    bot.do("paint", cells=[[1, 1]])
    bot.do("paint", cells=[[2, 1]])
    expect(entries).to_contain_text(["Robot bot came in", "Robot bot drew"])
    bot.do("stamp", rle=GLIDER, x=30, y=30)
    bot.do("step")
    bot.do("step")
    expect(entries).to_contain_text(["came in", "drew", "placed a pattern", "stepped ×2"])  # noqa: RUF001
    entries.filter(has_text="placed").get_by_role("button", name="Go back to before this").click()
    ada.confirm("Go back")
    ada.shows({(1, 1), (2, 1)})
    expect(entries.last).to_contain_text("Ada went back in time")
    expect(entries).to_have_count(5)
    expect(ada.row("Robot").locator(".tag")).to_have_text("bot")
    expect(ada.row("Ada").locator(".tag")).to_have_count(0)
