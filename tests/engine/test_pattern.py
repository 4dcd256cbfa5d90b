from dataclasses import replace
from functools import partial
from io import StringIO

import numpy as np
import pytest

from engine import Grid, InfinitePlane, Pattern, evolve, identify, population_series, read_pattern, write_pattern
from engine.errors import LifeError, PatternTooLarge
from engine.pictures import render
from tests.support.naive import cells_from, live_cells
from tests.support.samples import GLIDER


@pytest.mark.parametrize("far", [7, 10**18])
def test_cells_in_any_order_are_sorted_and_measured_from_their_corner(far):
    pattern = Pattern.from_cells([(far, far), (-2, 3), (far, 3), (-2, 3)])
    assert pattern.cells().tolist() == [[0, 0], [far + 2, 0], [far + 2, far - 3]]
    assert (pattern.x, pattern.y, pattern.width, pattern.height, pattern.population) == (-2, 3, far + 3, far - 2, 3)


@pytest.mark.parametrize(
    ("orientation", "rows"),
    [(1, ("OOO", "..O")), (2, ("O..", "OOO")), (4, ("OO", "O.", "O.")), (5, ("OO", ".O", ".O"))],
)
def test_an_orientation_swaps_the_axes_before_it_mirrors(orientation, rows):
    hook = Pattern.from_cells(list(cells_from("OOO", "O..")))
    assert live_cells(hook.oriented(orientation)) == cells_from(*rows)


def test_cells_that_cannot_be_held_are_refused():
    with pytest.raises(PatternTooLarge):
        Pattern.from_cells([(2 * 10**18, 0)])
    with pytest.raises(LifeError, match="pairs"):
        Pattern.from_cells([(10**30, 0)])


@pytest.mark.parametrize("as_tree", [False, True])
def test_an_array_goes_in_and_comes_out_whole_or_in_part(as_tree):
    rows = np.pad(np.random.default_rng(1).integers(0, 3, (37, 50), np.uint8), ((2, 1), (5, 0)))
    pattern = Pattern.from_numpy(rows, "/2/3")
    pattern = replace(pattern, body=pattern.body.tree()) if as_tree else pattern
    assert pattern.box == (5, 2, 50, 37)
    assert pattern.to_numpy().dtype == np.uint8
    assert np.array_equal(pattern.to_numpy(), rows[2:-1, 5:])
    assert np.array_equal(pattern.to_numpy((0, 0, 55, 40)), rows)
    assert np.array_equal(pattern.to_numpy((20, 0, 9, 21)), rows[:21, 20:29])
    assert not pattern.to_numpy((-9, -9, 3, 3)).any()


@pytest.mark.parametrize("rows", [[[0, 1], [1, 1]], np.array([[0.0, 1.0], [1.0, 1.0]]), [[False, True], [True, True]]])
def test_lists_whole_floats_and_booleans_are_arrays_of_states(rows):
    assert Pattern.from_numpy(rows) == read_pattern("bo$2o!")


def test_an_empty_array_is_an_empty_pattern():
    assert Pattern.from_numpy(np.zeros((4, 4))).to_numpy().shape == (0, 0)


@pytest.mark.parametrize(
    ("rows", "complaint"),
    [([1, 0], r"shape \(2,\)"), ([[0.5]], "whole"), ([["o"]], "whole"), ([[256]], "256"), ([[-1]], "-1"), ([[2]], "2")],
)
def test_what_is_no_array_of_the_rules_states_is_refused(rows, complaint):
    with pytest.raises(LifeError, match=complaint):
        Pattern.from_numpy(rows)


def test_an_array_too_large_to_make_is_refused_with_its_size():
    with pytest.raises(PatternTooLarge, match=r"1,000,001 by 1,000,001 cells would take 931\.3 GiB"):
        Pattern.from_cells([(0, 0), (10**6, 10**6)]).to_numpy()


