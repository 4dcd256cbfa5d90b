import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import evolve, identify, read_pattern
from engine.analysis.on_grid import identity_on_grid
from engine.analysis.recurrence import find_recurrence
from tests.support.samples import GLIDER, GOSPER_GUN

STRIPES = "8o2$8o2$8o2$8o!"  # still on a torus of 8 by 8, and not on the plane


def on(grid, rle):
    bare = read_pattern(rle)
    return read_pattern(f"x = {bare.width}, y = {bare.height}, rule = B3/S23:{grid}\n{rle}")


@given(st.sampled_from(["T6,5", "P6,5"]), st.lists(st.text("bo", min_size=6, max_size=6), min_size=5, max_size=5))
def test_the_recurrence_is_the_first_generation_that_comes_back(grid, rows):
    pattern, states = read_pattern(f"x = 6, y = 5, rule = B3/S23:{grid}\n{'$'.join(rows)}!"), []
    found = find_recurrence(pattern, 30)
    while (state := {(x + pattern.x, y + pattern.y) for x, y in pattern.cells().tolist()}) not in states:
        states.append(state)
        pattern = evolve(pattern, 1)
    first = states.index(state)
    assert found == {"generation": first, "period": len(states) - first, "population": len(state)}


def test_there_is_no_recurrence_without_a_grid_or_without_time():
    assert find_recurrence(read_pattern(GLIDER), 30) is None
    assert find_recurrence(on("T0,20", GLIDER), 0.05) is None
    assert find_recurrence(on("T256,256", GLIDER), 0) is None


def test_identify_answers_for_the_plane_and_adds_the_grid():
    identity = identify(on("T8,8", STRIPES))
    assert identity.kind != "still life"
    assert identity.on_grid == {"generation": 0, "period": 1, "population": 32}


def test_a_glider_is_one_wherever_it_lies_on_a_torus():
    found = {identify(evolve(on("T12,12", GLIDER), generation)).apgcode for generation in range(48)}
    assert found == {"xq4_153"}


@pytest.mark.parametrize(
    ("grid", "rle", "summary"),
    [
        ("T8,8", STRIPES, "still life, 32 cells"),
        ("T64,64", GLIDER, "glider, c/4 diagonal"),
        ("P64,64", "3o!", "blinker, period 2"),
        ("T256,256", GOSPER_GUN, "glider gun, period 30"),
        ("T3,5", "3o!", "dies out at generation 5"),
        ("P6,6", GLIDER, "settles at generation 7 with 4 cells"),
    ],
)
def test_on_its_grid_a_pattern_is_what_it_is_seen_to_be_there(grid, rle, summary):
    pattern = on(grid, rle)
    assert identity_on_grid(pattern, identify(pattern)).summary == summary
