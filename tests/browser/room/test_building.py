"""Tools, selections, stamps and drafts, on a torus and on the plane."""

import pytest
from playwright.sync_api import expect

from engine import read_pattern
from tests.browser.room_page import RoomPage, cells_of
from tests.support.naive import live_cells
from tests.support.samples import GLIDER

ELL = "4o$o!"


@pytest.fixture(params=["torus", "infinite"])
def board(request, room):
    room.command("configure", topology=request.param)
    room.look_at(32, 32)
    return room


def pick(room, name):
    room.press("p")
    room.dialog.get_by_label("Search patterns").fill(name)
    room.press("Enter")
    expect(room.page.get_by_role("group", name="Stamp")).to_contain_text(name)


def held_cells(room):
    stamp = room.evaluate("editing.stamp.value")
    return {(stamp["x"] + x, stamp["y"] + y) for x, y in stamp["cells"]}


def test_two_gliders_make_a_block_then_nudged_a_beehive_which_is_identified_saved_and_shared(room, guest, new_page):
    pick(room, "Glider")
    room.click((21, 26))
    room.press("Escape")
    pick(guest, "Glider")
    guest.press("x")
    guest.click((30, 29))
    guest.press("Escape")
    room.shows(cells_of("bo$2bo$3o$10bo$9bo$9b3o!", 20, 25))

    def run_until_settled():
        room.press("Space")
        room.until("replica.generation.value > 45")
        room.press("Space")
        room.until("!state.isRunning.value")

    room.press("]", "]")
    run_until_settled()
    guest.press("i")
    expect(guest.dialog.locator(".summary")).to_contain_text("block", timeout=20_000)
    guest.press("Escape")
    guest.button("last-edit").click()
    guest.shows(cells_of("bo$2bo$3o$10bo$9bo$9b3o!", 20, 25))
    guest.select((28, 27), (33, 32))
    guest.press("ArrowLeft", "Enter", "Escape")
    room.shows(cells_of("bo$2bo$3o$9bo$8bo$8b3o!", 20, 25))

    run_until_settled()
    room.select((15, 20), (45, 42))
    room.button("identify").click()
    expect(room.dialog.locator(".summary")).to_contain_text("beehive", timeout=20_000)
    room.dialog.get_by_placeholder("Name").fill("Our beehive")
    room.dialog.get_by_role("button", name="Save").click()
    shared = new_page(room.dialog.get_by_label("Short link", exact=True).input_value())
    expect(shared.get_by_role("heading", level=1)).to_have_text("Our beehive")
    assert read_pattern(shared.request.get(f"{shared.url}.rle").text()).population == 6


def test_line_rectangle_and_eraser_each_undone_as_one_gesture(board):
    board.press("l")
    board.drag((20, 20), (40, 25), (23, 23))
    line = cells_of("o$bo$2bo$3bo!", 20, 20)
    board.press("o")
    board.drag((33, 32), (30, 30))
    rectangle = cells_of("4o$o2bo$4o!", 30, 30)
    board.press("x")
    board.drag((28, 30), (31, 30), (36, 30))
    board.shows(line | cells_of("o2bo$4o!", 30, 31))
    board.press("Control+z")
    board.shows(line | rectangle)
    board.press("Control+z")
    board.shows(line)
    board.press("Control+Shift+z")
    board.shows(line | rectangle)


def test_a_selection_is_moved_copied_cut_filled_deleted_and_isolated(board):
    board.command("stamp", rle=GLIDER, x=20, y=20)
    board.command("paint", cells=[[45, 22]])
    board.select((19, 19), (23, 23))
    expect(board.page.get_by_role("group", name="Selection")).to_contain_text("5 alive")
    board.drag((21, 21), (31, 26))
    board.press("Enter")
    glider = cells_of(GLIDER, 30, 25)
    board.shows(glider | {(45, 22)})

    board.press("Control+c", "Control+v")
    board.click((21, 36))
    copy = cells_of(GLIDER, 20, 35)
    board.shows(glider | copy | {(45, 22)})

    board.select((29, 24), (33, 28))
    board.press("Control+x")
    board.shows(copy | {(45, 22)})
    board.press("Shift+R")
    board.until("replica.population.value > 6")
    board.press("Delete")
    board.shows(copy | {(45, 22)})

    board.select((18, 33), (25, 39))
    board.button("isolate").click()
    board.shows(copy)


