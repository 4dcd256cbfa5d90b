"""The universe without edges."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.errors import LifeError, OutOfMemory, PatternTooLarge, UnsupportedRule
from engine.geometry import Box, as_cells
from engine.hashlife import edits, saving, views
from engine.hashlife.board import Board
from engine.hashlife.pacing import Pacer
from engine.hashlife.recursion import LEAF_GENERATIONS
from engine.hashlife.table import BYTES_PER_RECORD, TableFull
from engine.limits import MAX_COORDINATE
from engine.pattern import CellList, Pattern
from engine.quadtree import LEAF_LEVEL, level_around
from engine.rule import LIFE, Rule
from engine.tree import Tree

DEFAULT_MAX_BYTES = 512 * 2**20
MAX_GENERATIONS = 10**300  # in one call; with the pattern's own size, it keeps within the plane's 2^1024
_MOST_LISTED = 100_000  # cells that extract() gives as a list; more come as a tree


class InfinitePlane:
    """Life on an unbounded plane, by HashLife. Use it from one thread at a time; planes share nothing.

    `max_bytes` caps the table of squares and remembered results. What cannot be done under it raises OutOfMemory and
    leaves the plane as it was.
    """

    topology: Literal["infinite"] = "infinite"

    def __init__(self, rule: Rule | str = LIFE, *, max_bytes: int = DEFAULT_MAX_BYTES) -> None:
        self._rule = Rule.parse(rule)
        if self._rule.has_b0:
            raise UnsupportedRule(
                f"The rule {self._rule} has B0: empty space comes alive, which would fill the infinite plane. "
                "Run it on a torus or a bounded grid."
            )
        self.generation = 0
        self._max_bytes = max_bytes
        self._board = Board(self._rule, max_bytes)
        self._pacer = Pacer()

    @property
    def rule(self) -> Rule:
        return self._rule

    @property
    def population(self) -> int:
        count = self._board.table.count(self._board.root)
        return int(count) if count < 2**53 else self._board.quadtree().pruned().population()

    @property
    def bytes_used(self) -> int:
        """The size of the table, which `max_bytes` caps."""
        return len(self._board.table.records) * BYTES_PER_RECORD

    def bounds(self) -> Box | None:
        if not self._board.root:
            return None
        box, half = self._board.quadtree().bounds(), 2**self._board.level // 2
        return box._replace(x=box.x - half, y=box.y - half)

    def advance(self, generations: int, *, seconds: float | None = None) -> int:
        """Run for that many generations, or about that long, and return the generations done.

        That may be 0, if time ran out within a jump. The work is kept, and the next call goes on from there.
        """
        if generations < 0:
            raise LifeError("Life cannot run backwards: generations must be 0 or more.", code="invalid_generations")
        if generations > MAX_GENERATIONS:
            raise LifeError("The most that can be run at once is 10^300 generations.", code="invalid_generations")
        generations, start = int(generations), self.generation
        self._board.save()
        try:
            self._run(generations, math.inf if seconds is None else seconds)
        except (TableFull, PatternTooLarge) as error:
            if seconds is None or self.generation == start:  # otherwise there is progress to report first
                self._board.restore()
                self.generation = start
                raise (self._out_of_memory() if isinstance(error, TableFull) else error) from None
        finally:
            self._board.forget_saved()
        return self.generation - start

    def _run(self, left: int, seconds: float) -> None:
        now = time.monotonic()
        deadline, is_careful = now + seconds, seconds < math.inf
        while left and self._board.root:
            jump = self._pacer.next_jump(left, is_careful=is_careful)
            try:
                is_done = self._board.jump(jump, deadline)
            except TableFull:
                if jump <= LEAF_GENERATIONS:
                    raise
                is_done, is_careful = False, True
                self._board.abandon_jump()
                self._pacer.start_small()
            before, now = now, time.monotonic()
            self._pacer.note_work(jump, now - before, seconds, is_done=is_done)
            if is_done:
                self.generation, left = self.generation + jump, left - jump
            if now >= deadline:
                return
        self.generation += left

    def paste(self, pattern: Pattern, x: int = 0, y: int = 0) -> None:
        if not pattern.population:
            return
        x, y, body, table = int(x), int(y), pattern.body, self._board.table
        if not isinstance(body, Tree):
            if max(abs(x), abs(y)) <= MAX_COORDINATE:
                self.set_cells(body.cells() + np.array((x, y)), True)
                return
            body = Tree.from_cells(body.cells())
        level = max(level_around(Box(x, y, body.width, body.height)), self._board.level)
        nodes = body.square(-(2**level // 2) - x, -(2**level // 2) - y, level)
        with self._under_the_cap():
            self._board.change(level, lambda root: edits.union(table, root, table.add_quadtree(nodes), level))

    def get_cells(self, cells: ArrayLike) -> NDArray[np.bool_]:
        cells = np.array(as_cells(cells), order="C")  # one layout, so that the kernel is compiled only once
        alive = np.zeros(len(cells), np.bool_)
        edits.get_cells(self._board.table.records, self._board.root, self._board.level, cells, alive)
        return alive

    def set_cells(self, cells: ArrayLike, alive: bool | NDArray[np.bool_]) -> None:
        cells = as_cells(cells)
        by_leaf = np.lexsort((cells >> LEAF_LEVEL).T)
        states = np.broadcast_to(np.asarray(alive, np.bool_), len(cells))[by_leaf]
        with self._under_the_cap():
            self._board.set_cells(cells.take(by_leaf, axis=0), states, level_around(Box.around(cells)))

    def erase(self, box: Box, *, outside: bool = False) -> None:
        table, level = self._board.table, self._board.level
        with self._under_the_cap():
            self._board.change(level, lambda root: edits.clipped(table, root, level, box, keep_inside=outside))

    def extract(self, box: Box | None = None) -> Pattern:
        table, root, level = self._board.table, self._board.root, self._board.level
        if box is not None:
            with self._under_the_cap():
                root = self._board.derive(level, lambda root: edits.clipped(table, root, level, box, keep_inside=True))
        tree = Tree(table.quadtree(root, level).pruned())
        x, y = (tree.box.x - 2**level // 2, tree.box.y - 2**level // 2) if root else (0, 0)
        is_small = tree.population <= _MOST_LISTED and max(tree.width, tree.height) <= MAX_COORDINATE
        return Pattern(CellList(tree.cells()) if is_small else tree, self._rule, x, y, self.generation)

    def bitmap(self, box: Box) -> bytes:
        return views.bitmap(self._board.table, self._board.root, self._board.level, box)

    def picture(self, box: Box, shift: int) -> NDArray[np.uint8]:
        return views.picture(self._board.table, self._board.root, self._board.level, box, shift)

    def to_bytes(self) -> bytes:
        return saving.pack(self._rule, self.generation, self._board.quadtree().pruned())

    @classmethod
    def from_bytes(cls, data: bytes, *, max_bytes: int = DEFAULT_MAX_BYTES) -> "InfinitePlane":
        rule, generation, nodes = saving.unpack(data)
        plane = cls(rule, max_bytes=max_bytes)
        plane.generation = generation
        with plane._under_the_cap():
            plane._board.change(nodes.level, lambda _: plane._board.table.add_quadtree(nodes))
        return plane

    @contextmanager
    def _under_the_cap(self) -> Iterator[None]:
        try:
            yield
        except TableFull:
            raise self._out_of_memory() from None

    def _out_of_memory(self) -> OutOfMemory:
        return OutOfMemory(
            f"This pattern needs more than the {self._max_bytes / 2**20:,.4g} MiB of memory that the plane may use. "
            "Erase a part of it to go on."
        )
