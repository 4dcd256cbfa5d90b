import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Box, Grid, InfinitePlane, LifeError, Pattern, Rule, read_pattern, universe_from_bytes
from engine.bodies import Tree
from tests.support.corpus import corpus_bytes
from tests.support.naive import live_cells, naive_advance

GLIDER = read_pattern("bo$2bo$3o!")
GUN = read_pattern(
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!"
)

quickly = settings(max_examples=40, deadline=None, derandomize=True)
coordinates = st.integers(-70, 70)
boxes = st.builds(Box, coordinates, coordinates, st.integers(0, 140), st.integers(0, 140))
places = st.sampled_from([0, 2**31, -(2**62), 10**18, 2**63, -(10**40)]).flatmap(
    lambda far: st.integers(far - 40, far + 40)
)
rules = st.one_of(
    st.sampled_from(["B3/S23", "B2-a/S12", "B3/S2-i34q", "B1e2ck3-jr/S01c2-k4iw5y7e"]),
    st.builds("B{}/S{}".format, st.text("12345678", max_size=4), st.text("012345678", max_size=6)),
).map(Rule.parse)


@st.composite
def soups(draw, side=100):
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    shape = draw(st.integers(1, side)), draw(st.integers(1, side))
    cells = np.argwhere(rng.random(shape) < draw(st.sampled_from([0.01, 0.35, 0.7, 1])))
    return set(map(tuple, (cells + np.array([draw(coordinates), draw(coordinates)])).tolist()))


def plane_of(cells, rule="B3/S23"):
    plane = InfinitePlane(rule)
    plane.set_cells(list(cells), True)
    return plane


def plane_with(pattern, x=0, y=0):
    plane = InfinitePlane(pattern.rule)
    plane.paste(pattern, x, y)
    return plane


def cells_of(plane):
    return live_cells(plane.extract())


def within(box, cells):
    return {(x, y) for x, y in cells if box.x <= x < box.right and box.y <= y < box.bottom}


def dense(cells, box):
    array = np.zeros((box.height, box.width), int)
    for x, y in within(box, cells):
        array[y - box.y, x - box.x] = 1
    return array


@quickly
@given(soups(side=14), rules, st.lists(st.integers(0, 9), min_size=1, max_size=3))
def test_it_agrees_with_the_naive_rule(cells, rule, steps):
    plane = plane_of(cells, rule)
    for generations in steps:
        assert plane.advance(generations) == generations
        cells = naive_advance(cells, rule, generations)
        assert cells_of(plane) == cells
        assert plane.population == len(cells)
    assert plane.generation == sum(steps)


@quickly
@given(soups(side=40), rules, st.lists(st.integers(1, 70), min_size=1, max_size=3))
def test_long_and_uneven_jumps_agree_with_a_grid_too_wide_to_reach_the_edge_of(cells, rule, steps):
    grid, plane = Grid(660, 660, rule, "bounded"), plane_of({(x + 310, y + 310) for x, y in cells}, rule)
    grid.set_cells([(x + 310, y + 310) for x, y in cells], True)
    for generations in steps:
        grid.advance(generations)
        plane.advance(generations)
        assert plane.bitmap(Box(0, 0, 660, 660)) == grid.bitmap(Box(0, 0, 660, 660))
        assert (plane.population, plane.bounds()) == (grid.population, grid.bounds())


def test_a_gosper_gun_has_fired_a_glider_every_thirty_of_a_billion_generations():
    plane, early = plane_with(GUN), 10**9 % 30 + 30
    plane.advance(10**9)
    assert plane.population == len(naive_advance(live_cells(GUN), GUN.rule, early)) + 5 * (10**9 - early) // 30