def test_a_stamp_lands_as_it_is_shown_in_all_eight_orientations(room):
    room.api("POST", "patterns/", {"source": ELL, "name": "Ell"})
    pick(room, "Ell")
    expected = set()
    shapes = set()
    for place, key in enumerate(">>>>x<<<y"):
        room.press(key)
        cell = (10 + place % 6 * 8, 22 + place // 6 * 8)
        room.hover(cell)
        expected |= held_cells(room)
        shapes.add(frozenset(map(tuple, room.evaluate("editing.stamp.value.cells"))))
        room.click(cell)
    room.shows(expected)
    assert shapes == {frozenset(live_cells(read_pattern(ELL).oriented(way))) for way in range(8)}


def test_a_stamp_is_nudged_advanced_and_placed_in_each_mode(board):
    board.command("paint", cells=[[30, 30], [31, 30]])
    for presses, expected in (("", "2o$o$o!"), ("mm", "bo!"), ("m", "o$o$o!")):
        board.paste("3o!")
        expect(board.page.get_by_role("group", name="Stamp")).to_be_visible()
        board.hover((31, 31))
        board.press(".", "ArrowLeft", *presses)
        assert held_cells(board) == cells_of("o$o$o!", 30, 30)
        board.press("Enter")
        board.shows(cells_of(expected, 30, 30) | ({(31, 30)} if presses == "m" else set()))

    board.paste(GLIDER)
    expect(board.page.get_by_role("group", name="Stamp")).to_be_visible()
    board.hover((31, 31))
    board.press("m", "Enter")
    board.shows(cells_of(GLIDER, 30, 30))


def test_escape_drops_a_stamp_and_a_turned_selection_is_untouched_until_placed(room):
    room.command("stamp", rle=ELL, x=30, y=30)
    for last_key, expected in (("Escape", cells_of(ELL, 30, 30)), ("Enter", cells_of("2o$bo$bo$bo!", 32, 29))):
        room.select((28, 28), (36, 34))
        room.press(">")
        room.until("editing.stamp.value?.width === 7")
        room.press(last_key)
        expect(room.page.get_by_role("group", name="Stamp")).to_have_count(0)
        room.command("pause")
        assert room.cells() == expected


def test_a_stamp_wraps_on_a_torus_and_is_kept_in_hand_at_a_dead_edge(room):
    room.command("paint", cells=[[9, 9]])
    room.look_at(60, 32)
    room.paste("3o!")
    room.until("editing.stamp.value")
    room.command("configure", topology="bounded")
    room.click((63, 30))
    expect(room.toasts).to_contain_text("hangs over the edge")
    room.command("configure", topology="torus")
    room.click((63, 30))
    room.shows({(9, 9), (62, 30), (63, 30), (0, 30)})


def test_a_draft_survives_on_a_running_board_and_lands_as_one_edit(board):
    board.command("play")
    board.press("a")
    board.click((30, 30), (31, 30), (35, 35), (30, 31), (35, 35), (31, 31))
    board.drag((20, 20), (25, 20))
    board.press("Control+z")
    assert board.server_cells() == set()
    board.button("place-draft").click()
    board.shows(cells_of("2o$2o!", 30, 30))


def test_fit_coordinates_and_a_link_to_a_position(room, new_page):
    room.command("configure", width=1024, height=1024)
    room.command("stamp", rle=GLIDER, x=900, y=100)
    room.press("f")
    room.hover((902, 101))
    expect(room.page.locator("#place")).to_have_text("902, 101")
    room.look_at(700, 300, scale=5)
    room.press("e")
    visitor = RoomPage(new_page()).enter(room.dialog.get_by_label("Link to this position").input_value())
    assert [visitor.camera[field] for field in ("x", "y", "scale")] == [700, 300, 5]
