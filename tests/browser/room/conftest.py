"""Loading a page costs more than most of these tests, so they share two pages, which are put back as new each time."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.room_page import RoomPage
from tests.browser.wire import Wire
from tests.support.browsing import note_problems

BOARD = {"width": 64, "height": 64}
AS_NEW = """[
    slots.dialog.value = slots.panel.value = editing.stamp.value = editing.selection.value = null,
    editing.drafted.value = null,
    editing.chosenState.value = 1,
    editing.cursor.value = null,
    messages.question.value?.answer(null),
    toasts.toasts.value = [],
    Object.entries(argument).forEach(([name, value]) => personal.preferences[name].value = value),
    themes.setTheme("dark"),
    view.fitPattern(),
    view.canvas.dispatchEvent(new KeyboardEvent("keydown", {key: "Tab"})),
    view.canvas.focus(),
].length"""
PREFERENCES = {"glow": False, "grid": True, "age": False, "neighbours": False, "graph": False}


@pytest.fixture(scope="session")
def problems():
    return []


@pytest.fixture(autouse=True)
def no_uncaught_errors(problems):
    yield
    found, problems[:] = problems[:], []
    assert found == []


@pytest.fixture(scope="session")
def lasting_page(browser, server, problems):
    contexts = []

    def open_page(**options):
        contexts.append(browser.new_context(base_url=server.url, **options))
        page = contexts[-1].new_page()
        note_problems(page, problems)
        return page

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture(scope="session")
def lasting_host(lasting_page):
    return RoomPage.create(lasting_page(), **BOARD)


@pytest.fixture(scope="session")
def lasting_guest(lasting_page):
    return RoomPage(lasting_page())


@pytest.fixture(scope="session")
def lasting_phone(lasting_page):
    return RoomPage.create(lasting_page(**PHONE), **BOARD)


@pytest.fixture(scope="session")
def lasting_wired(lasting_page):
    page = lasting_page()
    wire = Wire(page)
    return RoomPage.create(page, **BOARD), wire


def as_new(room):
    room.until("replica.population.value === 0 && state.board.value.width === 64 && !echo.echoes.value.length")
    room.evaluate(AS_NEW, PREFERENCES)
    room.press("d")
    return room


def emptied(room):
    room.command("clear")
    room.command("configure", rule="B3/S23", topology="torus", **BOARD)
    room.command("speed", generations_per_second=30)
    yield as_new(room)
    room.command("pause")


@pytest.fixture
def room(request, lasting_host, lasting_guest):
    """The owner's page on an empty, paused 64 x 64 torus."""
    if "guest" not in request.fixturenames and lasting_guest.url != "about:blank":
        lasting_guest.page.goto("about:blank")  # since some keys ask first while anyone else is here
        expect(lasting_host.button("people")).to_have_accessible_name("People: 1 here", timeout=20_000)
    yield from emptied(lasting_host)


@pytest.fixture
def guest(room, lasting_guest):
    """Another person's page in the same room."""
    if lasting_guest.url == "about:blank":
        lasting_guest.enter(room.url)
    for page in (room, lasting_guest):
        expect(page.button("people")).not_to_have_accessible_name("People: 1 here", timeout=20_000)
    return as_new(lasting_guest)


@pytest.fixture
def plane(room):
    """That room, made infinite."""
    room.command("configure", topology="infinite")
    room.look_at(0, 0)
    return room


@pytest.fixture
def phone(lasting_phone):
    lasting_phone.page.set_viewport_size(PHONE["viewport"])
    yield from emptied(lasting_phone)


@pytest.fixture
def wired(lasting_wired):
    """A room's page, and the wire between it and the server."""
    room, wire = lasting_wired
    for _ in emptied(room):
        wire.sent.clear()
        yield room, wire
        wire.mend()
