"""Rooms on the plane, from single cells to patterns a million cells wide."""

from playwright.sync_api import expect

from engine import InfinitePlane, read_pattern
from tests.browser.room_page import cells_of
from tests.support.corpus import corpus_bytes
from tests.support.samples import GLIDER, GOSPER_GUN

LIT_PIXELS = """(() => {
    const {data} = view.stage.context.getImageData(0, 0, view.canvas.width, view.canvas.height);
    return new Int32Array(data.buffer).filter(pixel => pixel !== view.stage.palette.empty).length;
})()"""


def import_file(room, name):
    room.press("e")
    room.dialog.get_by_role("tab", name="Import").click()
    room.dialog.get_by_label("Or a file").set_input_files({"name": name, "mimeType": "", "buffer": corpus_bytes(name)})
    room.until("replica.population.value > 0", seconds=60)


def window_matches_the_server(room):
    board = room.evaluate("api.api('GET', `rooms/${state.slug}/board/`, {query: replica.scene.value.exact})")
    return room.cells() == cells_of(board["rle"], board["x"], board["y"]) != set()


def test_a_glider_flies_into_the_window_from_outside_without_a_jump(plane):
    plane.look_at(5000, -5000)
    plane.until("replica.scene.value.box.x > 4000")
    box = plane.evaluate("replica.scene.value.box")
    plane.command("stamp", rle=GLIDER, x=box["x"] - 10, y=box["y"] - 10)
    assert (plane.cells(), plane.population) == (set(), 5)
    plane.evaluate("window.seen = [], replica.generation.subscribe(generation => seen.push(generation)), 0")
    plane.command("speed", generations_per_second=256)
    plane.command("play")
    plane.until("replica.generation.value > 600")
    plane.command("pause")
    assert window_matches_the_server(plane)
    seen = plane.page.evaluate("seen")
    assert seen == sorted(seen)


def test_panning_and_zooming_do_not_wait_for_the_server(wired):
    room, wire = wired
    room.command("configure", topology="infinite")
    room.look_at(0, 0)
    room.command("stamp", rle=GLIDER, x=0, y=0)
    wire.loses_received = lambda message: True
    room.press("m")
    room.drag((10, 10), (-10, 0))
    room.page.mouse.wheel(0, 240)
    room.until("view.camera.value.scale === 7 && view.camera.value.x > 10")
    assert room.colour_at((1, 0)) == room.theme_colour("--cell")
    wire.cut()


def test_a_gun_reaches_a_billion_generations_and_both_pages_agree(guest, plane):
    guest.look_at(0, 0)
    plane.paste(GOSPER_GUN)
    plane.until("replica.population.value === 36")
    plane.press("t")
    plane.page.get_by_label("Go to generation").fill("10^9")
    plane.press("Enter", "Escape")
    truth = InfinitePlane()
    truth.paste(read_pattern(GOSPER_GUN))
    truth.advance(10**9)
    for page in (plane, guest):
        expect(page.page.locator("#generation")).to_have_text("1,000,000,000", timeout=10_000)
        assert page.population == truth.population
    assert window_matches_the_server(guest)

    plane.press("f")
    plane.until(f"replica.scene.value.shift > 17 && {LIT_PIXELS} > 400")
    plane.press(*["]"] * 26, "Space")
    plane.until("state.board.value.speed === 2 ** 30")
    guest.until("replica.generation.value > 2e9")


def test_two_pages_watch_the_turing_machine_and_one_sees_the_other_damage_it(guest, plane):
    import_file(plane, "turingmachine.rle")
    guest.until("replica.population.value > 0")
    guest.press("f")
    plane.press("Space")
    guest.until(f"replica.generation.value > 20 && replica.scene.value.shift > 0 && {LIT_PIXELS} > 5000")
    for page in (plane, guest):
        page.look_at(0, 0, scale=3)
        page.until("replica.scene.value.shift === 0")
    plane.select((-100, -60), (100, 60))
    inside = "replica.bitmap.value.cells({x: -60, y: -30, width: 120, height: 60}).length"
    assert guest.evaluate(inside) > 0
    plane.press("Delete")
    guest.until(f"{inside} === 0")
    ack = plane.command("pause")
    guest.until("replica.generation.value === argument", ack["generation"])
    assert window_matches_the_server(guest)


