"""Rules of more than two states."""

from playwright.sync_api import expect

from engine import read_pattern
from tests.browser.room_page import RoomPage
from tests.support.deployment import Deployment
from tests.support.services import eventually

SHIP = "x = 2, y = 2, rule = /2/3\n2B$2A!"
PLAYERS_PIXELS = """() => {
    const canvas = document.querySelector(".player canvas");
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return [...new Set(new Uint32Array(data.buffer))];
}"""


def ship_at(x, y):
    """The smallest ship of Brian's Brain, which flies down at a cell a generation."""
    return {(x, y): 2, (x + 1, y): 2, (x, y + 1): 1, (x + 1, y + 1): 1}


def shows(room, states):
    eventually(lambda: room.states() == states, interval=0.02)


def picker(room):
    return room.page.get_by_role("group", name="State to draw in")


def test_brians_brain_is_drawn_by_two_replayed_undone_rewound_saved_exported_and_outlasts_a_restart(new_page, tmp_path):
    with Deployment(tmp_path) as server:
        ada = RoomPage.create(new_page(base_url=server.url), width=64, height=64)
        ben = RoomPage(new_page(base_url=server.url, phone=True)).enter(ada.url)
        ben.evaluate("window.keys = 0, connection.on('binary', () => keys++), 0")
        expect(picker(ada)).to_have_count(0)
        ada.press(",")
        ada.page.get_by_label("Rule", exact=True).fill("Brian's Brain")
        ada.page.get_by_role("button", name="Apply to the board").click()
        expect(picker(ada)).to_be_visible()
        ada.press("Escape")

        ada.drag((30, 31), (31, 31))
        picker(ben).get_by_role("button", name="Dying").tap()
        ben.touch([ben.point((30, 30))], [ben.point((31, 30))])
        ada.press("2")
        ada.click((30, 31))
        shows(ben, ship_at(30, 30) | {(30, 31): 2})
        ada.press("Control+z")
        shows(ben, ship_at(30, 30))
        dying = ada.evaluate("replica.rule.value.colours[2]")
        colours = [dying, ben.theme_colour("--cell")]
        eventually(lambda: [ben.colour_at((30, 30)), ben.colour_at((30, 31))] == colours)

        key_frames = ben.evaluate("keys")
        ada.press("Space")
        ben.until("replica.generation.value > 70")
        flown = ada.command("pause")["generation"]
        shows(ben, {(x, y % 64): state for (x, y), state in ship_at(30, 30 + flown).items()})
        assert ben.evaluate("keys") == key_frames  # so it was replayed, and every checksum agreed
        ada.button("last-edit").click()
        shows(ben, ship_at(30, 30))

        ada.press("e")
        ada.dialog.get_by_role("tab", name="Export").click()
        with ada.page.expect_download() as download:
            ada.dialog.get_by_role("button", name="RLE").click()
        exported = read_pattern(download.value.path().read_bytes())
        assert (str(exported.rule), exported.states().tolist()) == ("/2/3", [2, 2, 1, 1])
        ada.dialog.get_by_role("button", name="Save").click()
        saved = ada.dialog.get_by_label("Short link", exact=True).input_value()

        server.webs[0].stop()
        server.webs[0].start()
        ben.page.reload()
        shows(ben.ready(), ship_at(30, 30))

        ada.page.goto(saved)
        expect(ada.page.locator(".counters .generation")).not_to_have_text("0")
        pixel = int.from_bytes(bytes.fromhex(f"{dying[1:]}ff"), "little")
        eventually(lambda: pixel in ada.page.evaluate(PLAYERS_PIXELS))


def test_copies_stamps_and_drafts_keep_their_states(room):
    room.paste(SHIP)
    expect(room.dialog.get_by_role("button", name="Keep")).to_have_count(0)
    room.confirm("Switch to /2/3")
    shows(room, ship_at(31, 31))

    room.press("Control+a", "Control+c", "Control+v")
    room.hover((21, 21))
    room.press(".", "y", "Enter")
    mirrored = {cell: 3 - state for cell, state in ship_at(20, 21).items()}
    shows(room, ship_at(31, 31) | mirrored)

    room.press("a", "2")
    room.drag((40, 40), (41, 40))
    picker(room).get_by_role("button", name="Alive").click()
    room.drag((40, 41), (41, 41))
    room.button("place-draft").click()
    shows(room, ship_at(31, 31) | mirrored | ship_at(40, 40))


def test_the_overlay_counts_only_living_neighbours(room):
    room.command("configure", rule="/2/3")
    room.command("stamp", rle=SHIP, x=30, y=30)
    forecast = room.evaluate("(await import('/static/room/board/neighbours.js')).forecast(view.camera.value)")
    column = [(found["count"], found["state"], found["next"]) for found in forecast if found["cell"][0] == 30]
    assert column == [(2, 2, 0), (1, 1, 2), (2, 0, 1)]


def test_any_of_256_states_is_chosen_on_a_phone_or_by_its_number(phone):
    phone.command("configure", rule="/2/256")
    phone.page.get_by_label("All 255 states").tap()
    phone.dialog.get_by_role("button", name="255:").tap()
    expect(picker(phone).get_by_role("button", name="255:")).to_be_in_viewport(ratio=1)
    phone.page.touchscreen.tap(*phone.point((30, 30)))
    phone.page.keyboard.type("137")
    phone.page.touchscreen.tap(*phone.point((31, 30)))
    shows(phone, {(30, 30): 255, (31, 30): 137})
    phone.command("configure", rule="B3/S23")
    phone.page.touchscreen.tap(*phone.point((32, 30)))
    shows(phone, {(32, 30): 1})


def test_a_ship_of_three_states_flies_on_the_infinite_plane(plane):
    plane.command("configure", rule="/2/3")
    plane.command("stamp", rle=SHIP, x=0, y=-10)
    plane.command("step", generations=12)
    shows(plane, ship_at(0, 2))
