"""Undo and time travel."""

import pytest
from playwright.sync_api import expect

from tests.browser.room_page import cells_of
from tests.support.samples import GLIDER

BLOCK = "2o$2o!"


def test_a_draws_b_draws_a_undoes_and_bs_cells_stay(room, guest):
    room.drag((20, 30), (22, 30), (25, 30))
    guest.shows(cells_of("6o!", 20, 30))
    guest.drag((30, 35), (33, 35))
    room.shows(cells_of("6o!", 20, 30) | cells_of("4o!", 30, 35))
    room.button("undo").click()
    guest.shows(cells_of("4o!", 30, 35))
    room.button("redo").click()
    guest.shows(cells_of("6o!", 20, 30) | cells_of("4o!", 30, 35))


def test_undo_offers_to_go_back_once_generations_have_run_and_that_can_be_taken_back(room):
    room.command("stamp", rle="2o$2o!", x=5, y=5)
    room.command("stamp", rle=GLIDER, x=30, y=30)
    room.command("step", generations=8)
    later = room.cells()
    room.press("Control+z")
    room.dialog.get_by_role("button", name="Cancel").click()
    assert room.server_cells() == later
    room.press("Control+z")
    room.dialog.get_by_role("button", name="Go back").click()
    room.shows(cells_of("2o$2o!", 5, 5))
    room.press("Control+Shift+z")
    room.shows(later)


def test_step_back_go_to_a_generation_and_undo_a_rewind(room):
    room.command("stamp", rle=GLIDER, x=30, y=30)
    room.command("step", generations=5)
    room.press("Shift+S")
    room.shows(cells_of(GLIDER, 31, 31))
    room.press("t")
    for target, moved in (("2^6", 16), ("8", 2)):
        room.page.get_by_label("Go to generation").fill(target)
        room.press("Enter")
        room.shows(cells_of(GLIDER, 30 + moved, 30 + moved))
    room.press("Escape", "Control+z")
    room.shows(cells_of(GLIDER, 46, 46))


def test_the_timeline_scrubs_back_and_forward_again_across_an_edit(room):
    room.command("stamp", rle=GLIDER, x=30, y=30)
    room.command("step", generations=20)
    room.command("stamp", rle="2o$2o!", x=5, y=5)
    room.command("step", generations=4)
    end = room.cells()
    room.press("t")
    timeline = room.page.get_by_label("Timeline")
    start = int(timeline.get_attribute("max")) - 26  # the empty board, then 21 and 5 moments
    timeline.fill(str(start + 9))
    room.shows(cells_of(GLIDER, 32, 32))
    room.page.wait_for_timeout(900)  # longer than the timeline takes to refresh
    timeline.fill(str(start))
    room.shows(set())
    timeline.press("End")
    room.shows(end)
    assert room.generation == 24


def test_the_timeline_keeps_the_future_when_history_is_closed_and_opened(room):
    room.command("stamp", rle=GLIDER, x=30, y=30)
    room.command("step", generations=20)
    room.command("stamp", rle=BLOCK, x=5, y=5)
    end = room.cells()
    room.press("t")
    timeline = room.page.get_by_label("Timeline")
    last = int(timeline.get_attribute("max"))
    timeline.fill(str(last - 13))
    room.shows(cells_of(GLIDER, 32, 32))
    room.press("Escape", "t")
    expect(timeline).to_have_value(str(last - 13))
    expect(timeline).to_have_attribute("max", str(last))
    timeline.fill(str(last - 9))
    room.shows(cells_of(GLIDER, 33, 33))
    timeline.press("End")
    room.shows(end)


def test_dragging_the_timeline_past_anothers_work_asks_once_when_it_ends(room, guest):
    guest.command("stamp", rle=BLOCK, x=5, y=5)
    room.command("step", generations=10_000)  # so that the slider is mostly this
    guest.command("stamp", rle=BLOCK, x=15, y=15)
    room.command("step", generations=10)
    before = room.cells()
    room.press("t")
    timeline = room.page.get_by_label("Timeline")
    box, end = timeline.bounding_box(), timeline.get_attribute("max")
    for choice, cells in (("Cancel", before), ("Go back", cells_of(BLOCK, 5, 5))):
        expect(timeline).to_have_value(end)
        room.page.mouse.move(box["x"] + box["width"] - 8, box["y"] + box["height"] / 2)
        room.page.mouse.down()
        room.page.mouse.move(box["x"] + 0.8 * box["width"], box["y"] + box["height"] / 2, steps=5)
        assert room.server_cells() == before
        expect(room.dialog).to_be_hidden()
        room.page.mouse.up()
        expect(room.dialog).to_contain_text("would discard 1 placed pattern by")
        room.confirm(choice)
        room.shows(cells)


@pytest.mark.parametrize("change", [{"type": "randomize"}, {"type": "configure", "width": 80}], ids=["soup", "size"])
def test_undoing_a_change_of_the_whole_board_asks_once_generations_have_run(room, change):
    room.command("stamp", rle=BLOCK, x=5, y=5)
    room.command(**change)
    room.command("step", generations=8)
    room.press("Control+z")
    expect(room.dialog).to_contain_text("8 generations")
    room.confirm("Go back")
    room.until("state.board.value.width === 64")
    room.shows(cells_of(BLOCK, 5, 5))


def test_deleting_a_snapshot_asks(room):
    room.press("t")
    room.page.get_by_label("Snapshot name").fill("Brief")
    room.press("Enter")
    delete = room.page.get_by_role("button", name="Delete Brief")
    for choice, left in (("Cancel", 1), ("Delete", 0)):
        delete.click()
        room.confirm(choice)
        expect(delete).to_have_count(left)


def test_a_named_snapshot_is_restored_and_a_fork_is_a_room_apart(room):
    room.command("stamp", rle=GLIDER, x=30, y=30)
    room.press("t")
    room.page.get_by_label("Snapshot name").fill("<b>Launch</b>")
    room.press("Enter")
    restore = room.page.get_by_role("button", name="Restore <b>Launch</b>")
    expect(restore).to_contain_text("<b>Launch</b>")
    room.command("clear")
    restore.click()
    room.shows(cells_of(GLIDER, 30, 30))

    original = room.url
    room.page.get_by_role("button", name="Take a copy").click()
    room.page.wait_for_url(lambda url: url != original)
    room.ready().shows(cells_of(GLIDER, 30, 30))
    room.command("clear")
    assert room.server_cells() == set()
    room.enter(original).shows(cells_of(GLIDER, 30, 30))
