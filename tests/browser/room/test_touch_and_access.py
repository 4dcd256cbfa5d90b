import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.room_page import RoomPage, cells_of
from tests.support.samples import GLIDER


def test_one_finger_draws_and_a_tap_hits_its_cell_also_after_rotating(phone):
    phone.touch([phone.point((26, 30))], [phone.point((30, 30))], [phone.point((36, 30))])
    expected = cells_of("11o!", 26, 30)
    for (width, height), cell in (((360, 740), (24, 26)), ((740, 360), (47, 31))):
        phone.page.set_viewport_size({"width": width, "height": height})
        phone.until("view.camera.value.width === argument", width)
        # Worked out here, and near the cell's corner, so that a slip of a few pixels would show.
        phone.page.touchscreen.tap(width / 2 + (cell[0] - 32) * 18 + 2, height / 2 + (cell[1] - 32) * 18 + 16)
        expected.add(cell)
        phone.shows(expected)
        assert phone.colour_at(cell) == phone.theme_colour("--cell")
        assert phone.evaluate("view.canvas.width") == 3 * width


def test_a_pinch_whose_second_finger_lands_late_zooms_and_draws_nothing(phone):
    before = phone.camera
    dawdling = [[(150 - step, 370)] for step in range(0, 50, 4)]
    phone.touch(*dawdling, [(100, 370), (200, 370)], [(80, 390), (240, 390)], [(70, 410), (270, 410)])
    after = phone.camera
    assert after["scale"] == pytest.approx(2 * before["scale"], rel=0.05)
    assert after["y"] < before["y"]
    phone.command("pause")
    assert phone.server_cells() == set()


def test_a_stamp_is_brought_by_a_tap_nudged_and_placed_on_a_phone(phone):
    phone.button("patterns").tap()
    phone.dialog.get_by_role("button", name="Glider 3").tap()
    phone.until("editing.stamp.value")
    phone.page.touchscreen.tap(*phone.point((27, 27)))
    phone.page.get_by_label("Nudge right").tap()
    phone.button("place").tap()
    phone.shows(cells_of(GLIDER, 27, 26))

    phone.page.get_by_label("More").tap()
    phone.button("clear").tap()
    phone.shows(set())
    outside = """[...document.querySelectorAll(".chrome button")].map(button => button.getBoundingClientRect())
        .filter(box => box.left < 0 || box.right > innerWidth).length"""
    assert phone.page.evaluate(outside) == 0


def test_the_keyboard_alone_draws_selects_and_stamps(room):
    room.hover((32, 32))  # where the mouse then lies still
    room.press("ArrowLeft", "Enter", "ArrowDown", "Enter")
    room.shows({(31, 32), (31, 33)})
    expect(room.page.get_by_text("31, 33: Alive")).to_be_attached()
    room.press("l", "Shift+ArrowUp", "Enter", "ArrowRight", "ArrowRight", "Enter")
    room.shows({(31, 32), (31, 33)} | cells_of("3o!", 31, 23))
    room.press("b", "Enter", "ArrowLeft", "Enter", "Delete", "Escape")
    room.shows({(31, 32), (31, 33), (31, 23)})
    room.press("c", "p")
    room.page.keyboard.type("block\n")
    room.until("editing.stamp.value")
    room.press("ArrowRight", "Enter")
    room.shows(cells_of("2o$2o!", 32, 22))


def test_a_tap_that_wobbles_across_a_cells_edge_is_still_a_tap(phone):
    x, y = phone.point((30, 30))
    wobble = [(x + 8, y)], [(x + 10, y)], [(x + 11, y + 1)]
    phone.touch(*wobble)
    phone.command("pause")
    assert phone.cells() == {(30, 30)}

    phone.paste("3o$3o$3o!")
    phone.until("editing.stamp.value")
    phone.touch([(x, y)])
    phone.touch(*wobble)
    phone.shows(cells_of("3o$3o$3o!", 29, 29))


def test_place_puts_a_picked_pattern_down_and_brings_the_tools_back(phone):
    phone.button("patterns").tap()
    phone.dialog.get_by_role("button", name="Glider 3").tap()
    phone.button("place").tap()
    expect(phone.button("pencil")).to_be_visible()
    phone.page.touchscreen.tap(*phone.point((26, 26)))
    phone.shows(cells_of(GLIDER, 31, 31) | {(26, 26)})


