"""The body of a pattern that may be far too large to list: a macrocell file's, or a piece of the infinite plane."""

import numpy as np
from numpy.typing import ArrayLike

from engine.geometry import Box, Cells, as_cells, sorted_cells
from engine.limits import check_cell_count, check_extent
from engine.quadtree import LEAF_SIDE, Quadtree


class Tree:
    """Live cells with the corner of their bounding box at 0,0. `box` says where they lie in the square of `nodes`."""

    def __init__(self, nodes: Quadtree) -> None:
        self.nodes = nodes
        self.box = nodes.bounds()
        self.width, self.height = self.box.width, self.box.height
        self.population = nodes.population()

    @classmethod
    def from_cells(cls, cells: ArrayLike) -> "Tree":
        cells = as_cells(cells)
        box = Box.around(cells)
        check_extent(max(box.width, box.height))
        return cls(Quadtree.from_cells(cells - np.array((box.x, box.y))))

    def cells(self) -> Cells:
        check_cell_count(self.population)
        check_extent(max(self.width, self.height))
        return sorted_cells(self.nodes.cells(self.box.x, self.box.y))

    def oriented(self, orientation: int) -> "Tree":
        return Tree(self.nodes.oriented(orientation)) if orientation else self

    def square(self, x: int, y: int, level: int) -> Quadtree:
        """The square of side 2^level whose corner is at x, y."""
        return self.nodes.square(self.box.x + x, self.box.y + y, level)

    def _canonical(self) -> list[bytes]:
        nodes = self.square(0, 0, (max(self.width, self.height, LEAF_SIDE) - 1).bit_length())
        return [nodes.leaves.tobytes(), *(layer.tobytes() for layer in nodes.layers)]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and hash(self) == hash(other) and self._canonical() == other._canonical()

    def __hash__(self) -> int:
        return hash((self.width, self.height, self.population))

    def __repr__(self) -> str:
        return f"<tree of {self.population} cells in {self.width}x{self.height}>"
