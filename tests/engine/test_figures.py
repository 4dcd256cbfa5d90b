import re
import subprocess
import sys
from io import BytesIO
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor, ImageSequence

from engine import Grid, LifeError, Pattern, Rule, evolve, read_pattern
from engine.errors import PatternTooLarge
from engine.pictures import figure, render, thumbnail
from engine.pictures.palette import CELL, INK, PAPER, PAPER_LINE, SHADES, palette_for
from engine.rule import NAMED_RULES
from tests.support.samples import GLIDER, GOSPER_GUN

TABLE = "@RULE Inks\n@TABLE\nn_states:5\nneighborhood:vonNeumann\nsymmetries:none\n@COLORS\n"
PALE_INKS = "1 255 255 255\n2 255 255 0\n3 0 0 0\n4 200 255 255\n"


def glider(rule="B3/S23"):
    return read_pattern(f"x = 3, y = 3, rule = {rule}\n{GLIDER}")


def pixels_of(file):
    return np.asarray(Image.open(BytesIO(file)).convert("RGB"))


def cells_in(pixels, cell):
    """Those of a light picture that is cropped."""
    return (pixels[cell // 2 : -1 : cell, cell // 2 : -1 : cell] == INK).all(axis=2)


def panels_of(svg):
    return ElementTree.fromstring(svg).findall("{*}svg")


def captions_of(svg):
    return [text.text for text in ElementTree.fromstring(svg).findall("{*}text")]


def area_of(svg):
    """Of the runs of cells."""
    return sum(map(int, re.findall(rb"v1h-(\d+)z", svg)))


@pytest.mark.parametrize("cell", [1, 3, 4, 7, 40])
def test_a_cropped_picture_holds_a_generation_and_its_margin(cell):
    gun = read_pattern(GOSPER_GUN)
    pixels = pixels_of(render(gun, theme="light", generation=47, cell=cell, margin=2))
    cells = (pixels[cell // 2 :: cell, cell // 2 :: cell] == INK).all(axis=2)
    assert np.array_equal(cells, np.pad(evolve(gun, 47).to_numpy(), 2))


def test_grid_lines_close_the_picture_or_are_left_out():
    ruled, plain = (pixels_of(render(glider(), theme="light", cell=10, grid_lines=each)) for each in (True, False))
    assert ruled.shape == plain.shape == (51, 51, 3)
    assert (ruled[::10] == PAPER_LINE).all()
    assert (ruled[:, ::10] == PAPER_LINE).all()
    assert set(map(tuple, plain.reshape(-1, 3).tolist())) == {PAPER, INK}


def test_a_frame_is_of_the_board_or_of_a_pattern_that_lies_across_a_seam():
    on_torus = glider("B3/S23:T20,10")
    across = evolve(on_torus, 16)
    assert across.height == 10
    board = cells_in(pixels_of(render(on_torus, theme="light", generation=16, frame="board", cell=8)), 8)
    assert np.array_equal(board, across.to_numpy(on_torus.grid.box))
    assert render(across, frame="pattern", width=200) == render(glider(), frame="pattern", width=200)


def test_a_strips_panels_share_a_frame_and_are_captioned_from_the_files_generation():
    pattern, options = evolve(glider(), 1000), {"theme": "light", "generation": 4, "until": 13, "step": 4, "cell": 20}
    svg, pixels = render(pattern, "svg", **options), pixels_of(render(pattern, **options))
    assert [caption.split()[-1] for caption in captions_of(svg)] == ["1,004", "1,008", "1,012", "1,013"]
    shown = [evolve(pattern, generations) for generations in (4, 8, 12, 13)]
    frame = shown[0].box.union(shown[-1].box).grown(1)
    for panel, expected in zip(panels_of(svg), shown, strict=True):
        x, y, width, height = (int(panel.get(name)) for name in ("x", "y", "width", "height"))
        assert np.array_equal(cells_in(pixels[y : y + height, x : x + width], 20), expected.to_numpy(frame))
        assert pixels[y + height : y + height + 18, x : x + width].min() < 100  # its caption


@pytest.mark.parametrize(("until", "count"), [(0, 1), (15, 16), (16, 9), (1103, 13), (10**18, 11)])
def test_a_range_chooses_a_round_step_and_keeps_both_ends(until, count):
    svg = render(read_pattern("3o!"), "svg", until=until)
    captions = captions_of(svg)
    assert (len(captions), captions[-1].split()[-1], area_of(svg)) == (count, f"{until:,}", 3 * count)
    assert int(ElementTree.fromstring(svg).get("width")) <= 1440


def test_a_gif_of_a_range_has_just_those_generations_from_one_place():
    gif = Image.open(BytesIO(render(glider(), "gif", theme="light", generation=2, until=10, step=2, cell=8, margin=0)))
    shown = [evolve(glider(), generations) for generations in range(2, 11, 2)]
    for frame, expected in zip(ImageSequence.Iterator(gif), shown, strict=True):
        box = shown[0].box.union(shown[-1].box)
        assert np.array_equal(cells_in(np.asarray(frame.convert("RGB")), 8), expected.to_numpy(box))


def test_a_ship_on_a_grid_loops_when_it_is_framed():
    assert Image.open(BytesIO(render(glider("B3/S23:T64,64"), "gif", frame="pattern", width=120))).n_frames == 4


@pytest.mark.parametrize("kind", ["png", "svg", "gif"])
@pytest.mark.parametrize(
    "text",
    [
        f"{GLIDER[:-1]}{10**12}${10**12}b3o!",
        f"3o{10**9}b3o!",
        f"#CXRLE Pos={10**17},{-(10**17)}\nx = 3, y = 3, rule = B2/S34H\n{GLIDER}",
        f"x = 3, y = 3, rule = B2/S34H\n{GLIDER[:-1]}9000$3o!",
        f"x = 3, y = 3, rule = B3/S23:K20*,10\n{GLIDER}",
        f"x = 3, y = 3, rule = B3/S23:T0,900\n{GLIDER}",
        f"x = 3, y = 3, rule = B01/S2\n{GLIDER}",
        "x = 2, y = 2, rule = 3/2/256\n2A$ByO!",
    ],
    ids=["vast", "thin", "hexagons far away", "hexagons far apart", "Klein bottle", "tube", "B0", "256 states"],
)
def test_any_pattern_shows_in_a_small_figure(text, kind):
    file = render(read_pattern(text), kind, theme="light", frame="pattern", until=1, width=300)
    assert len(file) < 30_000
    if kind == "svg":
        assert all(panel.findall("{*}g/{*}path") for panel in panels_of(file))
    else:
        pixels = pixels_of(file)
        assert pixels.shape[1] <= 300
        assert pixels[: -20 if kind == "png" else None].min() < 150  # above the captions


@pytest.mark.parametrize("options", [{}, {"frame": "pattern"}, {"until": 2}])
def test_what_has_died_out_has_an_empty_picture(options):
    assert area_of(render(read_pattern("o!"), "svg", generation=1, **options)) == 0
    assert not (pixels_of(render(read_pattern("o!"), generation=1, width=200, **options)) == CELL).all(axis=2).any()


def test_a_pattern_that_cannot_run_has_a_still_and_no_range():
    pattern = read_pattern("x = 2, y = 2, rule = /02/3\n2A$2B!")
    assert area_of(render(pattern, "svg", frame="pattern")) == 4
    with pytest.raises(LifeError, match="B0"):
        render(pattern, until=2)


def test_an_svg_has_every_cell_or_is_refused_for_its_size():
    soup = np.random.default_rng(1).random((1024, 1024)) < 0.5
    assert area_of(render(Pattern.from_numpy(soup[:200]), "svg")) == soup[:200].sum()
    with pytest.raises(PatternTooLarge, match="Ask for a PNG"):
        render(Pattern.from_numpy(soup), "svg")


def colours_on_paper(rule):
    palette = palette_for(rule, "light")
    assert palette.hex(0) == "#ffffff"
    return np.frombuffer(palette.colours, np.uint8).reshape(-1, 3)[palette.indices[1:, SHADES]].astype(int)


def contrast_with_white(colours):
    """As WCAG defines it."""
    shares = colours / 255
    linear = np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)
    return 1.05 / (linear @ (0.2126, 0.7152, 0.0722) + 0.05)


def test_every_named_rules_states_show_on_white():
    for rule in [*NAMED_RULES.values(), Rule.parse("LifeColours")]:
        assert contrast_with_white(colours_on_paper(rule)).min() > 2, rule


@pytest.mark.parametrize("ground", ["", "0 0 0 0\n", "0 250 250 240\n"])
def test_a_tables_pale_colours_show_on_white_and_stay_apart(ground):
    colours = colours_on_paper(Rule.parse(TABLE + ground + PALE_INKS))
    assert contrast_with_white(colours).min() > 2
    assert min(abs(one - other).max() for one, other in combinations(colours, 2)) > 20


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"kind": "pdf"}, "kind is png or gif or svg"),
        ({"theme": "white"}, "theme is dark or light"),
        ({"generation": -1}, "whole number from 0"),
        ({"width": 100.5}, "whole number from 64"),
        ({"generation": 5, "until": 4}, "before it begins"),
        ({"step": 2}, "needs a range"),
        ({"columns": 2}, "Only a strip"),
        ({"kind": "gif", "cell": 4}, "only for a range"),
        ({"until": 10**18, "step": 1}, "a strip holds 64"),
        ({"kind": "gif", "until": 100, "step": 1, "width": 2048}, "holds 25"),
        ({"until": 15, "columns": 16, "width": 100}, "do not fit"),
    ],
)
def test_what_cannot_be_drawn_is_refused_with_the_reason(options, reason):
    with pytest.raises(LifeError, match=reason):
        render(glider(), **options)


