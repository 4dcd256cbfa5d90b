"""Patterns in and out of a room."""

import gzip
import re

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from engine import Grid, read_pattern, write_pattern
from tests.browser.room_page import RoomPage, cells_of
from tests.support.samples import GLIDER, GOSPER_GUN
from tests.support.services import eventually

REPLICATOR = "x = 5, y = 5, rule = B36/S23\n2b3o$bo2bo$o3bo$o2bo$3o!"
WITHOUT_SECURE_CONTEXT = """
    delete Navigator.prototype.clipboard;
    delete Crypto.prototype.randomUUID;
    delete PointerEvent.prototype.getCoalescedEvents;
    // As in Safari before 2025.
    const execute = document.execCommand.bind(document);
    document.execCommand = (name) => String(getSelection()) !== "" && execute(name);
"""


def open_tab(room, name):
    room.press("e")
    room.dialog.get_by_role("tab", name=name).click()


def drop(room, name, content):
    room.page.evaluate(
        """([name, bytes]) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
            document.querySelector("#board").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
        }""",
        [name, list(content)],
    )


def downloaded(room, button):
    with room.page.expect_download() as download:
        room.dialog.get_by_role("button", name=button).click()
    return download.value.path()


def test_the_graph_gives_a_series_from_the_board_on_and_what_it_has_seen(room):
    room.command("stamp", rle="b2o$2o$bo!", x=30, y=30)
    room.command("step", generations=2)
    room.until("replica.generation.value === 2")
    room.press("v")
    room.page.get_by_role("button", name="Population as CSV").click()
    room.dialog.get_by_label("Generations").fill("6")
    room.dialog.get_by_label("Step between rows").fill("3")
    assert downloaded(room, "Download CSV").read_text() == "generation,population\n2,7\n5,9\n8,18\n"
    assert downloaded(room, "What this page has seen").read_text().endswith("\n2,7\n")


def test_a_dropped_file_in_another_format_lands_in_the_middle(room):
    drop(room, "glider.cells.gz", gzip.compress(b"!Name: Glider\r\n.O.\r\n..O\r\nOOO\r\n"))
    room.shows(cells_of(GLIDER, 31, 31))


def test_the_import_tab_says_what_is_wrong_and_keeps_the_text(room):
    open_tab(room, "Import")
    room.dialog.get_by_label("Pattern text").fill("x = 3, y = 3, rule = Codd\n3o!")
    room.dialog.get_by_role("button", name="Import").click()
    expect(room.dialog.get_by_role("alert")).to_contain_text("Codd")
    expect(room.dialog.get_by_label("Codd.rule")).to_be_visible()
    room.dialog.get_by_label("Pattern text").fill(GLIDER)
    room.dialog.get_by_role("button", name="Import").click()
    room.shows(cells_of(GLIDER, 31, 31))


def test_a_pattern_for_another_rule_offers_to_switch(room):
    for choice, rule in (("Keep B3/S23", "B3/S23"), ("Switch to B36/S23", "B36/S23")):
        room.command("clear")
        room.paste(REPLICATOR)
        room.dialog.get_by_role("button", name=choice).click()
        room.shows(cells_of(REPLICATOR, 30, 30))
        assert room.state["rule"] == rule


def test_a_pattern_too_large_offers_to_grow_the_board(room):
    room.command("configure", width=20, height=20)
    room.paste(GOSPER_GUN)
    room.dialog.get_by_role("button", name="Grow to 164").click()
    room.until("replica.population.value === 36")
    assert (room.state["width"], room.state["height"]) == (164, 137)
    room.looks_at(82, 68.5)


def test_a_file_too_large_to_send_as_text_is_stamped_and_turned_and_leaves_nothing_in_the_library(room):
    soup = Grid(1200, 1200)
    soup.randomize(0.5, np.random.default_rng(1))
    text = write_pattern(soup.extract())
    assert len(text) > 2**20
    room.command("configure", width=1200, height=1200)
    saved = room.api("GET", "patterns/?mine=true")["results"]
    open_tab(room, "Import")
    room.dialog.get_by_label("Or a file").set_input_files({"name": "soup.rle", "mimeType": "", "buffer": text.encode()})
    room.until("replica.population.value === argument", soup.population, seconds=40)

    top_row = "replica.bitmap.value.cells({x: 0, y: 0, width: 1200, height: 1}).map(([x]) => x)"
    mirrored = sorted(1199 - x for x in room.evaluate(top_row))
    room.press("Control+a", "x", "Enter")
    room.until(f"String({top_row}) === String(argument)", mirrored, seconds=40)
    assert room.api("GET", "patterns/?mine=true")["results"] == saved


