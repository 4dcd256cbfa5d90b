"""Choosing a rule and a grid, hexagons, History, and rule tables of one's own."""

import pytest
from playwright.sync_api import expect

from engine import evolve, read_pattern
from engine.rule import CATALOGUE
from tests.browser.room_page import RoomPage, cells_of
from tests.support.services import eventually

GLIDER = "bo$2bo$3o!"
DRIFT = """@RULE Drift
@TABLE
n_states:3
neighborhood:vonNeumann
symmetries:none
var a={0,1,2}
var b={a}
var c={a}
var d={a}
var e={a}
a,b,c,d,e,e
@NAMES
2 <img src=x onerror=alert(1)>
@COLORS
2 255 0 0
"""
DRIFTER = "x = 2, y = 1, rule = Drift\nAB!"
PICTURE = "canvas => canvas.toDataURL()"


def shows(room, states):
    eventually(lambda: room.states() == states, interval=0.02)


def file_of(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def type_rule(room, spelling):
    room.page.get_by_label("Rule", exact=True).fill(spelling)
    room.page.get_by_role("button", name="Apply").click()


def test_the_picker_shows_every_family_in_motion_and_a_choice_can_be_undone(room):
    room.press(",")
    room.page.get_by_role("button", name="Browse").click()
    for family, named in CATALOGUE.items():
        room.dialog.get_by_role("group", name="Families").get_by_role("button", name=family, exact=True).click()
        expect(room.dialog.locator(".pick strong")).to_have_text([name for name, _, _ in named])
        expect(room.dialog.locator(".pick").first).to_contain_text(named[0].sentence)
        canvas, seen = room.dialog.locator("canvas").first, set()
        eventually(lambda canvas=canvas, seen=seen: seen.add(canvas.evaluate(PICTURE)) or len(seen) > 3, 40)
    room.dialog.get_by_role("button", name="WireWorld").click()
    expect(room.page.get_by_role("button", name="3: Wire")).to_be_visible()
    expect(room.page.get_by_label("Neighbour counts, births and deaths")).to_have_count(0)
    room.toasts.get_by_role("button", name="Undo").click()
    room.until("state.board.value.rule === 'B3/S23'")


def test_a_rule_of_fewer_states_says_what_would_be_lost_first(room):
    room.command("configure", rule="WireWorld")
    room.command("stamp", rle="x = 4, y = 1, rule = WireWorld\nA3C!", x=30, y=30)
    before = room.states()
    room.press(",")
    type_rule(room, "Life")
    expect(room.dialog).to_contain_text("no state for 3 of the cells")
    room.confirm("Cancel")
    assert (room.state["rule"], room.states()) == ("WireWorld", before)
    type_rule(room, "Life")
    room.confirm("Change the rule")
    shows(room, {(30, 30): 1})
    room.toasts.get_by_role("button", name="Undo").click()
    shows(room, before)


def test_hexagons_are_drawn_where_the_pointer_finds_them(room):
    room.command("configure", rule="B2/S34H")
    room.look_at(32, 32, 60)
    left, top = room.point((32, 32))
    touching = [(33, 32), (31, 32), (32, 31), (31, 31), (32, 33), (33, 33)]
    distances = [abs(complex(*room.point(cell)) - complex(left, top)) for cell in touching]
    assert distances == pytest.approx([60] * 6)

    room.page.mouse.click(left, top - 32)  # in its top corner, which a square or a slanted square would not have
    room.shows({(32, 32)})
    room.page.mouse.move(0, 0)
    pixel = "[...view.stage.context.getImageData(argument[0], argument[1], 1, 1).data.slice(0, 3)]"
    alive = list(bytes.fromhex(room.theme_colour("--cell")[1:]))
    eventually(lambda: room.evaluate(pixel, [left, top - 30]) == alive)
    assert room.evaluate(pixel, [left + 25, top - 25]) != alive
    room.page.mouse.click(left + 25, top - 25)
    room.shows({(32, 32), (32, 31)})

    room.select((31, 31), (33, 32))
    room.drag((32, 32), (34, 35))
    room.press("Enter")
    room.shows({(34, 35), (34, 34)})

    room.press(">", "Enter")
    room.shows({(33, 35), (34, 35)})
    room.paste("x = 4, y = 2, rule = B2/S34H\n4o$o!")
    room.until("editing.stamp.value")
    room.hover((30, 30))
    room.press("<", "x")
    held = room.evaluate("editing.stamp.value")
    room.press("Enter")
    room.shows({(33, 35), (34, 35), *((held["x"] + x, held["y"] + y) for x, y in held["cells"])})


WRONGLY_COLOURED = """[...Array(64 * 64).keys()].map(index => [index % 64, index >> 6]).filter(([x, y]) => {
    const {camera, context, palette} = view.stage, [left, top] = camera.toScreen(x + 0.5, y + 0.5);
    if (left < 0 || top < 0 || left >= camera.width || top >= camera.height) return false;
    const colour = [...context.getImageData(left, top, 1, 1).data.slice(0, 3)];
    const expected = palette.ofState(replica.bitmap.value.stateAt(x, y)).toLowerCase();
    return "#" + colour.map(part => part.toString(16).padStart(2, "0")).join("") !== expected;
})"""


@pytest.mark.parametrize("rule", ["B3/S23History", "B2/S34HHistory"])
def test_every_cell_has_its_states_colour_wherever_the_window_starts(room, rule):
    room.command("configure", rule=rule)
    room.command("stamp", rle="$".join([".ABCDEF" * 9, "FEDCBA." * 9] * 32) + "!", x=0, y=0)
    room.until("replica.population.value === 54 * 64")
    for x, scale in [(30, 40), (31, 40), (32.3, 33.3), (33.7, 33.3), (62, 21)]:
        room.look_at(x, 31.4, scale)
        assert room.evaluate(f"(view.stage.draw(0), {WRONGLY_COLOURED})") == []


def test_one_switch_turns_history_on_and_the_marker_leaves_cells_alive_or_dead(room):
    room.command("stamp", rle="3o!", x=30, y=30)
    room.press(",")
    switch = room.page.get_by_role("switch", name="History")
    switch.click()
    expect(switch).to_be_checked()
    room.command("step")
    trail = {(30, 30): 2, (32, 30): 2, (31, 29): 1, (31, 30): 1, (31, 31): 1}
    shows(room, trail)

    room.button("marker").click()
    room.drag((31, 28), (31, 29))
    shows(room, trail | {(31, 28): 4, (31, 29): 3})
    room.click((31, 29))
    shows(room, trail | {(31, 28): 4})

    switch.click()
    expect(room.dialog).to_contain_text("3 cells of trails")
    room.confirm("Change the rule")
    expect(switch).not_to_be_checked()
    shows(room, {(31, 29): 1, (31, 30): 1, (31, 31): 1})
    assert room.evaluate("editing.tool.value.id") == "pencil"


def test_a_history_pattern_keeps_its_marks_unless_the_room_keeps_to_life(room):
    marked = "x = 4, y = 1, rule = LifeHistory\nDACB!"
    room.paste(marked)
    room.confirm("Keep B3/S23")
    shows(room, {(31, 32): 1, (32, 32): 1})
    room.command("clear")
    room.paste(marked)
    room.confirm("Switch to LifeHistory")
    shows(room, {(30, 32): 4, (31, 32): 1, (32, 32): 3, (33, 32): 2})


def test_a_glider_crosses_the_seams_that_the_settings_give(room):
    room.press(",")
    room.page.get_by_label("Edges").select_option("sphere")
    room.page.get_by_label("Side").fill("20")
    room.page.get_by_role("button", name="Apply").click()
    room.until("state.space.value.suffix === ':S20'")
    for suffix in (":K20*,16", ":T0,16"):
        type_rule(room, f"Life{suffix}")
        room.until("state.space.value.suffix === argument", suffix)
        room.command("clear")
        room.command("stamp", rle=GLIDER, x=2, y=10)
        room.command("speed", generations_per_second=60)
        room.command("play")
        room.until("replica.generation.value > 30")
        room.command("pause")
        room.shows(room.server_cells())
        assert len(room.cells()) == 5


def test_a_pattern_brings_its_twisted_grid(room):
    room.paste(f"x = 3, y = 3, rule = B3/S23:K20*,16\n{GLIDER}")
    expect(room.dialog).to_contain_text("Klein bottle")
    room.confirm("Switch the board")
    room.until("state.space.value.suffix === ':K20*,16' && replica.population.value === 5")


def test_a_missing_table_is_asked_for_and_then_goes_wherever_the_cells_go(room, guest):
    room.paste(DRIFTER)
    field = room.dialog.get_by_label("Drift.rule")
    field.set_input_files(file_of("Other.rule", DRIFT.replace("Drift", "Other")))
    expect(room.dialog.get_by_role("alert")).to_contain_text("holds the rule Other")
    field.set_input_files(file_of("Drift.rule", DRIFT.replace("\n", "\r\n")))
    room.confirm("Switch to Drift")
    shows(guest, {(31, 32): 1, (32, 32): 2})
    expect(guest.page.locator(".states bdi").last).to_have_text("<img src=x onerror=alert(1)>")
    guest.command("step")
    shows(guest, {(32, 32): 1, (33, 32): 2})
    assert guest.colour_at((33, 32)) == "#ff0000"

    guest.paste(DRIFTER)  # the room has the table now
    guest.until("editing.stamp.value")
    guest.hover((20, 30))
    guest.press(".")
    guest.until("editing.stamp.value.advanced === 1")
    guest.press("Enter")
    shows(room, {(32, 32): 1, (33, 32): 2, (20, 30): 1, (21, 30): 2})

    room.select((30, 31), (35, 33))
    copied = room.page.evaluate(
        """() => {
            const clipboardData = new DataTransfer();
            document.activeElement.dispatchEvent(new ClipboardEvent("copy", {clipboardData, bubbles: true}));
            return clipboardData.getData("text/plain");
        }"""
    )
    assert evolve(read_pattern(copied), 3).x == 3

    room.press("Escape", ",")
    room.page.get_by_label("Width").fill("80")
    room.page.get_by_role("button", name="Apply").click()
    guest.until("state.board.value.width === 80 && state.board.value.rule === 'Drift'")


def test_a_rule_file_by_itself_becomes_the_rooms_rule(room):
    room.command("stamp", rle=GLIDER, x=30, y=30)
    room.paste(DRIFT)
    room.confirm("Switch to Drift")
    room.until("state.board.value.rule === 'Drift'")
    room.command("step")
    room.shows(cells_of(GLIDER, 31, 30))


def test_the_upload_page_asks_for_a_missing_table_and_its_player_runs_it(new_page):
    page = new_page("/gallery/upload")
    page.locator("#source").fill(DRIFTER)
    page.get_by_label("Drift.rule").set_input_files(file_of("Drift.rule", DRIFT))
    expect(page.locator("#preview")).to_contain_text("rule Drift")
    page.get_by_role("button", name="Save pattern").click()
    expect(page.locator(".counters .generation")).not_to_have_text("0", timeout=30_000)


@pytest.mark.parametrize("states", [29, 256])
def test_a_phone_reaches_the_last_of_many_states(new_page, states):
    room = RoomPage.create(new_page(phone=True), width=64, height=64, rule=f"345/2/{states}")
    room.page.get_by_role("button", name=f"All {states - 1} states").tap()
    room.dialog.locator(".state").last.tap()
    bar = room.page.get_by_role("group", name="State to draw in")
    expect(bar.locator("[aria-pressed=true]")).to_contain_text(str(states - 1))
    expect(bar).to_be_in_viewport(ratio=1)
    room.touch([room.point((32, 32))])
    shows(room, {(32, 32): states - 1})
