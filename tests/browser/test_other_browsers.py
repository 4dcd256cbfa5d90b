"""The main things that people do, in Firefox and in WebKit, Safari's engine. The other person is in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import webdriver
from tests.browser.presence_page import PresencePage
from tests.browser.room.test_history import test_a_draws_b_draws_a_undoes_and_bs_cells_stay  # noqa: F401
from tests.browser.room.test_infinite import test_a_glider_flies_into_the_window_from_outside_without_a_jump  # noqa: F401
from tests.browser.room.test_states import SHIP, ship_at, shows
from tests.support.samples import GLIDER, GOSPER_GUN
from tests.support.services import eventually

NOTE_PROBLEMS = """() => {
    window.problems = [];
    for (const type of ["error", "unhandledrejection", "securitypolicyviolation"])
        addEventListener(type, (event) => problems.push(`${event.message ?? event.reason ?? event.blockedURI}`));
}"""
NOTE_VISIBILITY = """() => {
    let drawn = 0;
    const count = () => requestAnimationFrame(() => (drawn++, count()));
    count();
    window.changes = [];
    document.addEventListener("visibilitychange", () =>
        changes.push({ state: document.visibilityState, drawn, seconds: performance.now() / 1000 }));
}"""


@pytest.fixture(scope="module", params=[webdriver.firefox, webdriver.webkit])
def tab(request, server, browser):
    """Asking for Chromium keeps these tests together, so that each browser is started once."""
    with request.param() as driver:
        yield webdriver.DriverPage(driver, server.url)


@pytest.fixture
def room(tab):
    """A new room, made from the front page. An uncaught error once it has loaded fails the test."""
    tab.goto("/")
    tab.click("New room")
    room = webdriver.DriverRoom(tab).ready()
    tab.evaluate(NOTE_PROBLEMS)
    room.command("configure", width=64, height=64)
    room.look_at(32, 32)
    yield room
    room.command("pause")
    assert tab.evaluate("problems") == []


@pytest.fixture
def guest(room, new_page):
    return PresencePage(new_page()).enter(room.url)


@pytest.fixture
def plane(room):
    room.command("configure", topology="infinite")
    return room


def test_a_pasted_gun_plays_both_see_the_same_board_and_they_chat(room, guest):
    room.paste(GOSPER_GUN)
    guest.until("replica.population.value === 36")
    room.press("Space")
    room.until("replica.generation.value >= 60")
    room.press("Space")
    guest.until("!state.isRunning.value")
    cells = room.server_cells()
    room.shows(cells)
    guest.shows(cells)
    assert len(cells) > 36

    guest.say("Seen it?")
    room.press("/")
    room.page.reads(".message-text", "Seen it?")
    room.press(*"yes", "Enter")
    expect(guest.panel.locator(".message-text")).to_have_text(["Seen it?", "yes"])


def test_brians_brain_is_replayed_and_painted_in_its_colours(room):
    room.command("configure", rule="/2/3")
    room.command("stamp", rle=SHIP, x=30, y=30)
    shows(room, ship_at(30, 30))
    colours = [room.evaluate("replica.rule.value.colours[2]"), room.theme_colour("--cell")]
    eventually(lambda: [room.colour_at((30, 30)), room.colour_at((30, 31))] == colours)
    room.evaluate("window.keys = 0, connection.on('binary', () => keys++), 0")
    room.press("Space")
    room.until("replica.generation.value > 70")
    flown = room.command("pause")["generation"]
    shows(room, {(x, y % 64): state for (x, y), state in ship_at(30, 30 + flown).items()})
    assert room.evaluate("keys") == 0  # so every checksum agreed


@pytest.mark.parametrize("tab", [webdriver.firefox], indirect=True)  # WebKit's driver hides no tab
def test_a_hidden_tab_is_throttled_and_comes_back_to_the_right_board(room, guest):
    room.command("stamp", rle=GLIDER, x=30, y=30)
    room.command("play")
    room.page.evaluate(NOTE_VISIBILITY)
    with room.page.behind_another_tab():
        guest.command("speed", generations_per_second=120)
        guest.until("replica.generation.value > 600", seconds=60)
        guest.command("stamp", rle="2o$2o!", x=10, y=40)
        paused = guest.command("pause")["generation"]
    room.shows(guest.server_cells())
    room.page.reads("#generation", f"{paused:,}")
    left, returned = room.page.evaluate("changes")
    assert (left["state"], returned["state"]) == ("hidden", "visible")
    assert (returned["drawn"] - left["drawn"]) / (returned["seconds"] - left["seconds"]) < 5

    cells = room.cells()
    room.click((31, 31))
    guest.shows(cells ^ {(31, 31)})


def test_the_gallerys_player_plays_steps_and_zooms(tab):
    tab.goto("/p/gosper-glider-gun")
    eventually(lambda: tab.find(".generation").text not in ("", "0"))
    for button in ("Pause", "Restart", *["Step"] * 3):
        tab.click(button)
    eventually(lambda: re.fullmatch(r"Generation 3\s*Cells 48", tab.find(".counters").get_property("textContent")))
    picture = "document.querySelector('.screen canvas').toDataURL()"
    before = tab.evaluate(picture)
    tab.click("Zoom in")
    eventually(lambda: tab.evaluate(picture) != before)