def test_a_gzipped_macrocell_with_too_many_cells_for_rle_is_stamped(plane):
    levels = "".join(f"{level} {child} {child} {child} {child}\n" for child, level in enumerate(range(4, 20), 1))
    drop(plane, "blocks.mc.gz", gzip.compress(f"[M2]\n**$**$\n{levels}".encode()))
    plane.until("replica.population.value === 4 ** 17", seconds=40)


def test_export_says_that_it_is_fetching_the_board(room):
    held = []
    room.page.route("**/board.rle*", lambda route: held.append(route), times=1)
    open_tab(room, "Export")
    expect(room.dialog.get_by_role("status")).to_contain_text("Fetching")
    eventually(lambda: room.evaluate("true") and held)[0].continue_()
    expect(room.dialog.get_by_role("button", name="PNG")).to_be_visible()


def test_a_picture_of_the_board_frames_its_pattern(room):
    room.command("configure", width=512, height=512)
    room.command("stamp", rle=GLIDER, x=511, y=30)
    open_tab(room, "Export")
    for kind in ("PNG", "GIF"):
        with Image.open(downloaded(room, kind)) as picture:
            rows, columns = np.nonzero(np.asarray(picture.convert("L")) > 128)
            assert len(rows) > picture.width * picture.height / 200
            assert np.ptp(columns) < 2 * np.ptp(rows)
    room.dialog.get_by_text("Picture options").click()
    room.dialog.get_by_label("Frame").select_option("Board")
    with Image.open(downloaded(room, "PNG")) as picture:
        assert picture.size == (1024, 1024)


def test_the_board_and_a_selection_are_exported_as_rle_png_and_gif(room):
    room.command("stamp", rle=GLIDER, x=30, y=30)
    room.command("stamp", rle="2o$2o!", x=5, y=5)
    open_tab(room, "Export")
    whole = read_pattern(downloaded(room, "RLE").read_bytes())
    assert (whole.population, whole.grid.width) == (9, 64)
    assert downloaded(room, "Macrocell").read_text().startswith("[M2]")

    room.press("Escape")
    room.select((28, 28), (35, 35))
    room.press("e")
    assert read_pattern(downloaded(room, "RLE").read_bytes()).population == 5
    with Image.open(downloaded(room, "PNG")) as png, Image.open(downloaded(room, "GIF")) as gif:
        assert (png.format, gif.format) == ("PNG", "GIF")
        assert len(png.convert("RGB").getcolors(2**24)) > 1
        assert gif.n_frames >= 4

    room.dialog.get_by_text("Picture options").click()
    room.dialog.get_by_label("Until").fill("4")
    preview = room.dialog.get_by_role("img", name="preview")
    eventually(lambda: preview.evaluate("(image) => image.naturalWidth > 1.2 * image.naturalHeight"), 30)
    strip = downloaded(room, "SVG").read_text()
    assert (strip.count("Generation"), strip.count("v1h-")) == (5, 17)  # the runs of a glider's phases


def test_a_self_contained_link_opens_the_same_board_with_nothing_saved(room, new_page):
    room.command("configure", rule="B36/S23", topology="bounded", width=50, height=40)
    room.command("stamp", rle=REPLICATOR, x=7, y=21)
    open_tab(room, "Export")
    link = room.dialog.get_by_label("Self-contained link").input_value()
    room.command("clear")

    visitor = RoomPage(new_page()).enter(link)
    visitor.shows(cells_of(REPLICATOR, 7, 21))
    assert [visitor.state[field] for field in ("rule", "topology", "width", "height")] == ["B36/S23", "bounded", 50, 40]
    assert visitor.api("GET", "patterns/?mine=true")["results"] == []

    visitor.page.goto(link[:-12])
    expect(visitor.page.get_by_role("heading", level=1)).to_contain_text("cannot be opened")


def test_drawing_and_copying_work_without_the_apis_that_plain_http_lacks(new_page):
    page = new_page()
    page.add_init_script(WITHOUT_SECURE_CONTEXT)
    room = RoomPage.create(page, width=64, height=64)
    room.drag((30, 30), (32, 30))
    room.shows(cells_of("3o!", 30, 30))
    room.press("e")
    room.dialog.get_by_role("button", name="Copy").first.click()
    room.dialog.get_by_role("tab", name="Import").click()
    room.dialog.get_by_label("Pattern text").press("Control+v")
    expect(room.dialog.get_by_label("Pattern text")).to_have_value(room.url)

    room.dialog.get_by_role("tab", name="Export").click()
    room.dialog.get_by_role("button", name="Copy").first.click()
    room.dialog.get_by_role("tab", name="Import").click()
    room.dialog.get_by_label("Pattern text").press("Control+v")
    expect(room.dialog.get_by_label("Pattern text")).to_have_value(re.compile("3o!"))
