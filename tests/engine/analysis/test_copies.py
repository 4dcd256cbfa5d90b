import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import Box, Grid, LifeError, Pattern, evolve, read_pattern
from engine.analysis.copies import find_copies, forms_of, take_copies
from engine.analysis.pieces import cut_up
from tests.support.corpus import corpus_bytes
from tests.support.samples import GLIDER, GOSPER_GUN
from tests.support.strategies import cell_sets, seeded

BLOCK, BLINKER, EATER = "2o$2o!", "3o!", "2o$obo$2bo$2b2o!"
PULSAR = "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401"
OBJECTS = [BLOCK, BLINKER, EATER, GLIDER, PULSAR, "xq4_6frc", "xq4_27deee6", "xp15_4r4z4r4", "xp2_318c", "xs6_39c"]


def together(*placed, rule="Life"):
    cells = np.concatenate([pattern.cells() + np.array((x, y)) for pattern, x, y in placed])
    return Pattern.from_cells(cells, rule)


def copies(part, whole, *torus):
    part, whole = (read_pattern(each) if isinstance(each, str) else each for each in (part, whole))
    return [tuple(box) for box in (find_copies(part, whole, *torus) + np.array((whole.x, whole.y, 0, 0))).tolist()]


@seeded(15)
@given(st.lists(st.tuples(st.sampled_from(OBJECTS), st.integers(0, 15), st.integers(0, 7)), min_size=1, max_size=8))
def test_each_object_is_found_where_it_was_put_in_any_phase_and_orientation_and_nowhere_else(chosen):
    placed = [(evolve(read_pattern(rle), age).oriented(turn), 20 * n, -n) for n, (rle, age, turn) in enumerate(chosen)]
    for sought in OBJECTS:
        put = [(x, y, p.width, p.height) for (p, x, y), (rle, *_) in zip(placed, chosen, strict=True) if rle == sought]
        assert sorted(copies(sought, together(*placed))) == put


@pytest.mark.parametrize(
    ("part", "whole", "count"),
    [
        (BLOCK, "2ob2o$2ob2o!", 2),  # a bi-block
        (BLOCK, "2o$2o$2b2o$2b2o!", 0),  # a beacon
        (BLOCK, "2o$2o2$4o$o2bo!", 0),  # it holds the table still
        (BLOCK, "3o$2o!", 0),
        (BLINKER, "xp2_s01110szw222", 4),  # a traffic light
        ("xp2_s01110szw222", "3o!", 0),
        ("2o$o!", "xs6_39c", 0),  # half of an aircraft carrier
        (BLOCK, GOSPER_GUN, 2),
        (BLOCK, "x = 2, y = 2, rule = HighLife\n2o$2o!", 0),
        (BLOCK, "x = 0, y = 0\n!", 0),
        ("b2o$2o$bo!", "bo$3o$o8b2o$9b2o!", 1),  # an R-pentomino
    ],
)
def test_only_what_is_separate_counts(part, whole, count):
    assert len(copies(part, whole)) == count


@seeded(40)
@given(cell_sets(reach=7, min_size=1))
def test_any_cells_are_cut_into_the_same_pieces_however_they_are_turned(cells):
    pattern = Pattern.from_cells(list(cells))
    assert len({tuple(sorted(cut_up(pattern.oriented(turn)).pieces["key"])) for turn in range(8)}) == 1


def test_so_is_a_real_oscillator_in_which_the_order_of_reading_would_matter():
    oscillator = read_pattern(corpus_bytes("nontnosedp8.rle"))
    assert len({tuple(sorted(cut_up(oscillator.oriented(turn)).pieces["key"])) for turn in range(8)}) == 1


def test_a_gun_is_found_in_any_phase_whatever_it_or_the_copy_has_fired():
    gun = read_pattern(GOSPER_GUN)
    for age in range(30):
        assert len(copies(evolve(gun, 7 * age), evolve(gun, 100 + age).oriented(age % 8))) == 1
    assert copies(evolve(gun, 95), together((gun, 5, 5), (read_pattern(EATER), 39, 25))) == [(5, 5, 36, 9)]


def test_several_objects_are_found_only_as_they_lie_to_one_another():
    block, eater = read_pattern(BLOCK), read_pattern(EATER)
    pair, other = together((block, 0, 0), (eater, 6, 0)), together((block, 0, 0), (eater, 7, 0))
    assert copies(pair, together((other, 0, 0), (pair.oriented(6), 30, 2))) == [(30, 2, 4, 10)]


def test_copies_that_share_a_piece_are_taken_once():
    count, rest = take_copies(
        forms_of(read_pattern("2o3b2o$2o3b2o!")), cut_up(read_pattern("2o3b2o3b2o$2o3b2o3b2o!")).pieces
    )
    assert (count, len(rest)) == (1, 1)


def test_a_glider_is_found_once_as_it_crosses_the_corner_of_a_torus():
    grid = Grid(12, 10)
    grid.paste(read_pattern(GLIDER), 8, 6)
    for step in range(6):
        assert copies(GLIDER, grid.extract(), Box(0, 0, 12, 10)) == [((8 + step) % 12, (6 + step) % 10, 3, 3)]
        grid.advance(4)


def test_states_count_but_harmless_marks_do_not():
    ship = read_pattern("x = 2, y = 2, rule = /2/3\n2A$2B!")
    board = read_pattern("x = 12, y = 2, rule = /2/3\nAB3.2A3.AB$AB3.2A3.BA!")
    assert copies(ship, board) == [(0, 0, 2, 2)]
    marked = read_pattern("x = 5, y = 3, rule = LifeHistory\n5B$2B2AB$2B2CB!", all_states=True)
    assert copies(BLOCK, marked) == [(2, 1, 2, 2)]


def test_an_orientation_that_the_rule_tells_apart_is_another_object():
    leaning = read_pattern("x = 2, y = 2, rule = B2/S0123456H\no$bo!")
    assert [len(copies(leaning, leaning.oriented(turn))) for turn in (0, 1)] == [1, 0]


def test_the_gliders_of_a_real_pattern_are_those_that_a_plain_scan_finds_standing_clear():
    whole = read_pattern(corpus_bytes("primer.rle"))
    rows = np.pad(whole.body.array() > 0, 2)
    windows = np.lib.stride_tricks.sliding_window_view(rows, (7, 7))
    phases = [evolve(read_pattern(GLIDER), age).oriented(turn).body.array() > 0 for age in (0, 1) for turn in range(8)]
    clear = {(x, y) for phase in phases for y, x in np.argwhere((windows == np.pad(phase, 2)).all(axis=(2, 3)))}
    found = {(x - whole.x, y - whole.y) for x, y, *_ in copies(GLIDER, whole)}
    assert len(clear) > 30
    assert clear <= found
    assert all(any((windows[y, x, 1:6, 1:6] == np.pad(phase, 1)).all() for phase in phases) for x, y in found)


@pytest.mark.parametrize(("rle", "message"), [("x = 0, y = 0\n!", "no live cells"), ("20001o!", "up to 20,000 cells")])
def test_what_cannot_be_looked_for_says_why(rle, message):
    with pytest.raises(LifeError, match=message):
        forms_of(read_pattern(rle))


def test_the_numbers_that_the_library_stores_for_a_piece_stay_the_same():
    assert cut_up(read_pattern(GLIDER)).pieces[["key", "shape"]].tolist() == [
        (-8096042335451752857, -7958253825918772971)
    ]
