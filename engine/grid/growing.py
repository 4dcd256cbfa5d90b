"""A board without an end, for what HashLife cannot run: rules of a range over 1, tubes and strips."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine import packing
from engine.errors import OutOfMemory, PatternTooLarge, UnsupportedRule
from engine.geometry import Box, Cells, as_cells
from engine.grid.board import Grid, bytes_needed
from engine.limits import MAX_BOARD_BYTES, check_coordinates
from engine.pattern import Pattern
from engine.planes import States
from engine.quadtree import MAX_NODES
from engine.rule import Rule
from engine.space import Space
from engine.universe import Blend, Universe, check_generations

KIND = b"W"

_USUAL_MARGIN = 64
_NOWHERE = Box(0, 0, 1, 1)


class _Snapshot(NamedTuple):
    generation: int
    bounds: Box
    planes: bytes


class GrowingBoard(Universe):
    """The cells lie on a Grid, the window, which is replaced by another before they reach its edge.

    Under B0 it holds, as Golly and the InfinitePlane do, the cells that differ from the background. A window that needs
    more than `max_bytes` raises OutOfMemory and leaves the board as it was.
    """

    def __init__(self, rule: Rule, space: Space, *, max_bytes: int = MAX_BOARD_BYTES) -> None:
        super().__init__(rule, space)
        if reason := self.why_not(rule):
            raise UnsupportedRule(f"The rule {rule} {reason}. Run it on a torus or a bounded grid.")
        self._max_bytes = min(max_bytes, MAX_BOARD_BYTES)
        self._window = self._window_for(_NOWHERE, 0)
        self._grid = Grid.on(self._space_of(self._window), rule)
        self._edited()

    @staticmethod
    def why_not(rule: Rule) -> str | None:
        """What keeps the rule from running on a board without an end, if anything does."""
        if rule.has_colours:
            return "has colours, which need a finite board"
        if rule.states > 2 and rule.has_b0:
            return "has B0 and more than two states: empty space comes alive, which would fill the infinite plane"
        return None

    def definition(self) -> dict[str, Any]:
        """No browser has a kernel for what is done here under B0."""
        return super().definition() | ({"kernel": "none"} if self.rule.has_b0 else {})

    @property
    def beat(self) -> int:
        return 2 if self.rule.has_b0 and not self._full_board_lives else 1

    @property
    def population(self) -> int:
        return self._grid.population

    @property
    def bytes_used(self) -> int:
        return bytes_needed(self._grid.space, self.rule)

    @property
    def cache_bytes(self) -> int:
        return self.bytes_used

    def bounds(self) -> Box | None:
        return (box := self._grid.bounds()) and box.moved(self._window.x, self._window.y)

    # The window

    def _window_for(self, box: Box, margin: int) -> Box:
        """A window with that margin round the box where the board has no end, and all of the board where it has."""
        # The background comes alive past a dead edge too, so under B0 the window takes in some of it.
        beyond = self.rule.range * (self.rule.has_b0 and self.topology == "bounded")
        x, y, right, bottom = box.x - margin, box.y - margin, box.right + margin, box.bottom + margin
        x, right = (-beyond, self.space.width + beyond) if self.space.width else (x, right)
        y, bottom = (-beyond, self.space.height + beyond) if self.space.height else (y, bottom)
        x, y = x - x % 2, y - y % 2  # a triangular rule tells odd cells from even ones
        return Box(x, y, right - x, bottom - y)

    def _space_of(self, window: Box) -> Space:
        is_joined = self.topology == "torus" or self.rule.has_b0
        return Space("torus" if is_joined else "bounded", window.width, window.height)

    def _margin_round(self, box: Box) -> int:
        """How far the box is from the nearest edge of the window that is not the board's own."""
        window = self._window
        across = [] if self.space.width else [box.x - window.x, window.right - box.right]
        down = [] if self.space.height else [box.y - window.y, window.bottom - box.bottom]
        return min(across + down)

    def _hold(self, box: Box, least_margin: int = 0) -> None:
        """See that the window has the box, which has all the cells, and that it is not much larger than need be."""
        length = max(0 if self.space.width else box.width, 0 if self.space.height else box.height)
        margin = max(_USUAL_MARGIN, 2 * self.rule.range, length // 8)
        roomy = self._window_for(box, margin)
        if self._margin_round(box) >= max(least_margin, margin // 4) and self._window.area <= 2 * roomy.area:
            return
        check_coordinates(box.x, box.y, box.right, box.bottom)
        for window in (roomy, self._window_for(box, least_margin)):
            if bytes_needed(self._space_of(window), self.rule) <= self._max_bytes:
                self._grid, self._window = self._seen_through(window), window
                return
        raise OutOfMemory(
            f"This pattern would cover {box.width:,} x {box.height:,} cells, which under its rule or on its grid needs "
            f"more than the {self._max_bytes / 2**20:,.4g} MiB that a board may use. Erase a part of it to go on."
        )

    def _seen_through(self, window: Box) -> Grid:
        return self._grid.part(self._local(window), self._space_of(window))

    def _local(self, box: Box) -> Box:
        return box.moved(-self._window.x, -self._window.y)

    def _local_cells(self, cells: Cells) -> Cells:
        return np.subtract(cells, self._window[:2], dtype=np.int64)

    def _make_room(self, box: Box) -> None:
        if self._margin_round(box) < 0:
            self._hold(box.union(self.bounds() or box))

    def _edited(self) -> None:
        self._safe = 0  # the generations in which no cell can get to the window's edge
        self._unfinished: Grid | None = None  # under B0, the generation that is under way

    # Running

    def advance(self, generations: int, *, seconds: float | None = None) -> int:
        check_generations(generations)
        start = self.generation
        try:
            with self.transaction() if seconds is None else nullcontext():
                self._run(start + int(generations), time.monotonic() + (math.inf if seconds is None else seconds))
        except (OutOfMemory, PatternTooLarge):
            if self.generation == start:  # otherwise there is progress to report first
                raise
        return self.generation - start

    def cost(self, generations: int) -> float:
        return generations * self._window.grown(generations * self.rule.range).area

    def _run(self, target: int, deadline: float) -> None:
        earlier, looks = None, 0
        while self.generation < target:
            if not self._safe:
                if not (bounds := self.bounds()):
                    self.generation = target
                    return
                # Brent's way of finding a cycle: compare with one earlier state, which is renewed ever more rarely.
                if earlier and self._skip_repeats(earlier, bounds, target):
                    continue
                looks += 1
                if looks > 2 and looks.bit_count() == 1:
                    earlier = _Snapshot(self.generation, bounds, self.bit_planes(bounds))
                self._hold(bounds, self.rule.range)
                self._safe = self._margin_round(bounds) // self.rule.range
            seconds = deadline - time.monotonic()
            wanted = min(self._safe, target - self.generation)
            done = self._step_under_b0(seconds) if self.rule.has_b0 else self._grid.advance(wanted, seconds=seconds)
            self.generation, self._safe = self.generation + done, self._safe - done
            if time.monotonic() >= deadline:
                return

    def _skip_repeats(self, earlier: _Snapshot, bounds: Box, target: int) -> bool:
        """If the earlier cells have come back, here or further along, go on by whole periods."""
        period, dx, dy = self.generation - earlier.generation, bounds.x - earlier.bounds.x, bounds.y - earlier.bounds.y
        is_same_phase = dx % 2 == dy % 2 == period % 2 == 0  # as triangular rules and B0 need
        is_same_place = not (self.space.width and dx) and not (self.space.height and dy)
        if not (is_same_phase and is_same_place and bounds[2:] == earlier.bounds[2:]):
            return False
        if not (periods := (target - self.generation) // period) or self.bit_planes(bounds) != earlier.planes:
            return False
        window = self._window.moved(periods * dx, periods * dy)
        check_coordinates(window.x, window.y, window.right, window.bottom)
        self._window, self.generation = window, self.generation + periods * period
        return True

    @cached_property
    def _full_board_lives(self) -> bool:
        full = Grid.on(Space("torus", 2, 2), self.rule)
        full.invert()
        full.advance(1)
        return bool(full.population)

    def _step_under_b0(self, seconds: float) -> int:
        """The background is alive for good if a full board stays so, and otherwise in odd generations."""
        is_alive, will_be_alive = (self._full_board_lives or (self.generation + later) % 2 for later in (0, 1))
        if not self._unfinished:
            self._unfinished = self._grid.copy()
            if is_alive:
                self._unfinished.invert()
        if not self._unfinished.advance(1, seconds=seconds):
            return 0
        self._grid, self._unfinished = self._unfinished, None
        if will_be_alive:
            self._grid.invert()
        self._grid.erase(self._local(self.space.clipped(self._window) or self._window), outside=True)
        return 1

    # Cells

    def get_states(self, cells: ArrayLike) -> States:
        cells = as_cells(cells)
        self.space.check_within(Box.around(cells))
        states, are_held = np.zeros(len(cells), np.uint8), self._window.contains(cells)
        states[are_held] = self._grid.get_states(self._local_cells(cells[are_held]))
        return states

    def set_states(self, cells: ArrayLike, states: ArrayLike) -> None:
        cells = as_cells(cells)
        states = np.broadcast_to(self.rule.checked(states), len(cells))
        self.space.check_within(Box.around(cells))
        if states.any():
            self._make_room(Box.around(cells[states > 0]))
        are_held = self._window.contains(cells)
        self._grid.set_states(self._local_cells(cells[are_held]), states[are_held])
        self._edited()

    # Regions

    def paste(self, pattern: Pattern, x: int = 0, y: int = 0, *, max_nodes: int = MAX_NODES) -> None:
        if pattern.population:
            box = Box(int(x), int(y), pattern.width, pattern.height)
            self.space.check_fit(box)
            self._make_room(box)
            self._grid.paste(pattern, *self._local(box)[:2])
            self._edited()

    def erase(self, box: Box, *, outside: bool = False) -> None:
        self._grid.erase(self._local(box), outside=outside)
        self._edited()

    def blend(self, other: Self, keep: Blend) -> None:
        if keep is Blend.UNDER and (bounds := other.bounds()):
            self._make_room(bounds)
        self._grid.blend(other._seen_through(self._window), keep)
        self._edited()

    def _extract(self, box: Box | None) -> Pattern:
        pattern = self._grid.extract(box and self._local(box))
        x, y = (pattern.x + self._window.x, pattern.y + self._window.y) if pattern.population else (0, 0)
        return replace(pattern, x=x, y=y, generation=self.generation)

    def bitmap(self, box: Box) -> bytes:
        return self._grid.bitmap(self._local(box))

    def bit_planes(self, box: Box) -> bytes:
        return self._grid.bit_planes(self._local(box))

    def states(self, box: Box) -> States:
        return self._grid.states(self._local(box))

    def picture(self, box: Box, shift: int) -> NDArray[np.uint8]:
        return self._grid.picture(self._local(box), shift)

    # The board as a whole

    def blank(self) -> Self:
        return type(self)(self.rule, self.space, max_bytes=self._max_bytes)

    def copy(self, box: Box | None = None) -> Self:
        board, bounds = self.blank(), self.bounds()
        board.generation = self.generation
        if kept := bounds and bounds.intersection(box or bounds):
            board._window = self._window_for(kept, 0)
            board._grid = self._seen_through(board._window)
            board.erase(kept, outside=True)
        return board

    @contextmanager
    def transaction(self) -> Iterator[None]:
        before = self._grid, self._window, self.generation
        try:
            with self._grid.transaction():
                yield
        except BaseException:
            self._grid, self._window, self.generation = before
            self._edited()
            raise

    def to_bytes(self) -> bytes:
        least = self.copy()
        return packing.pack(KIND, [str(self.space), self.generation, *least._window[:2]], least._grid.to_bytes())

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with packing.unpacked(KIND, data) as ((suffix, generation, x, y), stored):
            grid = Grid.from_bytes(stored)
            board = cls(grid.rule, Space.parse(suffix) if suffix else Space())
            board._grid, board._window, board.generation = grid, Box(x, y, grid.width, grid.height), int(generation)
        return board
