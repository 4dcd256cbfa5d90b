"""The universe without edges."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine import packing
from engine.bodies import CellList, Tree
from engine.errors import LifeError, OutOfMemory, PatternTooLarge, UnsupportedRule
from engine.geometry import Box, as_cells
from engine.grid.growing import GrowingBoard
from engine.hashlife import edits, views
from engine.hashlife.board import Board
from engine.hashlife.pacing import Pacer
from engine.hashlife.recursion import LEAF_GENERATIONS
from engine.hashlife.table import TableFull
from engine.limits import MAX_COORDINATE
from engine.pattern import Pattern
from engine.planes import States, plane_count
from engine.quadtree import MAX_NODES, Quadtree, level_around
from engine.rule import LIFE, Rule
from engine.space import Space
from engine.universe import Blend, Universe, check_generations

KIND = b"P"
DEFAULT_MAX_BYTES = 512 * 2**20
MAX_GENERATIONS = 10**300  # in one call; with the pattern's own size, it keeps within the plane's 2^1024
_MOST_LISTED = 100_000  # cells that extract() gives as a list; more come as a tree
_SMALLEST_ROUNDED_STRIDE = 64


class InfinitePlane(Universe):
    """Life on an unbounded plane, by HashLife. Use it from one thread at a time; planes share nothing.

    `max_bytes` caps the table of squares and remembered results. What cannot be done under it raises OutOfMemory and
    leaves the plane as it was.
    """

    def __new__(cls, rule: Rule | str = LIFE, *, max_bytes: int = DEFAULT_MAX_BYTES) -> Any:
        """HashLife has no leaves for a range over 1, so such a rule gets another board that does all that this does."""
        rule = Rule.parse(rule)
        return GrowingBoard(rule, Space(), max_bytes=max_bytes) if rule.range > 1 else super().__new__(cls)

    def __init__(self, rule: Rule | str = LIFE, *, max_bytes: int = DEFAULT_MAX_BYTES) -> None:
        super().__init__(Rule.parse(rule), Space())
        if reason := self.why_not(self.rule):
            raise UnsupportedRule(f"The rule {self.rule} {reason}. Run it on a torus or a bounded grid.")
        self._max_bytes = max_bytes
        self._board = Board(self.rule, max_bytes)
        self._pacer = Pacer()

    why_not = staticmethod(GrowingBoard.why_not)

    def definition(self) -> dict[str, Any]:
        return self.rule.definition(self._board.program)

    @property
    def beat(self) -> int:
        return 2 if self._board.alternates else 1

    @property
    def population(self) -> int:
        count = self._board.table.count(self._board.root)
        return int(count) if count < 2**53 else self._board.quadtree().pruned().population()

    @property
    def bytes_used(self) -> int:
        """The size of the table, which `max_bytes` caps."""
        return self._board.table.bytes_used

    @property
    def cache_bytes(self) -> int:
        return self.bytes_used

    def bounds(self) -> Box | None:
        if not self._board.root:
            return None
        box, half = self._board.quadtree().bounds(), 2**self._board.level // 2
        return box._replace(x=box.x - half, y=box.y - half)

    def advance(self, generations: int, *, seconds: float | None = None) -> int:
        """Run for that many generations, or about that long, and return the generations done.

        That may be 0, if time ran out within a jump. The work is kept, and the next call goes on from there.
        """
        check_generations(generations)
        if generations > MAX_GENERATIONS:
            raise LifeError("The most that can be run at once is 10^300 generations.", code="invalid_generations")
        generations, start = int(generations), self.generation
        with self._board.saved() as restore:
            try:
                self._run(generations, math.inf if seconds is None else seconds)
            except (TableFull, PatternTooLarge) as error:
                if seconds is None or self.generation == start:  # otherwise there is progress to report first
                    restore()
                    self.generation = start
                    raise (self._out_of_memory() if isinstance(error, TableFull) else error) from None
        return self.generation - start

    def cost(self, generations: int) -> float:
        return math.inf

    def stride(self, generations: int) -> int:
        # Results are remembered by the size of the jump, so it is quickest to ask for the same few sizes.
        return 1 << generations.bit_length() - 1 if generations >= _SMALLEST_ROUNDED_STRIDE else generations

    def _run(self, left: int, seconds: float) -> None:
        now = time.monotonic()
        deadline, is_careful = now + seconds, seconds < math.inf
        if self._board.alternates:
            self._pacer.keep_parity(self.generation)
        while left and self._board.root:
            jump = self._board.longest_jump(self._pacer.next_jump(left, is_careful=is_careful), self.generation)
            try:
                is_done = self._board.jump(jump, self.generation, deadline)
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

    def paste(self, pattern: Pattern, x: int = 0, y: int = 0, *, max_nodes: int = MAX_NODES) -> None:
        if not pattern.population:
            return
        x, y, body = int(x), int(y), pattern.body
        self.rule.check_state(body.top_state)
        if isinstance(body, CellList) and max(abs(x), abs(y)) <= MAX_COORDINATE:
            self.set_states(body.cells() + np.array((x, y)), body.states())
            return
        level = level_around(Box(x, y, body.width, body.height))
        self._blend(body.tree().square(-(2**level // 2) - x, -(2**level // 2) - y, level, max_nodes), Blend.UNDER)

    def blend(self, other: Self, keep: Blend) -> None:
        self._blend(other._nodes(), keep)

    def _blend(self, nodes: Quadtree, keep: Blend) -> None:
        """The tree is centred on 0,0."""
        board, level = self._board, max(nodes.level, self._board.level)
        with self._under_the_cap():
            board.change(level, lambda root: edits.blended(board.table, root, board.add(nodes, level), level, keep))

    def get_states(self, cells: ArrayLike) -> States:
        cells = np.array(as_cells(cells), order="C")  # one layout, so that the kernel is compiled only once
        board, states = self._board, np.zeros(len(cells), np.uint8)
        edits.get_states(board.table.records, board.root, board.level, board.table.leaf_level, cells, states)
        return states

    def set_states(self, cells: ArrayLike, states: ArrayLike) -> None:
        cells = as_cells(cells)
        by_leaf = np.lexsort((cells >> self._board.table.leaf_level).T)
        states = np.broadcast_to(self.rule.checked(states), len(cells))[by_leaf]
        with self._under_the_cap():
            self._board.set_states(cells.take(by_leaf, axis=0), states, level_around(Box.around(cells)))

    def erase(self, box: Box, *, outside: bool = False) -> None:
        table, level = self._board.table, self._board.level
        with self._under_the_cap():
            self._board.change(level, lambda root: edits.clipped(table, root, level, box, keep_inside=outside))

    def _root(self, box: Box | None) -> int:
        """The square of the board's size that holds its cells, or those in the box."""
        table, level = self._board.table, self._board.level
        if box is None:
            return self._board.root
        with self._under_the_cap():
            return self._board.derive(level, lambda root: edits.clipped(table, root, level, box, keep_inside=True))

    def _nodes(self, box: Box | None = None) -> Quadtree:
        """The same as a tree of its own, centred on 0,0."""
        root = self._root(box)
        return self._board.table.quadtree(root, self._board.level).pruned()

    def _extract(self, box: Box | None) -> Pattern:
        tree = Tree(self._nodes(box))
        half = 2**tree.nodes.level // 2
        x, y = (tree.box.x - half, tree.box.y - half) if tree.population else (0, 0)
        is_small = tree.population <= _MOST_LISTED and max(tree.width, tree.height) <= MAX_COORDINATE
        return Pattern(tree.listed() if is_small else tree, self.rule, x, y, self.generation)

    def bitmap(self, box: Box) -> bytes:
        return views.bit_planes(self._board.table, self._board.root, self._board.level, box, 1)

    def bit_planes(self, box: Box) -> bytes:
        board = self._board
        return views.bit_planes(board.table, board.root, board.level, box, plane_count(self.rule.states))

    def states(self, box: Box) -> States:
        half = 2**self._board.level // 2
        return self._board.quadtree().array(box.moved(half, half))

    def picture(self, box: Box, shift: int) -> NDArray[np.uint8]:
        return views.picture(self._board.table, self._board.root, self._board.level, box, shift)

    def blank(self) -> Self:
        return type(self)(self.rule, max_bytes=self._max_bytes)

    def copy(self, box: Box | None = None) -> Self:
        copy, root = self.blank(), self._root(box)
        copy.generation = self.generation
        with self._under_the_cap():
            copy._board.change(self._board.level, lambda _: copy._board.table.fill_from(self._board.table, root))
        return copy

    def _load(self, nodes: Quadtree, generation: int) -> Self:
        self.generation = generation
        with self._under_the_cap():
            self._board.change(nodes.level, lambda _: self._board.add(nodes, nodes.level))
        return self

    @contextmanager
    def transaction(self) -> Iterator[None]:
        generation = self.generation
        with self._board.saved() as restore:
            try:
                yield
            except BaseException:
                restore()
                self.generation = generation
                raise

    def to_bytes(self) -> bytes:
        nodes = self._nodes()
        leaves, *layers = nodes.counts
        return packing.pack(KIND, [self.rule.text, self.generation, leaves, layers], nodes.to_bytes())

    @classmethod
    def from_bytes(cls, data: bytes, *, max_bytes: int = DEFAULT_MAX_BYTES) -> "InfinitePlane":
        with packing.unpacked(KIND, data) as ((rule, generation, leaves, layers), arrays):
            plane, generation = cls(rule, max_bytes=max_bytes), int(generation)
            nodes = Quadtree.from_bytes(arrays, [leaves, layers[0], *layers[1:]], plane_count(plane.rule.states))
            if plane.rule.states > 2 and nodes.leaf_states().max() >= plane.rule.states:
                raise ValueError("The rule lacks a state.")
        return plane._load(nodes, generation)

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
