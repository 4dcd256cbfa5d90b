import numpy as np
import pytest

from engine import Grid, InfinitePlane, LifeError, evolve, identify, population_series, read_pattern, write_pattern
from engine.evolution import universe_for
from engine.geometry import Box
from engine.population import as_array
from tests.support.samples import GOSPER_GUN


def soup_on(board):
    universe = universe_for(read_pattern(f"x = 0, y = 0, rule = {board}\n!"))
    universe.randomize(0.4, box=Box(0, 0, 16, 16), seed=7)
    return universe


@pytest.mark.parametrize("board", ["Life", "Life:T17,16", "Life:K16*,19", "Life:T0,16", "/2/3:P16,16"])
def test_a_pattern_that_keeps_its_grid_runs_as_the_board_does(board):
    universe = soup_on(board)
    pattern = read_pattern(write_pattern(universe.extract(keep_grid=True)))
    populations = [universe.population]
    for _ in range(14):
        universe.advance(7)
        populations.append(universe.population)
    assert population_series(pattern, 100, 7).tolist() == populations
    assert evolve(pattern, 98).same_cells(universe.extract(keep_grid=True))
    assert universe.extract().grid is None


def test_a_soup_is_identified_on_its_torus():
    grid = soup_on("Life:T16,16")
    found = identify(grid.extract(keep_grid=True)).on_grid
    seen = {}
    while (cells := grid.bitmap(Box(0, 0, 16, 16))) not in seen:
        seen[cells] = grid.generation
        grid.advance(1)
    assert (found["generation"], found["period"]) == (seen[cells], grid.generation - seen[cells])


def test_a_seed_gives_the_same_soup():
    def soup(*arguments, **options):
        grid = Grid(32, 32)
        grid.randomize(0.5, *arguments, **options)
        return grid.extract()

    assert soup(seed=0) == soup(seed=0) == soup(0) == soup(np.random.default_rng(0)) != soup(seed=1)
    assert soup() != soup()
    for wrong in ({"seed": -1}, {"seed": 1, "rng": np.random.default_rng(1)}):
        with pytest.raises(LifeError, match="A seed is"):
            InfinitePlane().randomize(0.5, box=Box(0, 0, 4, 4), **wrong)


def test_steps_and_populations_may_be_huge():
    series = population_series(read_pattern(GOSPER_GUN), 6 * 10**19, 3 * 10**19)
    assert series.tolist() == [36, 36 + 5 * 10**18, 36 + 10**19]
    assert as_array([1, 2]).dtype == np.int64


def test_a_series_has_its_start_a_step_and_a_time_limit():
    blinker = read_pattern("3o!")
    assert population_series(blinker, 0).tolist() == population_series(blinker, 4, 5).tolist() == [3]
    with pytest.raises(LifeError, match="A step is"):
        population_series(blinker, 4, 0)
    with pytest.raises(LifeError, match="Only 0 of 4"):
        population_series(blinker, 4, seconds=0)
