"""Paying for compilation at a time of the caller's choosing."""

from math import inf

from engine.analysis.identity import load_kernels
from engine.analysis.stepper import Stepper
from engine.grid import Grid
from engine.hashlife import load_plane_kernels
from engine.rule import LIFE, Rule
from engine.space import Space


def warm_up() -> None:
    """Compile the kernels of rules like Life, or load them from Numba's cache on disk, so that no later call has to."""
    Grid(8, 8).advance(1)
    load_kernels()
    Stepper(LIFE, inf).load_tiles()
    load_plane_kernels()


def warm_up_for(rule: Rule, space: Space) -> None:
    """Compile the rule, and the kernels that such a board runs it with, by running a small one."""
    if rule.range == 1 and not space.has_edges:
        load_plane_kernels(rule)
    else:
        grid = Grid(8, 8, rule)
        grid.set_states([(0, 0)], rule.states - 1)  # some kernels are not called for an empty board
        grid.advance(1)
