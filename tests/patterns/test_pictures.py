from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageSequence

from engine import read_pattern
from engine.pictures import render
from engine.pictures.animation import Animation, behaviour_of
from engine.pictures.canvas import Style, paint
from engine.pictures.options import Options
from engine.pictures.palette import CELL
from jobs.work import unwatched
from patterns.computing import work
from patterns.presets import all_presets
from tests.support.library import R_PENTOMINO
from tests.support.samples import GLIDER

PRESETS = {preset.slug: preset.source for preset in all_presets()}


def live_pixels(file):
    """For each frame, where it has the full colour of a cell."""
    frames = ImageSequence.Iterator(Image.open(BytesIO(file)))
    return [(np.asarray(frame.convert("RGB")) == CELL).all(axis=2) for frame in frames]


def touches_the_edge(pixels):
    return pixels[[0, -1]].any() or pixels[:, [0, -1]].any()


def test_a_thumbnail_shows_the_cells_the_right_way_up():
    (pixels,) = live_pixels(render(read_pattern(GLIDER), width=480))
    centres = pixels[140:221:40, 200:281:40]  # nine rows of 40 pixels, with the glider in the middle
    assert centres.tolist() == [[0, 1, 0], [0, 0, 1], [1, 1, 1]]


@pytest.mark.parametrize("slug", ["glider", "loafer", "coe-ship", "pentadecathlon", "gosper-glider-gun"])
def test_a_loop_closes_to_the_pixel(slug):
    pattern = read_pattern(PRESETS[slug])
    behaviour = behaviour_of(pattern)
    first, second, *_, again = (
        paint(shot, Style.of(pattern.rule, Options())).tobytes() for shot in Animation(pattern, behaviour, 480).loop()
    )
    assert first == again != second
    gif = render(pattern, "gif", width=480)
    assert (len(live_pixels(gif)), Image.open(BytesIO(gif)).info["loop"]) == (behaviour.period, 0)


@pytest.mark.parametrize("slug", ["glider", "pentadecathlon", "schick-engine", "r-pentomino", "puffer-2"])
def test_a_gif_starts_as_the_thumbnail_and_keeps_the_pattern_in_view(slug):
    frames = live_pixels(work.gif(PRESETS[slug], unwatched, width=240))
    assert np.array_equal(frames[0], live_pixels(work.png(PRESETS[slug], unwatched, width=240))[0])
    assert all(frame.any() and not touches_the_edge(frame) for frame in frames)


@pytest.mark.parametrize(
    "text",
    [
        f"{GLIDER[:-1]}{10**12}${10**12}b3o!",
        f"#CXRLE Pos={10**17},{-(10**17)}\n{R_PENTOMINO}",
        f"x = 3, y = 3, rule = B3/S23:T20,10\n{GLIDER}",
        f"x = 3, y = 3, rule = B3/S23:K20*,10\n{GLIDER}",
        f"x = 3, y = 3, rule = B01/S2\n{GLIDER}",
        "x = 2, y = 2, rule = /2/3:T0,10\n2A$2B!",
        "x = 2, y = 2, rule = /2/3\n2A$2B9000$9000.AB!",
        "x = 2, y = 2, rule = /02/3\n2A$2B!",
        "x = 2, y = 2, rule = 3/2/256\n2A$ByO!",
    ],
    ids=[
        "vast",
        "far away",
        "torus",
        "Klein bottle",
        "B0",
        "states on a tube",
        "states far apart",
        "states and B0",
        "256 states",
    ],
)
def test_any_pattern_has_pictures_that_show_it(text):
    for kind in ("png", "gif"):
        first = np.asarray(Image.open(BytesIO(render(read_pattern(text), kind, width=120))).convert("RGB"))
        assert first[..., 1].max() > 100


def picture_of(text):
    return np.asarray(Image.open(BytesIO(render(read_pattern(text), width=480))).convert("RGB"))


def test_the_six_neighbours_of_a_hexagon_lie_evenly_round_it():
    pixels = (picture_of("x = 3, y = 3, rule = B2/S34H\n2o$obo$b2o!") == CELL).all(axis=2)
    angles = np.arange(12) * np.pi / 6  # towards the neighbours' middles, and the gaps between them
    seen = pixels[np.rint(180 + 40 * np.sin(angles)).astype(int), np.rint(240 + 40 * np.cos(angles)).astype(int)]
    assert (seen.tolist(), pixels[180, 240]) == ([True, False] * 6, False)


def test_a_hexagonal_ship_loops_to_the_pixel():
    pattern = read_pattern(PRESETS["hexagonal-glider"])
    shots = Animation(pattern, behaviour_of(pattern), 240).loop()
    first, second, *_, again = (paint(shot, Style.of(pattern.rule, Options())).tobytes() for shot in shots)
    assert first == again != second


@pytest.mark.parametrize("cells", ["ABpA!", "ABpA900$900.ABpA!"], ids=["near", "far"])
def test_a_tables_own_colours_are_used_also_for_the_ground(cells):
    table = "@RULE Inks\n@TABLE\nn_states:60\nneighborhood:vonNeumann\nsymmetries:none\n"
    inks = "".join(f"{state} {4 * state} 0 {255 - 4 * state}\n" for state in range(1, 60))
    pixels = picture_of(f"x = 0, y = 0, rule = Inks\n{cells}\n{table}@COLORS\n0 255 255 255\n{inks}")
    colours = set(map(tuple, pixels.reshape(-1, 3).tolist()))
    assert (255, 255, 255) in colours
    assert any(blue > red + 100 and green <= red for red, green, blue in colours)
    assert cells != "ABpA!" or {(4, 0, 251), (8, 0, 247), (100, 0, 155)} <= colours


def test_a_pattern_on_a_tube_is_in_view():
    assert (picture_of(f"x = 3, y = 3, rule = B3/S23:T0,900\n{GLIDER}") == CELL).all(axis=2).any()


def test_an_empty_pattern_has_an_empty_picture():
    assert not any(frame.any() for frame in live_pixels(work.gif(b"x = 0, y = 0\n!", unwatched)))
