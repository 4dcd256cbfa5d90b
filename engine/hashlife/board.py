"""A root in a table, and the jump that it may be in the middle of."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from engine.geometry import Cells
from engine.hashlife import edits
from engine.hashlife.leaves import new_program
from engine.hashlife.recursion import FRAME, LOWEST_ROOT, RECORDS_PER_TURN, THIRTEEN, padded, step_for, trimmed, work
from engine.hashlife.table import Table, TableFull
from engine.quadtree import Quadtree, check_level
from engine.rule import Rule

_TURNS_PER_SECOND = 500_000  # fewer than the slowest rule does, so that a deadline is not overshot
_LEAST_EFFORT, _MOST_EFFORT = 500, 200_000  # between two looks at the clock, and at Ctrl-C
# No frame has level 0, so that row of the stack holds what else a collection must keep.
_ROOT, _SPARE, _FIRST_SAVED = (0, 0), (0, 1), 2


class Board:
    """The root is the smallest square centred on 0,0 that holds the cells. Any change may raise TableFull."""

    def __init__(self, rule: Rule, max_bytes: int) -> None:
        self.table = Table(max_bytes)
        self.level = LOWEST_ROOT
        self._saves = 0
        self._program = new_program(rule.table)
        self._stack = np.zeros((32, FRAME), np.uint32)
        self._turns = np.zeros(32, np.int64)
        self._jump = 0  # the generations of the jump that is under way
        self._top = self._frame = 1  # the levels of its first frame and its latest

    @property
    def root(self) -> int:
        return self._stack.item(_ROOT)

    def quadtree(self) -> Quadtree:
        return self.table.quadtree(self.root, self.level)

    def jump(self, generations: int, deadline: float) -> bool:
        """Work on a jump of up to 8 generations or a power of two, and say whether it was done by the deadline."""
        if generations != self._jump:
            self._begin(generations)
        step, stack, turns, top = step_for(generations), self._stack, self._turns, self._top
        while True:
            effort = int(min(max((deadline - time.monotonic()) * _TURNS_PER_SECOND, _LEAST_EFFORT), _MOST_EFFORT))
            self._frame = work(self.table.arrays, stack, turns, self._frame, top, step, self._program, effort)
            self._make_room(RECORDS_PER_TURN)
            if turns.item(top) == THIRTEEN:
                self._set_root(stack.item(top, THIRTEEN - 1), top - 2)
                return True
            if time.monotonic() >= deadline:
                return False

    def _begin(self, generations: int) -> None:
        # The result is the middle half of a square, and the cells may spread as fast as one a generation.
        level = max(self.level + 2, generations.bit_length() + 2)
        check_level(level - 1)
        self.abandon_jump()
        self._make_room(5 * (level - self.level))
        if len(self._turns) <= level + 1:
            self._stack, self._turns = np.pad(self._stack, ((0, level), (0, 0))), np.pad(self._turns, (0, level))
        # The first frame is one whose only result still to come is that of the root.
        self._jump, self._top, self._frame = generations, level + 1, level + 1
        self._stack[self._top] = padded(self.table.arrays, self.root, self.level, level)
        self._turns[self._top] = THIRTEEN - 1

    def abandon_jump(self) -> None:
        self._jump, self._top, self._frame, self._stack[_SPARE] = 0, 0, 1, 0

    @contextmanager
    def saved(self) -> Iterator[Callable[[], None]]:
        """Keep the present cells through any collection, and give the function that brings them back."""
        place, level = (0, _FIRST_SAVED + self._saves), self.level

        def restore() -> None:
            self.abandon_jump()
            self._stack[_ROOT], self.level = self._stack[place], level

        self._stack[place], self._saves = self.root, self._saves + 1
        try:
            yield restore
        finally:
            self._stack[place], self._saves = 0, self._saves - 1

    def set_cells(self, cells: Cells, alive: edits.Flags, level: int) -> None:
        """The cells lie within the centred square of that level."""
        self.abandon_jump()
        level = max(level, self.level)
        path, done = np.zeros(level + 1, np.uint32), 0
        self._make_room(5 * level)
        self._stack[_SPARE] = padded(self.table.arrays, self.root, self.level, level)
        while done < len(cells):
            self._make_room(2 * level)
            root, done = edits.set_cells(self.table.arrays, self._stack.item(_SPARE), level, cells, alive, done, path)
            self._stack[_SPARE] = root
        self._make_room(1)
        self._set_root(self._stack.item(_SPARE), level)

    def add(self, nodes: Quadtree, level: int) -> int:
        """The id of a tree, in the middle of a square of that level. No other id changes."""
        root = self.table.add_quadtree(nodes)
        self.table.reserve(5 * (level - nodes.level))
        return padded(self.table.arrays, root, nodes.level, level)

    def change(self, level: int, operation: Callable[[int], int]) -> None:
        """Replace the root by what `derive` gives."""
        self.abandon_jump()
        self._set_root(self.derive(level, operation), level)

    def derive(self, level: int, operation: Callable[[int], int]) -> int:
        """What an operation makes of the root, padded to that level. After a collection it starts again."""

        def attempt() -> int:
            self.table.reserve(5 * (level - self.level))
            result = operation(padded(self.table.arrays, self.root, self.level, level))
            self.table.reserve(1)
            return result

        try:
            return attempt()
        except TableFull:
            self.abandon_jump()
            self._stack[1:] = 0
            self.table.collect(self._stack, keep_results=False)
            return attempt()

    def _make_room(self, records: int) -> None:
        if self.table.room < records:
            self._stack[1 : self._frame], self._stack[self._top + 1 :] = 0, 0
            self.table.make_room(records, self._stack)

    def _set_root(self, root: int, level: int) -> None:
        self._stack[_ROOT], self.level = trimmed(self.table.arrays, root, level)
        self.abandon_jump()
