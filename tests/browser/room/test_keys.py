"""Each key of the board, and its button."""

import pytest
from playwright.sync_api import expect

from tests.browser.room_page import cells_of
from tests.support.samples import GLIDER

DIALOGS = [("p", "patterns", "Patterns"), ("e", "share", "Import, export and share"), ("h", "help", "Guide")]


@pytest.fixture(params=["key", "button"])
def use(request, room):
    return lambda key, action: room.press(key) if request.param == "key" else room.button(action).click()


def test_play_step_randomize_clear_select_and_glow(room, use):
    room.command("stamp", rle="3o!", x=30, y=30)
    use("s", "step")
    room.shows(cells_of("o$o$o!", 31, 29))
    expect(room.page.locator("#generation")).to_have_text("1")
    expect(room.page.locator("#population")).to_have_text("3")

    use("Space", "play")
    room.until("replica.generation.value > 3")
    use("Space", "play")
    room.until("!state.isRunning.value")

    use("r", "randomize")
    room.until("replica.population.value > 1000")
    use("c", "clear")
    room.until("replica.population.value === 0 && replica.generation.value === 0")

    use("b", "select")
    room.drag((30, 30), (34, 32))
    expect(room.page.get_by_role("group", name="Selection")).to_contain_text("5 \u00d7 3")
    use("Escape", "cancel")
    expect(room.page.get_by_role("group", name="Selection")).to_have_count(0)

    use("g", "glow")
    expect(room.button("glow")).to_have_attribute("aria-pressed", "true")
    assert room.evaluate("view.stage.look.glow")


def test_dialogs_open_and_escape_closes_them(room, use):
    for key, action, title in [*DIALOGS, ("?", "help", "Guide")]:
        use(key, action)
        expect(room.dialog.get_by_role("heading", level=2)).to_have_text(title)
        if title == "Guide":
            expect(room.dialog).to_contain_text("Conway")
        room.press("Escape")
        expect(room.dialog).to_have_count(0)


def test_a_click_draws_a_drag_leaves_no_gap_and_a_stroke_from_a_live_cell_erases(room):
    room.click((20, 20))
    room.drag((10, 30), (50, 30))
    room.shows({(20, 20)} | cells_of("41o!", 10, 30))
    room.drag((20, 30), (55, 30))
    room.shows({(20, 20)} | cells_of("10o!", 10, 30))


def test_space_plays_rather_than_pressing_the_last_button_again(room):
    room.button("step").click()
    room.button("step").focus()
    room.press("Space")
    room.until("state.isRunning.value")
    room.press("Space", "Space", "Space")
    room.until("connection.outbox.isEmpty && !state.isRunning.value")


def test_keys_do_nothing_while_someone_types_and_leave_the_browsers_own_alone(room):
    room.command("stamp", rle=GLIDER, x=30, y=30)
    room.press("t")
    room.page.get_by_label("Snapshot name").press_sequentially("scrap b e g h?")
    expect(room.page.get_by_label("Snapshot name")).to_have_value("scrap b e g h?")
    room.press("Escape")

    room.page.evaluate("window.taken = [], addEventListener('keydown', event => taken.push(event.defaultPrevented))")
    room.press("Control+c", "Control+r", "Meta+c", "Alt+c")
    assert not any(room.page.evaluate("taken"))
    assert room.command("pause")["generation"] == 0
    assert room.cells() == cells_of(GLIDER, 30, 30)
    expect(room.dialog).to_have_count(0)


def test_clear_and_randomize_show_who_did_it_and_can_be_undone(room, guest):
    room.command("stamp", rle=GLIDER, x=30, y=30)
    for button, action, undoer in (("clear", "cleared", room), ("randomize", "randomized", guest)):
        guest.button(button).click()
        guest.confirm(button.title())
        expect(room.toasts).to_contain_text(f"{guest.evaluate('state.you.value.name')} {action} the board")
        expect(guest.toasts).to_contain_text(f"You {action} the board")
        undoer.until("replica.population.value !== 5")
        undoer.toasts.get_by_role("button", name="Undo").click()
        room.shows(cells_of(GLIDER, 30, 30))
        guest.shows(cells_of(GLIDER, 30, 30))


def test_undoing_a_clear_from_its_toast_keeps_what_was_drawn_since(room, guest):
    room.command("paint", cells=[[1, 1]])
    room.button("clear").click()
    expect(room.toasts.get_by_role("button", name="Undo")).to_be_visible()
    room.command("stamp", rle=GLIDER, x=30, y=30)
    guest.toasts.get_by_role("button", name="Undo").click()
    room.shows({(1, 1)} | cells_of(GLIDER, 30, 30))


def test_the_offer_to_undo_a_clear_goes_for_all_once_it_is_undone(room, guest):
    room.button("clear").click()
    expect(guest.toasts.get_by_role("button", name="Undo")).to_be_visible()
    room.press("Control+z")
    expect(guest.toasts).to_be_empty(timeout=3000)


def test_speed_and_zoom_keys(room):
    room.press("]", "]")
    room.until("state.board.value.speed === 60")
    room.page.get_by_label("Speed").fill("0")
    room.until("state.board.value.speed === 1")
    scale = room.camera["scale"]
    room.press("+", "+", "-")
    assert room.camera["scale"] == 2 * scale
