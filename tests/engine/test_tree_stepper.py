"""Decision trees on a finite board."""

import numpy as np
import pytest

from engine import Box, Grid, Rule
from engine.bodies import cells_of
from engine.evolution import new_universe
from engine.grid.steppers import STEPPERS
from engine.grid.tree_stepper import TreeStepper
from engine.rule.marked.history import HistoryProgram
from engine.rule.programs import GenerationsProgram, TreeProgram
from engine.space import Space
from tests.support.naive import naive_tree
from tests.support.soups import on_grid, soup


@pytest.mark.parametrize("topology", ["torus", "bounded"])
@pytest.mark.parametrize("shape", [(3, 3), (17, 65), (32, 128), (50, 200)])
@pytest.mark.parametrize(
    "name", ["WireWorld", "Langtons-Ant", "LifeSuper", "B2/S34HSuper", "LifeHistory", "B2/S34HHistory"]
)
def test_a_grid_does_what_the_tree_says_through_edits(name, shape, topology):
    rule, grid = Rule.parse(name), Grid(*shape[::-1], name, topology)
    rows, rng = np.zeros(shape, np.uint8), np.random.default_rng(0)
    for generations in (1, 2, 37, 20):
        patch = np.zeros(shape, np.uint8)
        patch[:9, :9] = rng.choice([1, 1, 3, rng.integers(rule.states)], patch[:9, :9].shape)
        patch = np.roll(patch, rng.integers(99, size=2), (0, 1))
        grid.set_states(*cells_of(patch))
        grid.advance(generations)
        rows = naive_tree(np.where(patch, patch, rows), rule.tree, generations, wraps=topology == "torus")
        assert (grid.states(Box(0, 0, *shape[::-1])) == rows).all()


@pytest.mark.parametrize("suffix", [":K200*,50", ":K200,50*+1", ":C200,50", ":S130", ":T200+70,50", ":T200,50-21"])
def test_ships_cross_every_seam_as_they_do_on_bit_planes(suffix, monkeypatch):
    def run():
        board = new_universe(Rule.parse("Brian's Brain"), Space.parse(suffix))
        board.set_states(*cells_of(soup([0, 0, 1], (24, 24))))
        board.advance(150)
        return board.states(board.space.extent)

    on_planes = run()
    monkeypatch.setitem(STEPPERS, GenerationsProgram, TreeStepper)
    assert on_planes.any()
    assert (run() == on_planes).all()


@pytest.mark.parametrize("suffix", [":T200,150", ":P130,70", ":K128*,70", ":C70,130", ":S130", ":T200+70,50"])
@pytest.mark.parametrize("name", ["LifeHistory", "B2-a/S12History", "B13/S02VHistory", "AntiLifeHistory"])
def test_history_on_bit_planes_does_what_its_tree_does_while_it_settles(name, suffix, monkeypatch):
    def run():
        board = new_universe(Rule.parse(name), Space.parse(suffix))
        box = board.space.extent
        board.set_states(*cells_of(soup([0] * 30 + [1, 2, 3, 4, 5] * 4 + [6], (box.height, box.width))))
        for generations in (1, 2, 500, 7):
            board.advance(generations)
            yield board.states(box)
            board.set_states([(0, 0), (1, 0), (2, 0), (0, 2)], [5, 1, 3, 6])

    on_planes = list(run())
    monkeypatch.setitem(STEPPERS, HistoryProgram, TreeStepper)
    assert np.array_equal(list(run()), on_planes)


@pytest.mark.parametrize("name", ["LifeSuper", "LifeHistory"])
def test_a_board_that_repeats_jumps_any_distance(name):
    rows = np.pad(np.full((1, 3), 5, np.uint8), 5)
    assert (on_grid(rows, name, 10**18 + 1) == on_grid(rows, name, 3)).all()
    assert (on_grid(rows, name, 10**18) == on_grid(rows, name, 2)).all()


def test_a_new_family_is_one_class_and_one_line(monkeypatch):
    class Cycle(Rule):
        """Every cell that is not empty counts 1, 2, 3 and starts again."""

        states = 4
        program = TreeProgram(4, 4, np.array([[0, 2, 3, 1], *([row] * 4 for row in range(4))], np.uint32))

        @classmethod
        def read(cls, text):
            return cls() if text == "Toy cycle" else None

        def __str__(self):
            return "Toy cycle"

    monkeypatch.setattr(Rule, "families", [*Rule.families, Cycle])

    assert on_grid(np.diag([1, 2, 3]).astype(np.uint8), "Toy cycle", 4).diagonal().tolist() == [2, 3, 1]
    assert Rule.parse("Toy cycle").definition()["kernel"] == "tree"