def test_a_glider_is_a_quarter_of_a_googol_away_after_a_googol_of_generations():
    plane = plane_with(GLIDER)
    plane.advance(10**100)
    assert plane.bounds() == Box(10**100 // 4, 10**100 // 4, 3, 3)
    assert plane.extract().body == GLIDER.body


def test_a_population_past_sixty_four_bits_is_exact():
    plane = plane_of({(0, 0)}, "B1357/S1357")
    plane.advance(int("01" * 30, 2))  # each lone 1 in the binary generation makes eight copies
    assert plane.population == 8**30


def test_an_empty_plane_stays_empty():
    plane = InfinitePlane()
    assert plane.advance(10**30, seconds=0.01) == 10**30
    assert (plane.population, plane.bounds(), plane.extract().population) == (0, None, 0)


@pytest.mark.parametrize("generations", [-1, 10**301], ids=["negative", "absurd"])
def test_an_impossible_number_of_generations_is_refused(generations):
    with pytest.raises(LifeError) as refusal:
        plane_with(GLIDER).advance(generations)
    assert refusal.value.code == "invalid_generations"


def test_a_pattern_cannot_be_put_beyond_the_plane():
    with pytest.raises(LifeError, match="leave the plane"):
        plane_with(GLIDER, x=2**1030)


@quickly
@given(soups(), soups(), st.integers(0, 1000))
def test_cells_read_back_as_they_were_set(before, touched, seed):
    plane, touched = plane_of(before), sorted(touched)
    alive = np.random.default_rng(seed).random(len(touched)) < 0.5
    plane.set_cells(touched, alive)
    expected = before - set(touched) | {cell for cell, state in zip(touched, alive, strict=True) if state}
    asked = [*before, *touched, (2**40, 0), (0, -(2**63))]
    assert cells_of(plane) == expected
    assert plane.get_cells(asked).tolist() == [cell in expected for cell in asked]


def test_cells_at_the_ends_of_sixty_four_bits_are_told_apart_on_a_yet_larger_plane():
    plane, ends = plane_with(GLIDER, x=2**64), [(2**63 - 1, -(2**63)), (-(2**63), 5)]
    plane.set_cells(ends, True)
    assert plane.get_cells([*ends, (-1, 0), (0, 5), (1, 0)]).tolist() == [True, True, False, False, False]
    assert plane.bounds() == Box(-(2**63), -(2**63), 2**63 + 2**64 + 3, 2**63 + 6)


@quickly
@given(soups(), soups(), places, places, st.booleans())
def test_a_paste_adds_its_cells_at_any_position(first, second, x, y, as_tree):
    plane, expected = InfinitePlane(), set()
    for offset, cells in enumerate((first, second)):
        listed = Pattern.from_cells(list(cells))
        plane.paste(Pattern(Tree.from_cells(list(cells))) if as_tree else listed, x + 7 * offset, y)
        expected |= {(x + 7 * offset + dx, y + dy) for dx, dy in listed.cells().tolist()}
    assert cells_of(plane) == expected


@quickly
@given(soups(), boxes, st.booleans())
def test_erasing_and_extracting_cut_along_the_edge_of_the_box(cells, box, outside):
    plane = plane_of(cells)
    assert live_cells(plane.extract(box)) == within(box, cells)
    plane.erase(box, outside=outside)
    assert cells_of(plane) == (within(box, cells) if outside else cells - within(box, cells))


@quickly
@given(soups(), boxes)
def test_a_bitmap_has_a_bit_for_each_cell_and_empty_padding(cells, box):
    expected = np.pad(dense(cells, box), ((0, 0), (0, -box.width % 32)))
    assert plane_of(cells).bitmap(box) == np.packbits(expected, bitorder="little").tobytes()


@settings(quickly, max_examples=100)
@given(soups(), st.integers(0, 9), boxes)
def test_a_picture_is_shaded_by_density(cells, shift, about):
    columns, rows = (about.width >> shift) + 2, (about.height >> shift) + 1
    box = Box(about.x >> shift << shift, about.y >> shift << shift, columns << shift, rows << shift)
    live = dense(cells, box).reshape(rows, 2**shift, columns, 2**shift).sum(axis=(1, 3))
    assert np.array_equal(plane_of(cells).picture(box, shift), np.ceil(255 * live / 4**shift))


def test_one_glider_shows_in_a_picture_however_far_out():
    side = 2**600
    assert plane_with(GLIDER, -side, 0).picture(Box(-side, -side, 2 * side, 2 * side), 600).tolist() == [[0, 0], [1, 0]]


@quickly
@given(soups(), rules, places, st.integers(0, 10**30))
def test_saved_bytes_give_the_same_plane(cells, rule, x, generation):
    plane = plane_with(Pattern.from_cells(list(cells), rule), x, -3)
    plane.generation = generation
    assert universe_from_bytes(plane.to_bytes()).extract() == plane.extract()


@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: b"P\x09" + data[2:], lambda data: data[:2]])
def test_damaged_bytes_are_refused(damage):
    with pytest.raises(LifeError) as refusal:
        InfinitePlane.from_bytes(damage(plane_with(GUN).to_bytes()))
    assert refusal.value.code == "unreadable_board"


def test_283_million_cells_are_moved_turned_cut_and_saved_without_being_listed():
    giant = read_pattern(corpus_bytes("fangtian-p72-lepagun.mc.gz"))
    plane = plane_with(giant.oriented(5), 12345, -777)
    assert (plane.population, plane.bounds()) == (283_094_972, Box(12345, -777, giant.height, giant.width))
    assert InfinitePlane.from_bytes(plane.to_bytes()).extract().oriented(6).body == giant.body

    box = Box(100_003, 50_001, 500_000, 400_000)
    piece = plane.extract(box)
    plane.erase(box)
    assert 0 < piece.population == giant.population - plane.population
    plane.paste(piece, piece.x, piece.y)
    assert plane.extract().body == giant.oriented(5).body