def test_life_inside_life_opens_runs_and_zooms(plane):
    import_file(plane, "metapixel-galaxy.mc.gz")
    assert plane.population > 7_400_000
    plane.until(f"replica.scene.value.shift > 4 && {LIT_PIXELS} > 50_000")
    plane.press("Space")
    plane.until("replica.generation.value > 10", seconds=40)
    plane.look_at(1024, 1024, scale=2)
    plane.until("replica.scene.value.shift === 0 && replica.bitmap.value.population() > 100")
    plane.command("pause")
    assert window_matches_the_server(plane)


def test_a_room_that_pauses_itself_says_why(plane):
    plane.command("stamp", rle="2o$2o!", x=0, y=0)
    plane.command("step", generations=2**53 - 5)
    plane.press("Space")
    expect(plane.page.locator(".banners")).to_contain_text("the last generation that a room can count to")


def test_a_paste_comes_under_the_mouse_however_the_view_has_moved(plane):
    plane.command("stamp", rle=GLIDER, x=0, y=0)
    plane.look_at(3000, 3000)
    plane.page.mouse.move(900, 200)
    plane.press("f", *"------")
    pointed = plane.evaluate("view.camera.value.cellAt(900, 200)")
    plane.paste(GLIDER)
    stamp = plane.until("editing.stamp.value")
    assert [stamp["x"] + 1, stamp["y"] + 1] == pointed == plane.evaluate("view.camera.value.cellAt(900, 200)")
    assert plane.camera["scale"] == 14


def test_the_view_follows_cells_that_new_edges_move(plane):
    plane.command("stamp", rle=GLIDER, x=-500, y=-500)
    plane.look_at(-500, -500)
    plane.command("configure", topology="torus")
    plane.looks_at(128.5, 128.5)
    plane.press("Control+z")
    plane.looks_at(-498.5, -498.5)


def test_fit_forgets_a_far_cell_that_was_undone(plane):
    plane.command("stamp", rle=GLIDER, x=0, y=0)
    plane.look_at(5000, 5000)
    plane.until("replica.scene.value.box.x > 4000")
    plane.command("paint", cells=[[5000, 5000]])
    plane.command("undo")
    plane.press("f")
    plane.looks_at(1.5, 1.5)


def test_a_selection_too_large_for_rle_is_picked_up_and_put_back_in_place(plane):
    plane.command("stamp", rle=GOSPER_GUN, x=0, y=0)
    population = plane.command("step", generations=10**9)["population"]
    before = plane.api("GET", f"rooms/{plane.slug}/board/")
    assert (before["population"], before["rle"]) == (population, None)
    plane.press("Control+a", "u")
    plane.until("editing.stamp.value?.lifted")
    plane.press("ArrowRight", "Enter")
    plane.until("replica.patternBounds()?.x === argument && replica.population.value", before["x"] + 1)
    assert plane.population == population


def test_the_view_stops_at_the_edge_of_reach_and_says_so(plane):
    plane.command("stamp", rle=GLIDER, x=0, y=0)
    plane.command("step", generations=9 * 10**15)
    plane.press("f")
    plane.until("replica.scene.value.box.x > 2 ** 49")
    expect(plane.toasts).to_have_text("The pattern is more than 2^50 cells away, where the view cannot follow.")


def test_going_back_to_a_finite_board_offers_a_size_that_fits(plane):
    plane.command("stamp", rle="2o498b2o$2o498b2o!", x=-300, y=-7)
    plane.press(",")
    plane.page.get_by_label("Edges").select_option("torus")
    plane.page.get_by_role("button", name="Apply to the board").click()
    plane.until("state.board.value.width === 630 && state.board.value.height === 256")
    assert len(plane.server_cells()) == 8