def test_the_command_takes_the_kind_from_the_suffix_and_needs_no_settings(tmp_path):
    def run(*arguments):
        command = [sys.executable, "-m", "lifeserver", "render", "-", *arguments]
        return subprocess.run(command, input=GLIDER, text=True, capture_output=True, cwd=tmp_path, check=False)

    assert run("strip.SVG", "--theme", "light", "--no-grid-lines", "--until", "2^2").returncode == 0
    assert (tmp_path / "strip.SVG").read_bytes() == render(glider(), "svg", theme="light", grid_lines=False, until=4)
    assert "does not end in .png" in run("strip.pdf").stderr


@pytest.mark.parametrize("rule", ["B3/S23", "B3/S23:K9*,7", "/2/3:T12,12", "B2/S34H", "B03/S23", "B3/S23:T8,0"])
def test_a_long_range_is_run_once_unless_its_boards_are_too_large_to_keep(rule, monkeypatch):
    runs, stages = [], figure.stages
    monkeypatch.setattr(figure, "stages", lambda *given, **options: runs.append(given) or stages(*given, **options))
    from_kept = render(glider(rule), "svg", until=400, step=151)
    assert len(runs) == 1
    monkeypatch.setattr(figure, "MOST_KEPT_BYTES", 100)
    assert render(glider(rule), "svg", until=400, step=151) == from_kept
    assert len(runs) == 3


def test_progress_covers_the_range_too_and_never_goes_back():
    shares = []
    render(glider(), "svg", generation=4, until=16, progress=shares.append)
    assert (shares[0], shares[-1], shares.count(1)) == (0.25, 1, 1)


def test_the_largest_room_keeps_its_colours_in_a_picture_and_a_thumbnail():
    board = Grid(4096, 4096, "LifeColours")
    board.set_states([(0, 0), (4095, 4095)], [2, 251])
    for file in (render(board.extract(keep_grid=True), width=320), thumbnail(board)):
        seen = {colour for _, colour in Image.open(BytesIO(file)).convert("RGB").getcolors()}
        assert {ImageColor.getrgb(board.rule.colours[state]) for state in (2, 251)} < seen


@pytest.mark.parametrize("rule", ["B2/S34H", "WireWorld"])
def test_a_thumbnail_looks_like_the_picture_of_its_cells(rule):
    board = Grid(64, 64, rule)
    board.set_states([(30, 30), (31, 30)], [1, board.rule.states - 1])
    assert np.array_equal(pixels_of(thumbnail(board)), pixels_of(render(board.extract(), width=320)))
