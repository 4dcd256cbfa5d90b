"""The cells of a pattern, with the corner of their bounding box at 0,0: as a list, or as a tree if they are many."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from engine.geometry import Box, Cells, as_cells, orient, reading_order, sorted_cells
from engine.limits import check_cell_count, check_extent
from engine.planes import States
from engine.quadtree import LEAF_SIDE, MAX_NODES, Quadtree

MOST_LISTED = 2**20  # cells; a list takes 16 bytes for each, so more are better held as a tree
_AREA_PER_CELL = 32  # up to which an array of states is quicker to go through than a list
_LARGEST_ARRAY = 2**25


class Body(ABC):
    """A value: bodies with the same cells in the same states are equal, whatever their class."""

    width: int
    height: int
    population: int

    @abstractmethod
    def cells(self) -> Cells:
        """Those that are not in state 0, in order of y and then x."""

    @abstractmethod
    def states(self) -> States:
        """The state of each of `cells()`."""

    @property
    @abstractmethod
    def top_state(self) -> int: ...

    @abstractmethod
    def array(self, part: Box | None = None) -> States:
        """The bounding box, or a box within it, as rows of states."""

    @abstractmethod
    def oriented(self, orientation: int) -> "Body": ...

    @abstractmethod
    def tree(self) -> "Tree": ...

    @property
    def is_dense(self) -> bool:
        return is_dense(self.width * self.height, self.population)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Body) or hash(self) != hash(other):
            return False
        return self.tree().canonical() == other.tree().canonical()

    def __hash__(self) -> int:
        return hash((self.width, self.height, self.population))

    def __repr__(self) -> str:
        return f"<{self.population} cells in {self.width}x{self.height}>"


def is_dense(area: int, population: int) -> bool:
    """Whether so many cells are best handled as an array of that area."""
    return 0 < area <= min(_AREA_PER_CELL * population, _LARGEST_ARRAY)


class CellList(Body):
    def __init__(self, cells: Cells, states: States | None = None) -> None:
        """The cells may lie anywhere, in any order. Without `states`, all are in state 1."""
        if states is not None:
            order = reading_order(cells)
            order = order if states.all() else order[states[order] > 0]
            cells, states = cells.take(order, axis=0), states.take(order)
        box = Box.around(cells)
        cells = cells - np.array((box.x, box.y)) if box.x or box.y else cells.copy() if states is None else cells
        self._cells = sorted_cells(cells) if states is None else cells
        self._cells.flags.writeable = False
        self._states = states if states is not None and states.max(initial=0) > 1 else None
        self.width, self.height = box.width, box.height
        self.population = len(self._cells)

    def cells(self) -> Cells:
        return self._cells

    def states(self) -> States:
        return np.ones(self.population, np.uint8) if self._states is None else self._states.copy()

    @property
    def top_state(self) -> int:
        return min(self.population, 1) if self._states is None else int(self._states.max())

    def array(self, part: Box | None = None) -> States:
        cells, states, size = self._cells, self.states(), (self.height, self.width)
        if part:
            inside = part.contains(cells)
            cells, states, size = cells[inside] - as_cells(part[:2]), states[inside], (part.height, part.width)
        rows = np.zeros(size, np.uint8)
        rows[cells[:, 1], cells[:, 0]] = states
        return rows

    def oriented(self, orientation: int) -> "CellList":
        return CellList(orient(self._cells, orientation), self._states) if orientation else self

    def tree(self) -> "Tree":
        check_extent(max(self.width, self.height))
        is_worth_an_array = self.is_dense and min(self.width, self.height) >= LEAF_SIDE
        return Tree(
            Quadtree.from_array(self.array()) if is_worth_an_array else Quadtree.from_cells(self._cells, self.states())
        )


class Tree(Body):
    """It may hold far too many cells to list. `box` says where they lie in the square of `nodes`."""

    def __init__(self, nodes: Quadtree) -> None:
        """The quadtree is pruned."""
        while nodes.leaves.shape[1] > LEAF_SIDE and not nodes.planes[:, -1].any():
            nodes = nodes._replace(leaves=np.ascontiguousarray(nodes.leaves[:, :-LEAF_SIDE]))
        self.nodes = nodes
        self.box = nodes.bounds()
        self.width, self.height = self.box.width, self.box.height
        self.population = nodes.population()

    @staticmethod
    def from_cells(cells: ArrayLike) -> "Tree":
        return CellList(as_cells(cells)).tree()

    def listed(self) -> CellList:
        check_cell_count(self.population)
        check_extent(max(self.width, self.height))
        cells, states = cells_of(self.array()) if self.is_dense else self.nodes.cells(self.box.x, self.box.y)
        return CellList(cells, states if self.top_state > 1 else None)

    def cells(self) -> Cells:
        return self.listed().cells()

    def states(self) -> States:
        if self.top_state > 1:
            return self.listed().states()
        check_cell_count(self.population)
        return np.ones(self.population, np.uint8)

    @cached_property
    def top_state(self) -> int:
        is_plain = self.nodes.leaves.shape[1] == LEAF_SIDE
        return min(self.population, 1) if is_plain else int(self.nodes.leaf_states().max())

    def array(self, part: Box | None = None) -> States:
        box = part.moved(self.box.x, self.box.y) if part else self.box
        return self.nodes.array(box) if self.population else np.zeros((0, 0), np.uint8)

    def oriented(self, orientation: int) -> "Tree":
        return Tree(self.nodes.oriented(orientation)) if orientation else self

    def tree(self) -> "Tree":
        return self

    def square(self, x: int, y: int, level: int, max_nodes: int = MAX_NODES) -> Quadtree:
        """The square of side 2^level whose corner is at x, y."""
        return self.nodes.square(self.box.x + x, self.box.y + y, level, max_nodes)

    def canonical(self) -> bytes:
        """The same for equal cells, however they lie in the square."""
        return self.square(0, 0, (max(self.width, self.height, LEAF_SIDE) - 1).bit_length()).to_bytes()


def cells_of(rows: States) -> tuple[Cells, States]:
    """The cells of an array of states that are not in state 0, in reading order, and their states."""
    places = np.flatnonzero(rows)
    cells = np.empty((len(places), 2), np.int64)
    np.divmod(places, max(rows.shape[1], 1), cells[:, 1], cells[:, 0])
    return cells, rows.ravel()[places]


def body_of(rows: States) -> tuple[Body, Box]:
    """The cells of an array of states, and where in it they lie."""
    if np.count_nonzero(rows) > MOST_LISTED:
        tree = Tree(Quadtree.from_array(rows))
        return tree, tree.box
    cells, states = cells_of(rows)
    return CellList(cells, states if states.max(initial=0) > 1 else None), Box.around(cells)
