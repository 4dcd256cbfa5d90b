import time

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import Box, Grid, LifeError, Pattern, read_pattern, universe_from_bytes
from engine.errors import DoesNotFit
from tests.support.corpus import bounded_cases, digest, needs_corpus
from tests.support.naive import live_cells, naive_advance
from tests.support.strategies import rules, seeded

GLIDER = read_pattern("bo$2bo$3o!")
topologies = st.sampled_from(["torus", "bounded"])
sides = st.sampled_from([3, 4, 7, 63, 64, 65, 128, 131])
boxes = st.builds(Box, st.integers(-70, 140), st.integers(-70, 140), st.integers(0, 200), st.integers(0, 200))


def soup(width, height, rule="Life", topology="torus", seed=1):
    grid = Grid(width, height, rule, topology)
    grid.randomize(0.4, np.random.default_rng(seed))
    return grid


def as_array(grid, box=None):
    box = box or Box(0, 0, grid.width, grid.height)
    cells = np.zeros((box.height, box.width), dtype=int)
    pattern = grid.extract()
    everything = pattern.cells() + np.array([pattern.x, pattern.y])
    xs, ys = everything[box.contains(everything)].T
    cells[ys - box.y, xs - box.x] = 1
    return cells


def array_step(cells, rule, topology):
    padded = np.pad(cells, 1, "wrap" if topology == "torus" else "constant")
    height, width = cells.shape
    index = sum(padded[n // 3 :, n % 3 :][:height, :width] * (256 >> n) for n in range(9))
    return np.frombuffer(rule.table, np.uint8)[index].astype(int)


@seeded(120)
@given(st.tuples(sides, st.integers(3, 6)).flatmap(st.permutations), rules(), topologies, st.integers(0, 99))
def test_it_agrees_with_the_naive_stepper(size, rule, topology, seed):
    grid = soup(*size, rule, topology, seed)
    expected = naive_advance(live_cells(grid.extract()), rule, 3, size=size, topology=topology)
    assert grid.advance(3) == grid.generation == 3
    assert live_cells(grid.extract()) == expected
    assert grid.population == len(expected)


@needs_corpus
def test_it_agrees_with_golly_on_the_bounded_boards():
    assert bounded_cases()
    for case in bounded_cases():
        grid = Grid(case["width"], case["height"], case["rule"], case["topology"].replace("plane", "bounded"))
        grid.paste(read_pattern(case["rle"]))
        grid.advance(case["generations"])
        result = grid.extract()
        assert digest(result.cells() + np.array([result.x, result.y])) == case["digest"], case


@pytest.mark.parametrize("topology", ["torus", "bounded"])
@pytest.mark.parametrize("rule", ["Life", "HighLife", "AntiLife", "B2-a/S12", "B017/S01"])
def test_skipping_quiet_tiles_misses_nothing_between_edits(rule, topology):
    grid, rng = Grid(257, 321, rule, topology), np.random.default_rng(2)
    for _ in range(8):
        x, y = rng.choice([0, 58, 124, 250, 314], size=2)
        grid.randomize(0.4, rng, Box(x % 257, y, 8, 8))
        cells = as_array(grid)
        for generations in rng.integers(1, 14, size=2):
            grid.advance(generations)
            for _ in range(generations):
                cells = array_step(cells, grid.rule, topology)
        assert np.array_equal(as_array(grid), cells)


@pytest.mark.parametrize("orientation", range(4))
def test_a_glider_wakes_the_tiles_in_its_way_round_the_torus(orientation):
    grid = Grid(321, 321)
    grid.paste(GLIDER.oriented(orientation), 100, 100)
    start = grid.extract()
    grid.advance(4 * 321)
    assert live_cells(grid.extract()) == live_cells(start)


def test_a_cell_drawn_on_a_quiet_board_dies_and_stays_dead():
    grid = Grid(300, 300)
    grid.advance(10)
    grid.set_cells([(150, 150)], True)
    grid.advance(2)
    assert grid.population == 0


def test_a_board_that_has_settled_jumps_any_number_of_generations():
    grid = Grid(4096, 4096)
    grid.paste(read_pattern("3o!"), 4095, 10)
    assert grid.advance(10**30 + 1) == grid.generation == 10**30 + 1
    assert grid.bounds() == Box(0, 9, 1, 3)


def test_it_stops_on_time_at_a_whole_generation():
    grid, twin = soup(512, 512, "Seeds"), soup(512, 512, "Seeds")
    twin.advance(1)
    start = time.monotonic()
    done = grid.advance(10**9, seconds=0.02)
    assert time.monotonic() - start < 5
    twin.advance(done - 1)
    assert grid.to_bytes() == twin.to_bytes()


def test_a_paste_wraps_on_a_torus():
    grid = Grid(5, 5)
    grid.paste(GLIDER, -1, 10**30 + 4)
    assert live_cells(grid.extract()) == {(0, 4), (1, 0), (4, 1), (0, 1), (1, 1)}


@pytest.mark.parametrize(
    ("topology", "rle", "x", "needed"),
    [("torus", "7o!", 3, (7, 5)), ("bounded", "3o!", 3, (6, 5)), ("bounded", "3o!", -2, (7, 5))],
)
def test_a_paste_that_would_be_cropped_is_refused_with_the_size_it_needs(topology, rle, x, needed):
    grid = Grid(5, 5, topology=topology)
    with pytest.raises(DoesNotFit) as refusal:
        grid.paste(read_pattern(rle), x, 0)
    assert (refusal.value.width, refusal.value.height) == needed
    assert grid.population == 0


def test_cells_are_set_and_read_one_by_one():
    grid = Grid(70, 5)
    grid.set_cells([(0, 0), (63, 4), (64, 4)], True)
    grid.set_cells([(63, 4), (69, 1)], np.array([False, True]))
    assert grid.get_cells([(0, 0), (63, 4), (64, 4), (69, 1), (1, 1)]).tolist() == [True, False, True, True, False]
    with pytest.raises(DoesNotFit):
        grid.set_cells([(1, 1), (70, 0)], True)
    assert grid.population == 3
    assert grid.bounds() == Box(0, 0, 70, 5)


@seeded(40)
@given(boxes)
def test_every_view_of_a_box_shows_the_same_cells(box):
    grid = soup(131, 70)
    everything, cells = live_cells(grid.extract()), as_array(grid, box)
    inside = {(x + box.x, y + box.y) for y, x in np.argwhere(cells).tolist()}
    padded = np.pad(cells, ((0, 0), (0, -box.width % 32)))
    assert grid.bitmap(box) == np.packbits(padded, axis=1, bitorder="little").tobytes()
    assert live_cells(grid.extract(box)) == inside
    for outside, kept in ((False, everything - inside), (True, inside)):
        copy = Grid.from_bytes(grid.to_bytes())
        copy.erase(box, outside=outside)
        assert live_cells(copy.extract()) == kept


@pytest.mark.parametrize("shift", [0, 1, 2, 3, 5, 8])
def test_a_picture_shades_each_square_by_its_density(shift):
    grid, side = soup(131, 70), 1 << shift
    box = Box(-side, -side, 512, 512)
    counts = as_array(grid, box).reshape(512 // side, side, -1, side).sum(axis=(1, 3))
    assert np.array_equal(grid.picture(box, shift), np.ceil(counts * 255 / side**2))


def test_one_cell_shows_however_far_the_picture_is_zoomed_out():
    grid = Grid(9, 9)
    grid.set_cells([(8, 8)], True)
    assert grid.picture(Box(-(2**70), 0, 2**71, 2**70), 70).tolist() == [[0, 1]]


def test_randomize_fills_only_its_box_at_the_density_asked():
    grid = Grid(300, 300)
    grid.randomize(0.25, np.random.default_rng(1), Box(100, 100, 500, 200))
    assert grid.bounds() == Box(100, 100, 200, 200)
    assert grid.population == pytest.approx(10_000, rel=0.03)
    grid.randomize(1, np.random.default_rng(1))
    assert grid.population == 300 * 300


def test_a_saved_board_carries_on_as_the_original_does():
    grid = soup(100, 37, "B2-a/S12", "bounded")
    grid.generation = 2**70
    copy = universe_from_bytes(grid.to_bytes())
    for board in (grid, copy):
        board.advance(9)
    assert (copy.extract(), copy.topology) == (grid.extract(), "bounded")


@pytest.mark.parametrize("data", [b"", b"G\x02", b"G\x01nonsense", Grid(9, 9).to_bytes()[:-3]])
def test_a_damaged_board_is_refused(data):
    with pytest.raises(LifeError, match="board"):
        universe_from_bytes(data)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: Grid(2, 10),
        lambda: Grid(10, 4097),
        lambda: Grid(0, 10),
        lambda: Grid(10, 12, topology="sphere"),
        lambda: Grid(10, 10, topology="infinite"),
        lambda: Grid(10, 10, "B3/S23:T10,12"),
        lambda: Grid(10, 10, "B3/S23:K10*,10", "torus"),
        lambda: Grid(10, 10).advance(-1),
        lambda: Grid(10, 10).randomize(1.5, np.random.default_rng(1)),
    ],
)
def test_impossible_arguments_are_refused(mistake):
    with pytest.raises(LifeError):
        mistake()


def test_an_empty_board_has_no_bounds():
    grid = Grid(3, 3)
    grid.paste(Pattern.from_cells([]))
    assert (grid.bounds(), grid.extract().population) == (None, 0)
