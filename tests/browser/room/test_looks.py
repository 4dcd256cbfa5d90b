"""Settings, and what the canvas really shows."""

from playwright.sync_api import expect

from tests.browser.room_page import cells_of
from tests.support.samples import GLIDER
from tests.support.services import eventually


def test_personal_settings_are_remembered_and_stay_personal(room, guest):
    room.command("stamp", rle="2o$2o!", x=30, y=30)
    room.press(",")
    room.page.get_by_label("Theme").select_option("High contrast")
    room.page.get_by_label("Grid lines").uncheck()
    room.page.get_by_label("Colour cells by age").check()
    room.page.get_by_role("checkbox", name="Population graph").check()
    room.page.reload()
    room.ready()
    assert room.evaluate("view.stage.look") == {"glow": False, "grid": False, "age": True}
    assert room.colour_at((20, 30)) == "#000000"
    expect(room.page.get_by_role("img", name="Population by generation").locator("canvas")).to_be_visible()
    assert guest.evaluate("view.stage.look") == {"glow": False, "grid": True, "age": False}
    assert guest.colour_at((20, 30)) != "#000000"

    room.command("stamp", rle="3o!", x=20, y=25)
    room.command("step", generations=16)
    assert room.colour_at((21, 25)) == room.theme_colour("--cell-old")
    assert room.colour_at((20, 25)) == room.theme_colour("--cell")


def test_rule_edges_and_size_change_for_everyone_and_keep_the_cells(room, guest):
    room.command("stamp", rle=GLIDER, x=30, y=30)
    room.press(",")
    rule, apply = room.page.get_by_label("Rule", exact=True), room.page.get_by_role("button", name="Apply")
    rule.fill("B9/S")
    apply.click()
    expect(room.page.get_by_role("alert")).to_contain_text("B9/S")
    rule.fill("HighLife")
    room.page.get_by_label("Edges").select_option("bounded")
    room.page.get_by_label("Width").fill("100")
    apply.click()
    guest.until("state.board.value.width === 100")
    assert (guest.state["rule"], guest.state["topology"]) == ("B36/S23", "bounded")
    guest.shows(cells_of(GLIDER, 30, 30))


def test_glow_leaves_a_trail_that_fades(room):
    room.press("g")
    room.command("paint", cells=[[30, 30]])
    # The trail is gone in about a second, so the page holds its clock while the test looks.
    room.evaluate("view.stage.draw = view.stage.draw.bind(view.stage, 0), 0")
    room.command("step")
    background, trail = room.theme_colour("--board-bg"), room.colour_at((30, 30))
    room.evaluate("delete view.stage.draw, view.stage.invalidate()")
    assert trail not in (background, room.theme_colour("--cell"))
    eventually(lambda: room.colour_at((30, 30)) == background)


def test_reduced_motion_turns_off_glow_and_shows_three_pictures_a_second(room, request):
    room.page.emulate_media(reduced_motion="reduce")
    request.addfinalizer(lambda: room.page.emulate_media(reduced_motion="no-preference"))
    room.press("g")
    room.command("paint", cells=[[30, 30]])
    room.command("step")
    assert room.colour_at((30, 30)) == room.theme_colour("--board-bg")

    room.command("speed", generations_per_second=60)
    room.command("play")
    shown = room.evaluate("""await new Promise(resolve => {
        const generations = new Set();
        replica.generation.subscribe(generation => generations.add(generation));
        setTimeout(() => resolve([...generations]), 1200);
    })""")
    assert 2 <= len(shown) <= 5
    assert shown[-1] - shown[0] > 15


def test_the_overlay_counts_neighbours_and_marks_births_and_deaths_across_the_seam(room):
    room.command("paint", cells=[[0, 29], [0, 30], [0, 31]])
    room.press("n")
    room.look_at(32, 30, scale=16)
    forecast = room.evaluate("(await import('/static/room/board/neighbours.js')).forecast(view.camera.value)")
    fates = {tuple(entry["cell"]): (entry["count"], entry["next"]) for entry in forecast}
    assert {cell for cell, (_, lives) in fates.items() if lives} == {(63, 30), (0, 30), (1, 30)}
    assert [fates[cell][0] for cell in ((0, 29), (0, 30), (63, 30), (63, 28))] == [1, 2, 3, 1]
    assert room.colour_at((-0.3, 28.7)) == room.theme_colour("--dying")


def test_a_lone_cell_shows_at_every_zoom(room):
    room.command("configure", width=4096, height=4096)
    room.command("paint", cells=[[2051, 2077]])
    background = room.theme_colour("--board-bg")
    for scale in (40, 3, 1, 0.6, 0.3, 0.12):
        room.look_at(2051.5, 2077.5, scale)
        around = {room.colour_at((2051 + dx / scale, 2077 + dy / scale)) for dx in (-1, 0) for dy in (-1, 0)}
        assert around != {background}, scale
