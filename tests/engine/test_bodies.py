import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import InfinitePlane, Pattern, read_pattern
from engine.bodies import Tree
from engine.errors import PatternTooLarge

coordinates = st.integers(-40, 40) | st.integers(-(10**18), 10**18)
cell_lists = st.lists(st.tuples(coordinates, coordinates), max_size=30)


@settings(max_examples=60)
@given(cell_lists, st.integers(0, 7))
def test_a_tree_holds_and_turns_the_same_cells_as_a_list(cells, orientation):
    tree, listed = Tree.from_cells(cells).oriented(orientation), Pattern.from_cells(cells).oriented(orientation)
    assert (tree.width, tree.height, tree.population) == (listed.width, listed.height, listed.population)
    assert np.array_equal(tree.cells(), listed.cells())
    assert tree == Tree.from_cells(listed.cells())


def test_trees_of_one_size_and_population_differ_by_their_cells():
    glider = Tree.from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])
    assert glider != glider.oriented(1)


def test_a_tree_too_large_to_list_says_so():
    nodes = [f"{level} {level - 3} {level - 3} {level - 3} {level - 3}" for level in range(4, 101)]
    solid = read_pattern("\n".join(["[M2]", "********$" * 8, *nodes]))
    assert (solid.width, solid.population) == (2**100, 4**100)
    with pytest.raises(PatternTooLarge):
        solid.cells()


def test_a_small_tree_that_would_be_vast_once_moved_is_refused():
    rng, lines = np.random.default_rng(0), ["[M2]", *("." * (tile % 8) + "*$" for tile in range(200))]
    for level in range(4, 40):
        lines += [f"{level} {' '.join(map(str, row))}" for row in rng.integers(-200, 0, (200, 4)) + len(lines)]
    with pytest.raises(PatternTooLarge, match="quadtree nodes"):
        InfinitePlane().paste(read_pattern("\n".join(lines)), 12345, 54321)
