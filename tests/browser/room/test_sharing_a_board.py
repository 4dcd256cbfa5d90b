"""Two browsers on one board, and what happens when the connection fails."""

import random

from playwright.sync_api import expect

from tests.browser.room_page import RoomPage, cells_of
from tests.browser.wire import Wire
from tests.support.samples import GLIDER, GOSPER_GUN
from tests.support.services import eventually

BLOCK = "2o$2o!"


def test_paste_a_gun_press_space_and_a_second_browser_sees_it_and_draws(new_page):
    page = new_page("/")
    page.get_by_role("button", name="New room").first.click()
    host = RoomPage(page).ready()
    host.paste(f"#N Gosper glider gun\nx = 36, y = 9, rule = B3/S23\n{GOSPER_GUN}")
    host.until("replica.population.value === 36")
    host.press("Space")
    guest = RoomPage(new_page()).enter(host.url)
    guest.until("replica.generation.value >= 60")
    guest.press("Space")
    host.until("!state.isRunning.value")
    gliders = host.server_cells()
    host.shows(gliders)
    guest.shows(gliders)
    assert len(gliders) > 36
    assert host.generation == guest.generation

    guest.look_at(20, 20)
    guest.click((20, 20))
    host.shows(gliders | {(20, 20)})


def test_two_pages_converge_while_both_draw_on_a_running_board(wired, new_page):
    first, wire = wired
    second = RoomPage(new_page()).enter(first.url)
    first.command("randomize", density=0.3)
    first.command("speed", generations_per_second=60)
    first.command("play")
    rng = random.Random(5)
    for _ in range(4):
        for room in (first, second):
            room.drag(*[(rng.randrange(12, 52), rng.randrange(18, 44)) for _ in range(4)])
    second.until("connection.outbox.isEmpty && replica.generation.value > 130")
    first.command("pause")

    cells = first.server_cells()
    first.shows(cells)
    second.shows(cells)
    assert cells
    assert {"type": "resync"} not in wire.sent  # so they agree by replaying, and not by being corrected


def test_someone_elses_edit_does_not_break_my_gesture(room, guest):
    room.press("l")
    room.hover((20, 30))
    room.page.mouse.down()
    room.hover((22, 30))
    guest.command("configure", width=80, height=64)
    guest.command("paint", cells=[[20, 30]])
    room.shows({(20, 30)})
    room.hover((25, 30))
    room.page.mouse.up()
    guest.shows(cells_of("6o!", 20, 30))


def test_a_4096_soup_can_be_joined(room, guest):
    room.command("configure", width=4096, height=4096)
    room.command("randomize")
    guest.page.reload()
    guest.ready()
    ack = room.command("step", generations=2)
    guest.until("replica.generation.value === 2")
    assert guest.population == ack["population"] > 4_000_000


def test_a_stroke_shows_before_its_answer_and_is_sent_again_after_a_cut(wired):
    room, wire = wired
    wire.loses_sent = lambda message: True
    room.drag((30, 30), (34, 30))
    assert room.colour_at((34, 30)) == room.theme_colour("--cell")
    assert room.server_cells() == set()

    wire.cut()
    room.shows(cells_of("5o!", 30, 30))
    room.until("echo.echoes.value.length === 0")


def test_a_command_whose_answer_was_lost_applies_once(wired):
    room, wire = wired
    wire.loses_received = lambda message: True
    room.press("s")
    eventually(lambda: room.api("GET", f"rooms/{room.slug}/board/")["generation"] == 1)
    wire.cut()
    room.until("connection.outbox.isEmpty")
    assert room.command("pause")["generation"] == 1


def test_a_replica_that_went_wrong_is_put_right(wired):
    room, wire = wired
    wire.loses_received = lambda message: "patches" in str(message)
    room.command("play")
    room.api("POST", f"rooms/{room.slug}/commands/", {"type": "stamp", "rle": BLOCK, "x": 5, "y": 5})
    room.shows(cells_of(BLOCK, 5, 5))
    assert {"type": "resync"} in wire.sent


def test_a_tab_that_drew_nothing_for_a_while_catches_up_without_a_key_frame(wired):
    room, wire = wired
    room.command("stamp", rle=GLIDER, x=30, y=30)
    room.command("play")
    room.page.evaluate("window.real = requestAnimationFrame, held = [], requestAnimationFrame = f => held.push(f), 0")
    behind = room.generation
    eventually(lambda: room.api("GET", f"rooms/{room.slug}/board/")["generation"] > behind + 70)
    assert room.generation < behind + 30
    room.page.evaluate("requestAnimationFrame = real, held.forEach(f => requestAnimationFrame(f))")
    room.command("pause")
    room.shows(room.server_cells())
    assert {"type": "resync"} not in wire.sent


def test_a_phone_that_slept_comes_back_to_the_right_board(new_page):
    page = new_page(phone=True)
    wire = Wire(page)
    room = RoomPage.create(page)
    person = room.evaluate("state.you.value.id")
    wire.loses_received = lambda message: len(wire.sockets) == 1  # the socket is dead, and nobody has said so
    room.api("POST", f"rooms/{room.slug}/commands/", {"type": "stamp", "rle": GLIDER, "x": 9, "y": 9})
    page.evaluate("""() => {
        const now = Date.now;
        Date.now = () => now() + 600_000;
        document.dispatchEvent(new Event("visibilitychange"));
    }""")
    room.shows(cells_of(GLIDER, 9, 9))
    assert room.evaluate("state.you.value.id") == person


def test_a_lost_connection_is_shown(wired):
    room, wire = wired
    wire.cut()
    wire.loses_received = lambda message: True
    expect(room.page.locator(".banners")).to_contain_text("Reconnecting")
    wire.cut()
    expect(room.page.locator(".connection")).to_have_text("Live", timeout=20_000)


def test_a_viewer_gets_a_read_only_page_that_pans_and_once_removed_is_told_why_and_stays_away(room, new_page):
    slug = room.api("POST", "rooms/", {"default_role": "viewer"})["slug"]
    viewer = RoomPage(new_page()).enter(f"/r/{slug}")
    member = f"rooms/{slug}/members/{viewer.evaluate('state.you.value.id')}/"
    expect(viewer.page.get_by_text("View only")).to_be_visible()
    for action in ("pencil", "play", "clear", "randomize", "undo", "patterns"):
        expect(viewer.button(action)).to_have_count(0)
    before = viewer.camera
    viewer.page.mouse.move(600, 300)
    viewer.page.mouse.down()
    viewer.page.mouse.move(670, 300)
    viewer.page.mouse.up()
    viewer.press("r")
    expect(viewer.toasts).to_contain_text("not open to you")
    assert viewer.camera["x"] == before["x"] - 70 / before["scale"]
    assert viewer.server_cells() == set()

    room.api("PATCH", member, {"role": "editor"})
    expect(viewer.button("pencil")).to_have_attribute("aria-pressed", "true")

    sockets = []
    viewer.page.on("websocket", lambda socket: sockets.append(socket))
    room.api("PATCH", member, {"removed": True})
    expect(viewer.dialog).to_contain_text("removed")
    viewer.page.evaluate("Date.now = (now => () => now() + 600_000)(Date.now), dispatchEvent(new Event('online'))")
    viewer.page.wait_for_timeout(1500)
    assert sockets == []
