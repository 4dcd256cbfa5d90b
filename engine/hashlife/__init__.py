"""The infinite plane, by HashLife. docs/hashlife.md explains how it works."""

from engine.bodies import Tree
from engine.geometry import Box
from engine.hashlife.plane import InfinitePlane
from engine.pattern import Pattern
from engine.rule import LIFE, Rule

__all__ = ["InfinitePlane", "load_plane_kernels"]


def load_plane_kernels(rule: Rule = LIFE) -> None:
    """Use each of the rule's kernels once, so that it is compiled or loaded from the cache."""
    plane, glider = InfinitePlane(rule, max_bytes=0), [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]
    plane.paste(Pattern(Tree.from_cells(glider)))
    for x in range(100):  # enough garbage for a collection
        plane.set_cells([(x, -(2**20))], True)
    plane.advance(8)
    plane.copy().get_cells(glider)
    plane.picture(Box(0, 0, 16, 16), 1)
