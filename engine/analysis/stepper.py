"""The kernels under one rule and one time budget."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf

import numpy as np
from numpy.typing import NDArray

from engine.analysis import kernels, tiles
from engine.analysis.kernels import ROW, Keys
from engine.analysis.tile_code import STRIDE, code_for
from engine.errors import OutOfTime
from engine.geometry import Cells
from engine.hashlife.backgrounds import plane_program
from engine.rule import Rule
from engine.rule.programs import TableProgram
from engine.rule.two_state import TwoState

Records = NDArray[np.int64]
"""A row for each generation: its population and its checksum."""

NO_CELLS = np.empty(0, dtype=np.int64)
MAX_SIDE = 1 << 30  # leaves a pattern room to grow before its keys could overflow
MAX_POPULATION = 1 << 20

_EFFORT = 1 << 20  # cells stepped between looks at the clock
_TILE_EFFORT = 1 << 19  # the same in tiles
_WARMING_EFFORT = 1 << 20  # cells stepped as a list, after which compiling the rule for tiles is likely to pay
_LEAST_TILED = (32, 20_000)  # generations, and those times the cells, that make up for loading the tiles


def to_keys(cells: Cells) -> Keys:
    return cells[:, 1] * ROW + cells[:, 0]


def to_cells(keys: Keys) -> Cells:
    ys = (keys + ROW // 2) >> 32
    return np.column_stack((keys - ys * ROW, ys))


def to_pair(key: int) -> tuple[int, int]:
    y = (key + ROW // 2) // ROW
    return key - y * ROW, y


def is_sparse(rule: Rule) -> bool:
    """Whether the kernels can run the rule: it has two states, is isotropic, and leaves the background as it is."""
    return isinstance(rule, TwoState) and rule.is_isotropic and type(plane_program(rule)) is TableProgram


def table_of(rule: Rule) -> kernels.Table:
    program = plane_program(rule)
    assert isinstance(program, TableProgram)
    return np.array(bytearray(program.table), dtype=np.uint8)


class Stepper:
    """Every method raises OutOfTime once the budget is spent."""

    def __init__(self, rule: Rule, seconds: float) -> None:
        self.rule = rule
        self._table = table_of(rule)
        self._deadline = time.monotonic() + seconds
        self._effort = 0
        self._board: tiles.Board = None

    def seconds_left(self) -> float:
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise OutOfTime("The time for this analysis ran out.")
        return left

    def give_back(self, seconds: float) -> None:
        self._deadline += seconds

    @contextmanager
    def clock_stopped(self) -> Iterator[None]:
        """For work that must not change the answer: compiling kernels, or describing what has been found."""
        left, self._deadline = self._deadline - time.monotonic(), inf
        try:
            yield
        finally:
            self._deadline = time.monotonic() + left

    def run(self, keys: Keys, generations: int, *, until: Keys = NO_CELLS) -> tuple[Keys, Records]:
        """Advance, stopping early if the cells die or take on the shape of `until`."""
        parts = [np.empty((0, 2), dtype=np.int64)]
        while generations:
            self.seconds_left()
            if len(keys) > MAX_POPULATION:
                raise OutOfTime("This pattern has grown too large to follow.")
            records = np.empty((min(generations, 4096), 2), dtype=np.int64)
            keys, done = self._trace(keys, until, records)
            parts.append(records[:done])
            generations -= done
            if not len(keys) or kernels.same_shape(keys, until):
                break
        return keys.copy(), np.concatenate(parts)

    def _trace(self, keys: Keys, until: Keys, records: Records) -> tuple[Keys, int]:
        """As tiles for as long as they can go on, and then as a list, which looks at every generation's shape."""
        done, is_long = 0, len(records) >= _LEAST_TILED[0] and len(records) * len(keys) >= _LEAST_TILED[1]
        if is_long and self._effort >= _WARMING_EFFORT and len(keys) < tiles.MOST_CELLS:
            keys, done = self._trace_tiles(keys, until, records)
        rest = records[done:][: _LEAST_TILED[0] if done else None]
        keys, more = kernels.trace(keys, self._table, until, rest, _EFFORT)
        self._effort += more * len(keys)
        return keys, done + more

    def _trace_tiles(self, keys: Keys, until: Keys, records: Records) -> tuple[Keys, int]:
        tiles.load(board := self.load_tiles(), keys)
        done = tiles.trace(board, len(until), tiles.spread_of(until), records, _TILE_EFFORT)
        count = tiles.list_cells(board) if done else 0
        return (np.sort(board["cells"][:count]), done) if done and not board["is_full"] else (keys, 0)

    def load_tiles(self) -> tiles.Board:
        """The first call compiles the rule and loads the kernels, off the clock."""
        if self._board is None:
            with self.clock_stopped():
                self._code = code_for(self._table.tobytes(), records=True)
                self._board = tiles.new_board(self._code)
                tiles.load(self._board, np.arange(3))
                tiles.trace(self._board, 0, 0, np.empty((STRIDE, 2), dtype=np.int64), 1)
                tiles.list_cells(self._board)
        return self._board

    def phases(self, keys: Keys, count: int) -> Iterator[Keys]:
        """These cells and the generations after them, `count` in all. Off the clock: the caller has run them once."""
        for _ in range(count):
            yield keys
            keys = kernels.step(keys, self._table).copy()

    def groups(self, keys: Keys, generations: int) -> list[Keys]:
        """The cells after some generations, split into the groups that did not affect one another on the way."""
        groups, parents = np.arange(len(keys)), np.arange(len(keys))
        for _ in range(generations):
            self.seconds_left()
            keys, groups = kernels.step_groups(keys, groups, parents, self._table)
        order = np.argsort(groups, kind="stable")
        return np.split(keys[order], np.flatnonzero(np.diff(groups[order])) + 1) if len(keys) else []
