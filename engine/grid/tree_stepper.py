"""A decision tree and a space in the form that tree_kernel.py runs, and the stepper that holds its cells."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.geometry import Cells
from engine.grid import strips, tree_kernel
from engine.grid.kernel import Words
from engine.grid.tree_kernel import TILE_HEIGHT, TILE_WIDTH, Board, Indices
from engine.planes import from_planes, plane_count, to_planes
from engine.rule import Rule
from engine.rule.programs import TreeProgram
from engine.space import Space

_EFFORT = 1024  # stages of a tile between looks at the clock: about a millisecond
_MOST_GENERATIONS = 2**62  # in one call of the kernel
_MOST_CHOICES = 2**16  # in a stage, so that its sums fit in 16 bits
_LARGEST_STAGE = 2**19  # entries: 2 MB, of which most patterns use little


class TreeStepper:
    """The kernel has cells of its own, so they and the planes are each brought up to date when they are needed."""

    def __init__(self, rule: Rule, space: Space) -> None:
        assert space.extent
        _, _, self._width, self._height = space.extent
        self._stages, self._seams = _stages_of(rule.tree), _seams_of(space)
        across, down = -(-self._width // TILE_WIDTH), -(-self._height // TILE_HEIGHT)
        # The last tile of a row is read whole, even where it reaches past the board.
        self._front, self._back = np.zeros((2, (self._width + 2) * (self._height + 2) + TILE_WIDTH), np.uint16)
        self._flags = np.zeros((across + 2) * (down + 2), np.int64)
        self._scratch = np.zeros(TILE_WIDTH * TILE_HEIGHT, np.uint32), np.zeros(TILE_WIDTH * TILE_HEIGHT, np.uint16)
        self._planes = np.zeros((plane_count(rule.states), -(-self._width // 64), self._height), np.uint64)
        self._is_touched, self._has_run = True, False

    @property
    def _cells(self) -> Board:
        return self._front[:-TILE_WIDTH].reshape(self._height + 2, self._width + 2)[1:-1, 1:-1]

    @property
    def planes(self) -> Words:
        if self._has_run:
            for plane, cells in zip(
                self._planes, to_planes(self._cells.astype(np.uint8), len(self._planes)), strict=True
            ):
                plane[:] = strips.pack(cells, 0, len(plane))
            self._has_run = False
        return self._planes

    def touch(self) -> None:
        self._is_touched = True

    def run(self, generations: int) -> int:
        if self._is_touched:
            states = from_planes(strips.unpack(plane.T)[:, : self._width] for plane in self.planes)
            self._cells[:] = self._stages.cells.take(states)
            self._flags.fill(tree_kernel.DUE | tree_kernel.DUE_NEXT)
            self._is_touched = False
        board = (self._front, self._back, self._flags, self._width, self._height, *self._seams)
        work = (self._stages.weights, self._stages.table, *self._scratch, min(generations, _MOST_GENERATIONS), _EFFORT)
        done, repeats = tree_kernel.run(*board, *work)
        if (generations if repeats else done) % 2:
            self._front, self._back = self._back, self._front
        self._has_run = True
        return generations if repeats else done


class _Stages(NamedTuple):
    cells: Board  # for each state, as the kernel holds it
    weights: Board  # for each stage, of the cells of the 3x3 block row by row
    table: Indices  # from the index that one stage comes to, the start of the next's, or at last the new cell


@lru_cache(maxsize=16)
def _stages_of(tree: TreeProgram) -> _Stages:
    levels, rows = [], np.array([len(tree.nodes) - 1])
    for _ in range(tree.neighbours):
        level = tree.nodes[rows]
        rows, entries = np.unique(level, return_inverse=True)
        levels.append(entries)
    columns = [column.tobytes() for column in np.concatenate(levels).T]
    examples, kinds = np.unique([columns.index(column) for column in columns], return_inverse=True)
    cells = kinds << 8 | np.arange(tree.states)
    levels = [level[:, :1] if (level == level[:, :1]).all() else level[:, examples] for level in levels]

    tables: list[np.ndarray] = []
    weights: list[np.ndarray] = []
    for level, (dx, dy) in zip([*levels, cells[tree.nodes[rows]]], tree.offsets, strict=True):
        choices = level.shape[1]
        if tables and _has_room(tables[-1], choices):
            tables[-1] = level[tables[-1]].reshape(len(tables[-1]), -1)
            weights[-1] *= choices
        else:
            tables.append(level)
            weights.append(np.zeros((3, 3), np.uint16))
        weights[-1][dy + 1, dx + 1] = choices > 1
    ends = np.cumsum([table.size for table in tables])
    linked = [end + table * following.shape[1] for table, following, end in zip(tables, tables[1:], ends, strict=False)]
    table = np.concatenate([*linked, tables[-1]], axis=None).astype(np.uint32)
    return _Stages(cells.astype(np.uint16), np.stack(weights).reshape(-1, 9), table)


def _has_room(table: np.ndarray, choices: int) -> bool:
    """Whether a stage can take one more question."""
    return choices == 1 or (table.shape[1] * choices <= _MOST_CHOICES and table.size * choices <= _LARGEST_STAGE)


@lru_cache(maxsize=16)
def _seams_of(space: Space) -> tuple[Indices, Indices]:
    """The kernel's `halo` and `contacts`."""
    assert space.extent
    _, _, width, height = space.extent
    outside, sources = space.halo(1)

    def numbers(places: Cells, across: int) -> Indices:
        return ((places[:, 1] + 1) * (across + 2) + places[:, 0] + 1).astype(np.uint32)

    def tiles(cells: Cells) -> Indices:
        return numbers(cells.clip(0, (width - 1, height - 1)) // (TILE_WIDTH, TILE_HEIGHT), -(-width // TILE_WIDTH))

    contacts = [np.column_stack((tiles(outside + step), tiles(sources))) for step in (-1, 1)]
    halo = np.column_stack((numbers(outside, width), numbers(sources, width)))
    return halo, np.unique(np.concatenate(contacts), axis=0)