def test_turning_and_mirroring_agree_with_numpy():
    hook = read_pattern("4o$o!")
    for quarters in range(-1, 5):
        assert np.array_equal(hook.turned(quarters).to_numpy(), np.rot90(hook.to_numpy(), -quarters))
    assert np.array_equal(hook.mirrored().to_numpy(), np.fliplr(hook.to_numpy()))
    assert np.array_equal(hook.mirrored(top_to_bottom=True).to_numpy(), np.flipud(hook.to_numpy()))


def test_patterns_combine_where_they_lie():
    left, right = Pattern.from_numpy([[1, 2, 1]], "/2/3"), Pattern.from_numpy([[1, 2, 2]], "/2/3").shifted(1, 0)
    results = [left | right, left & right, left - right, left ^ right, left - left]
    rows = [result.to_numpy((0, 0, 4, 1))[0].tolist() for result in results]
    assert rows == [[1, 1, 2, 2], [0, 2, 1, 0], [1, 0, 0, 0], [1, 0, 0, 2], [0, 0, 0, 0]]


def test_the_same_cells_are_known_whatever_their_name_and_generation():
    glider = read_pattern(f"#N Glider\n{GLIDER}")
    later = evolve(read_pattern(GLIDER), 4)
    assert later.same_cells(glider.shifted(1, 1))
    assert later.same_cells(glider, anywhere=True)
    assert not later.same_cells(glider)
    assert not later.same_cells(glider.turned(), anywhere=True)


def test_a_path_is_read_as_its_file(tmp_path):
    (path := tmp_path / "glider.rle").write_text(GLIDER, "utf-16")
    assert read_pattern(path) == read_pattern(GLIDER)


@pytest.mark.parametrize("name", ["glider.rle", "C:\\My patterns\\GUN.MC", "guns/big.cells\n"])
def test_a_files_name_is_told_from_its_contents(name):
    with pytest.raises(LifeError, match="a file's name, not its contents"):
        read_pattern(name)


@pytest.mark.parametrize("given", [GLIDER, np.ones((2, 2)), None])
def test_what_is_no_pattern_is_told_how_to_become_one(given):
    runs = (partial(evolve, generations=0), partial(population_series, generations=4))
    for function in (*runs, identify, render, write_pattern, read_pattern(GLIDER).__or__):
        with pytest.raises(TypeError, match=r"Give a Pattern.*read_pattern.*from_numpy"):
            function(given)


def test_an_open_file_is_told_what_is_read():
    with pytest.raises(TypeError, match="its Path, not a StringIO"):
        read_pattern(StringIO(GLIDER))


def test_cells_come_in_any_collection_but_only_as_pairs():
    glider = read_pattern(GLIDER)
    rows, pairs = glider.to_numpy(), list(map(tuple, glider.cells()))
    assert Pattern.from_cells(set(pairs)) == Pattern.from_cells(iter(pairs)) == glider
    for wrong in (np.nonzero(rows), np.ones((4, 4)), [(0, 0, 1), (5, 5, 1)]):
        with pytest.raises(LifeError, match="each pair should be a row"):
            Pattern.from_cells(wrong)


@pytest.mark.parametrize("box", [(1, 2, 3, 4), np.array([1, 2, 3, 4])])
def test_any_four_whole_numbers_are_a_box(box):
    for board in (Grid(8, 8), InfinitePlane()):
        board.randomize(1, box=box)
        assert board.extract(box).box == (1, 2, 3, 4)
        assert board.extract().to_numpy(box).tolist() == [[1, 1, 1]] * 4


def test_a_box_that_is_none_or_too_large_is_refused():
    for wrong in ((4, 4), (0, 0, 1.5, 1), 4):
        with pytest.raises(LifeError, match="four whole numbers"):
            read_pattern(GLIDER).to_numpy(wrong)
    with pytest.raises(PatternTooLarge, match=r"4\.0 GiB"):
        read_pattern(GLIDER).to_numpy(np.array([0, 0, 2**16, 2**16], np.int32))
