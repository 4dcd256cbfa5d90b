"""A root in a table, and the jump that it may be in the middle of."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from engine.geometry import Cells
from engine.hashlife import edits
from engine.hashlife.backgrounds import plane_program
from engine.hashlife.byte_leaves import Tree, new_tree
from engine.hashlife.leaves import ODD_STEP, Circuits, new_circuits
from engine.hashlife.recursion import FRAME, LOWEST_ROOT, RECORDS_PER_TURN, THIRTEEN, padded, step_for, trimmed, work
from engine.hashlife.table import ByteTable, Table, TableFull
from engine.planes import States
from engine.quadtree import Quadtree, check_level
from engine.rule import Rule
from engine.rule.programs import AlternatingProgram, TableProgram

_TURNS_PER_SECOND = 500_000  # fewer than the slowest rule does, so that a deadline is not overshot
_LEAST_EFFORT, _MOST_EFFORT = 500, 200_000  # between two looks at the clock, and at Ctrl-C
# No frame has level 0, so that row of the stack holds what else a collection must keep.
_ROOT, _SPARE, _FIRST_SAVED = (0, 0), (0, 1), 2


class Board:
    """The root is the smallest square centred on 0,0 that holds the cells. Any change may raise TableFull."""

    def __init__(self, rule: Rule, max_bytes: int) -> None:
        self.program = plane_program(rule)
        self._leaf_rule: tuple[Circuits | None, Tree | None]
        if rule.states == 2 and isinstance(self.program, TableProgram):
            self.table, self._leaf_rule = Table(max_bytes), (new_circuits(self.program), None)
        else:
            self.table, self._leaf_rule = ByteTable(max_bytes, rule.states), (None, new_tree(rule.tree))
        self.level = LOWEST_ROOT
        self._saves = 0
        self._stack = np.zeros((32, FRAME), np.uint32)
        self._turns = np.zeros(32, np.int64)
        self._step: int | None = None  # of the jump that is under way
        self._top = self._frame = 1  # the levels of its first frame and its latest

    @property
    def root(self) -> int:
        return self._stack.item(_ROOT)

    def quadtree(self) -> Quadtree:
        return self.table.quadtree(self.root, self.level)

    @property
    def alternates(self) -> bool:
        return isinstance(self.program, AlternatingProgram)

    def longest_jump(self, generations: int, start: int) -> int:
        """How much of up to 8 generations, or of a power of two, can be done at once from generation `start`."""
        if self.alternates and start % 2:
            return 1
        return generations if generations < 2**self.table.leaf_level // 2 else 1 << generations.bit_length() - 1

    def jump(self, generations: int, start: int, deadline: float) -> bool:
        """Work on a jump that `longest_jump` allows, and say whether it was done by the deadline."""
        step = ODD_STEP if self.alternates and start % 2 else step_for(generations, self.table.leaf_level)
        if step != self._step:
            self._begin(generations)
            self._step = step
        stack, turns, top = self._stack, self._turns, self._top
        while True:
            effort = int(min(max((deadline - time.monotonic()) * _TURNS_PER_SECOND, _LEAST_EFFORT), _MOST_EFFORT))
            self._frame = work(self.table.arrays, stack, turns, self._frame, top, step, *self._leaf_rule, effort)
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
        self._top = self._frame = level + 1
        self._stack[self._top] = padded(self.table.arrays, self.root, self.level, level)
        self._turns[self._top] = THIRTEEN - 1

    def abandon_jump(self) -> None:
        self._step, self._top, self._frame, self._stack[_SPARE] = None, 0, 1, 0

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

    def set_states(self, cells: Cells, states: States, level: int) -> None:
        """The cells lie within the centred square of that level."""
        self.abandon_jump()
        level = max(level, self.level)
        path, done = np.zeros(level + 1, np.uint32), 0
        self._make_room(5 * level)
        self._stack[_SPARE] = padded(self.table.arrays, self.root, self.level, level)
        while done < len(cells):
            self._make_room(2 * level)
            root, leaf_level = self._stack.item(_SPARE), self.table.leaf_level
            root, done = edits.set_states(self.table.arrays, root, level, leaf_level, cells, states, done, path)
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
