from dataclasses import replace

import numpy as np
import pytest

from engine import Grid, evolve, read_pattern, write_pattern
from engine.errors import DoesNotFit, OutOfTime
from engine.evolution import universe_for
from engine.rule.neighbourhoods import MOORE
from tests.support.golly import golly_evolve
from tests.support.naive import live_cells
from tests.support.services import needs_golly


def test_the_result_keeps_the_inputs_coordinates_and_description():
    glider = read_pattern("#CXRLE Pos=10,-20 Gen=6\n#N Glider\nbo$2bo$3o!")
    shares = []
    later = evolve(glider, 400, progress=shares.append)
    assert live_cells(later) == {(x + 100, y + 100) for x, y in live_cells(glider)}
    assert (later.name, later.generation, shares[-1]) == ("Glider", 406, 1)


def test_the_t_tetromino_has_twelve_cells_at_generation_nine():
    assert evolve(read_pattern("3o$bo!"), 9).population == 12


def test_a_grid_suffix_chooses_the_board():
    glider = read_pattern("x = 3, y = 3, rule = B3/S23:T8,8\nbo$2bo$3o!")
    assert evolve(glider, 32) == replace(glider, generation=32)


@pytest.mark.parametrize(
    ("header", "corner"),
    [
        ("x = 3, y = 2", (4, 3)),
        ("x = 0, y = 0", (0, 0)),
        ("x = 11, y = 2", (0, 0)),
        ("#CXRLE Pos=-4,-2\nx = 3, y = 2", (1, 2)),
    ],
)
def test_a_pattern_lies_on_its_grid_where_golly_puts_it(header, corner):
    assert universe_for(read_pattern(f"{header}, rule = B3/S23:P10,9\n3o$bo!")).bounds()[:2] == corner


@needs_golly
@pytest.mark.parametrize("grid", ["P10,9", "P9,12", "T11,8"])
@pytest.mark.parametrize("size", ["x = 3, y = 3", "x = 6, y = 4", "x = 0, y = 0", "x = 30, y = 3", "x = 0, y = 3"])
def test_a_pattern_on_a_grid_evolves_as_in_golly(grid, size):
    text = f"{size}, rule = B3/S23:{grid}\nb2o$2o$bo!\n"
    assert evolve(read_pattern(text), 14).body == golly_evolve(text, 14).body


@needs_golly
def test_every_hensel_letter_means_what_it_does_in_golly():
    soup = Grid(60, 60)
    for count in range(1, 8):
        soup.randomize(count / 8, np.random.default_rng(count))
        for letter in MOORE.arrangements[count]:
            runs = write_pattern(soup.extract()).split("\n", 1)[1]
            text = f"x = 60, y = 60, rule = B{count}{letter}/S{count}-{letter}:T60,60\n{runs}"
            assert evolve(read_pattern(text), 1).body == golly_evolve(text, 1).body, f"{count}{letter}"


def test_b0_fills_a_grid_and_is_emulated_on_the_plane():
    assert evolve(read_pattern("x = 0, y = 0, rule = B0/S:T5\n!"), 1).population == 25
    assert evolve(read_pattern("x = 1, y = 1, rule = B0/S\no!"), 1).population == 9


def test_cells_off_a_bounded_grid_are_not_dropped_silently():
    with pytest.raises(DoesNotFit, match="7 x 5"):
        evolve(read_pattern("x = 7, y = 1, rule = B3/S23:P5\n7o!"), 1)


def test_it_gives_up_when_the_time_is_spent():
    with pytest.raises(OutOfTime, match=r"0\.05 seconds"):
        evolve(read_pattern("x = 3, y = 3, rule = B3/S23:T8,8\nbo$2bo$3o!"), 10**15, seconds=0.05)