def test_back_closes_a_dialog_or_a_panel_and_only_then_leaves_the_room(new_page):
    phone = RoomPage.create(new_page("/guide", phone=True))
    phone.press("t", "e")
    for closed in (phone.dialog, phone.page.locator(".side-panel")):
        expect(closed).to_be_visible()
        phone.page.evaluate("history.back()")
        expect(closed).to_have_count(0)
    phone.button("share").tap()
    phone.dialog.get_by_label("Close").tap()
    phone.page.evaluate("history.back()")
    phone.page.wait_for_url("**/guide")


@pytest.mark.parametrize("width", [640, 740])
def test_a_phone_on_its_side_shows_most_of_the_board_beside_a_selection(phone, width):
    phone.page.set_viewport_size({"width": width, "height": 360})
    phone.command("stamp", rle=GLIDER, x=30, y=30)
    for key, name in (("Control+a", "Selection"), (">", "Stamp")):
        phone.press(key)
        expect(phone.page.get_by_role("group", name=name)).to_be_visible()
        assert phone.page.locator(".dock").bounding_box()["height"] < 70


def test_the_button_that_applies_a_rule_is_in_sight_beside_it(phone):
    phone.press(",")
    phone.page.get_by_label("Rule", exact=True).evaluate("field => field.scrollIntoView({block: 'end'})")
    phone.page.get_by_label("Rule", exact=True).fill("Seeds")
    expect(phone.page.get_by_role("button", name="Apply to the board")).to_be_in_viewport(ratio=1)


def test_escape_closes_a_phones_menu(phone):
    phone.page.get_by_role("button", name="More").tap()
    expect(phone.page.locator(".more")).to_be_visible()
    phone.press("Escape")
    expect(phone.page.locator(".more")).to_be_hidden()


def test_huge_figures_fit_a_phone(phone):
    phone.command("configure", topology="infinite")
    phone.command("stamp", rle=GLIDER)
    phone.command("step", generations=10**12)
    phone.look_at(25 * 10**10, 25 * 10**10)
    expect(phone.page.locator("#generation")).to_have_text("1,000,000,000,000")
    phone.button("step").tap()
    expect(phone.page.locator("#generation")).to_have_text("1,000,000,000,001")
    figures = phone.page.locator(".figures").bounding_box()
    assert 0 <= figures["x"] < figures["x"] + figures["width"] <= 360


def test_a_dialog_holds_focus_and_gives_it_back(room):
    room.button("share").focus()
    room.press("Enter")
    for key in ["Tab"] * 15 + ["Shift+Tab"] * 15:
        room.press(key)
        assert room.page.evaluate("document.activeElement.closest('dialog') !== null")
    room.press("Escape")
    expect(room.button("share")).to_be_focused()


def serious_findings(page):
    found = Axe().run(page).response["violations"]
    serious = [finding for finding in found if finding["impact"] in ("serious", "critical")]
    return [(finding["id"], node["html"]) for finding in serious for node in finding["nodes"]]


@pytest.mark.parametrize(("screen", "theme"), [("desktop", "light"), ("phone", "dark"), ("desktop", "contrast")])
def test_axe_finds_nothing_serious(room, phone, screen, theme):
    room = phone if screen == "phone" else room
    room.evaluate("themes.setTheme(argument)", theme)
    room.command("stamp", rle=GLIDER, x=30, y=30)
    views = [
        (["v", ","], "text=Just for you"),
        (["Control+a", "t"], "[aria-label=Timeline]"),
        (["e"], "text=Self-contained link"),
        (["Escape", "i"], ".summary"),
        (["Escape", "p"], ".pick"),
        (["Escape", "h"], ".guide"),
        (["Tab", "ArrowRight"], ".key-list"),
        (["Escape", "Escape", "Escape", "Control+a", "u"], "[aria-label=Stamp]"),
    ]
    for keys, sign in views:
        room.press(*keys)
        expect(room.page.locator(sign).first).to_be_visible(timeout=20_000)
        assert serious_findings(room.page) == [], keys
