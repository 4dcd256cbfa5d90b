"""An edit touches only what the person is holding."""

import pytest
from playwright.sync_api import expect

from tests.browser.room_page import cells_of
from tests.support.samples import GLIDER, GOSPER_GUN

BLOCK = cells_of("2o$2o!", 26, 30)
REPLICATOR = "x = 5, y = 5, rule = B36/S23\n2b3o$bo2bo$o3bo$o2bo$3o!"


@pytest.fixture
def selected(room):
    """A selected glider, with a block to its right."""
    room.command("stamp", rle=GLIDER, x=20, y=30)
    room.command("paint", cells=list(BLOCK))
    room.select((20, 30), (22, 32))
    return room


@pytest.mark.parametrize("putting_down", ["Enter", "another tool", "a click outside"])
def test_a_selection_passes_over_a_block_by_nudges_and_drags(selected, putting_down):
    selected.press(*["ArrowRight"] * 6)
    selected.drag((27, 31), (26, 31))
    selected.drag((26, 31), (33, 31))
    assert selected.server_cells() == BLOCK | cells_of(GLIDER, 20, 30)
    if putting_down == "a click outside":
        selected.click((40, 20))
    else:
        selected.press("d" if putting_down == "another tool" else "Enter")
    selected.shows(BLOCK | cells_of(GLIDER, 32, 30))
    selected.press("Control+z")
    selected.shows(BLOCK | cells_of(GLIDER, 20, 30))


def test_delete_takes_the_floating_cells_and_not_those_under_them(selected):
    selected.press(*["ArrowRight"] * 6, "Delete")
    selected.shows(BLOCK)


def test_undo_takes_back_the_turn_and_no_earlier_edit(selected):
    selected.press(">", "Control+z")
    expect(selected.page.get_by_role("group", name="Selection")).to_be_visible()
    selected.command("pause")
    assert selected.cells() == BLOCK | cells_of(GLIDER, 20, 30)


def test_every_quick_turn_counts_and_the_bar_turns_and_mirrors(selected):
    selected.press(*">>>>>>", "Enter")
    selected.shows(BLOCK | cells_of("3o$o$bo!", 20, 30))
    selected.button("mirror-across").click()
    selected.button("place").click()
    selected.shows(BLOCK | cells_of("3o$2bo$bo!", 20, 30))
    selected.button("turn-right").click()
    selected.button("place").click()
    selected.shows(BLOCK | cells_of("2bo$obo$b2o!", 20, 30))


def test_a_turned_glider_that_is_run_and_placed_is_still_one(selected):
    selected.press(">", *"ssssssss", "Enter")
    selected.until("replica.generation.value === 8")
    selected.shows(BLOCK | cells_of("o$obo$2o!", 18, 32))


def test_a_floating_selection_shows_what_someone_elses_step_has_left_in_it(guest, selected):
    selected.press(">")
    guest.command("step", generations=100)
    selected.until("editing.stamp.value.cells.length === 0")
    population = len(selected.server_cells())
    selected.press("Enter")
    assert selected.command("pause")["population"] == population


def test_a_selection_goes_on_over_the_edge_of_a_torus(room):
    room.command("stamp", rle=GLIDER, x=61, y=30)
    room.press("Control+a", "ArrowRight", "Enter")
    straddling = {(x % 64, y) for x, y in cells_of(GLIDER, 62, 30)}
    room.shows(straddling)
    room.press("Escape", "Control+a")
    expect(room.page.get_by_role("group", name="Selection")).to_contain_text("3 \u00d7 3, 5 alive")
    room.press("i")
    expect(room.dialog.locator(".summary")).to_contain_text("glider", timeout=20_000)
    room.press("Escape", *["ArrowRight"] * 3, "Enter")
    room.shows(cells_of(GLIDER, 1, 30))
    room.press("ArrowLeft", "ArrowLeft", "Enter", "Delete")
    room.shows(set())


@pytest.mark.parametrize(
    ("pattern", "choice", "changed"),
    [(REPLICATOR, "Switch to B36/S23", {"rule": "B36/S23"}), (GOSPER_GUN, "Grow to 164 \u00d7 137", {"width": 164})],
    ids=["rule", "size"],
)
def test_switching_or_growing_for_a_stamp_is_one_gesture_with_it(room, pattern, choice, changed):
    room.command("configure", width=20, height=20)
    room.command("paint", cells=[[1, 1]])
    before = room.state
    for key in ("Escape", "Enter"):
        room.paste(pattern)
        room.confirm(choice)
        room.until("editing.stamp.value")
        room.command("pause")
        assert room.state == before
        room.press(key)
    room.until("replica.population.value > 1")
    assert room.state | changed == room.state
    room.press("Control+z")
    room.shows({(1, 1)})
    assert room.state == before
