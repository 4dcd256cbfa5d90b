"""A finite board, with its edges joined in any way, or dead."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine import packing
from engine.bodies import MOST_LISTED, Body, CellList, body_of
from engine.errors import LifeError, quoted
from engine.geometry import Box, Cells, as_cells
from engine.grid import strips
from engine.grid.kernel import Words
from engine.grid.steppers import STEPPERS
from engine.limits import MAX_BOARD_BYTES
from engine.pattern import Pattern
from engine.planes import States, from_planes, in_use, plane_count, populations, to_planes
from engine.quadtree import MAX_NODES
from engine.rule import LIFE, Rule
from engine.space import FINITE_TOPOLOGIES, Space, Topology, rule_and_space, size_refused
from engine.universe import Blend, Universe, check_generations

KIND = b"G"

# For each cell of a halo: enough for the rows of sums that a large range keeps, or for working out a list of sources.
_PLAIN_HALO_BYTES, _LISTED_HALO_BYTES = 8, 128


def bytes_needed(space: Space, rule: Rule) -> int:
    """What a finite board is taken to need, whatever its stepper: two bytes a cell, and more for its halo."""
    _, _, width, height = space.box
    halo = 2 * rule.range * (width + height + 2 * rule.range)
    is_plain = space.topology == "bounded" or space.wraps
    return 2 * (width + 64) * height + halo * (_PLAIN_HALO_BYTES if is_plain else _LISTED_HALO_BYTES)


class Grid(Universe):
    """A board of `width` by `height` cells whose top left cell is 0,0. See Universe for its methods."""

    def __init__(self, width: int, height: int, rule: Rule | str = LIFE, topology: str | None = None) -> None:
        """It is a torus, unless `topology` or a suffix on the rule says otherwise."""
        rule, named = rule_and_space(rule)
        if not (width and height):
            raise size_refused(width, height)
        if topology is not None and topology not in (known := FINITE_TOPOLOGIES.values()):
            raise LifeError(f"A grid is one of {', '.join(known)}; not {quoted(topology)}.", code="invalid_topology")
        space = named or Space(cast(Topology, topology or "torus"), int(width), int(height))
        if (space.width, space.height, space.topology) != (width, height, topology or space.topology):
            detail = "The rule's suffix names another grid than the size and the topology that were given."
            raise LifeError(detail, code="invalid_topology")
        space.check_size()
        self._lay_out(space, rule)

    @classmethod
    def on(cls, space: Space, rule: Rule) -> Self:
        """An empty board of any finite space that fits in memory."""
        grid = cls.__new__(cls)
        grid._lay_out(space, rule)
        return grid

    def _lay_out(self, space: Space, rule: Rule) -> None:
        assert space.extent
        if bytes_needed(space, rule) > MAX_BOARD_BYTES:
            detail = f"Under this rule, the grid {space} needs more than the limit of {MAX_BOARD_BYTES >> 20} MiB."
            raise LifeError(detail, code="invalid_size")
        super().__init__(rule, space)
        self._box, self._sides = space.extent, np.array(space.extent[2:], np.uint64)
        self._stepper = STEPPERS[type(rule.program)](rule, space)

    @property
    def width(self) -> int:
        return self._box.width

    @property
    def height(self) -> int:
        return self._box.height

    @property
    def _planes(self) -> Words:
        return self._stepper.planes

    def _changing(self) -> Words:
        """The planes, to be written to."""
        self._stepper.touch()
        return self._planes

    @property
    def population(self) -> int:
        return int(np.bitwise_count(self._planes[0]).sum(dtype=np.uint32))

    def bounds(self) -> Box | None:
        live = self._planes[0]
        ys = np.flatnonzero(live.any(axis=0))
        if not len(ys):
            return None
        xs = np.flatnonzero(strips.unpack(np.bitwise_or.reduce(live, axis=1)))
        return Box(int(xs[0]), int(ys[0]), int(xs[-1] - xs[0]) + 1, int(ys[-1] - ys[0]) + 1)

    def advance(self, generations: int, *, seconds: float | None = None) -> int:
        check_generations(generations)
        deadline = None if seconds is None else time.monotonic() + seconds
        left = generations = int(generations)
        while left:
            done = self._stepper.run(left)
            self.generation += done
            left -= done
            if deadline is not None and time.monotonic() >= deadline:
                break
        return generations - left

    def cost(self, generations: int) -> float:
        return generations * self._box.area

    def get_states(self, cells: ArrayLike) -> States:
        words, bits = self._locate(cells)
        return from_planes(plane[words] & bits != 0 for plane in self._planes)

    def set_states(self, cells: ArrayLike, states: ArrayLike) -> None:
        words, bits = self._locate(cells)
        states, planes = np.full(len(bits), self.rule.checked(states)), self._changing()
        for plane, are_set in zip(planes, to_planes(states, len(planes)), strict=True):
            strips.set_bits(plane, words, bits, are_set)

    def _locate(self, cells: ArrayLike) -> tuple[strips.Places, Words]:
        """Each cell's word in a plane, and its bit in that word."""
        cells = as_cells(cells)
        if np.count_nonzero(cells.view(np.uint64) >= self._sides):  # what is negative reads as huge
            self.space.check_within(Box.around(cells))
        xs, ys = cells.T
        return (xs >> 6, ys), np.uint64(1) << (xs & 63).astype(np.uint64)

    def paste(self, pattern: Pattern, x: int = 0, y: int = 0, *, max_nodes: int = MAX_NODES) -> None:
        if not pattern.population:
            return
        body, box = pattern.body, Box(x, y, pattern.width, pattern.height)
        self.space.check_fit(box)
        self.rule.check_state(body.top_state)
        if body.is_dense:
            rows = body.array()
            for on_board, in_box in self.space.pieces(box):
                self._paste_rows(rows[in_box.slices], on_board)
        else:
            self.set_states(self.space.onto(body.cells() + np.array((x % self.width, y % self.height))), body.states())

    def _paste_rows(self, rows: States, box: Box) -> None:
        count, across = plane_count(int(rows.max(initial=0)) + 1), self._planes.shape[1]
        self._lay_over(np.stack([strips.pack(plane, box.x, across) for plane in to_planes(rows, count)]), box)

    def _lay_over(self, planes: Words, box: Box) -> None:
        rows = self._changing()[..., box.y : box.bottom]
        rows &= ~planes[0]
        rows[: len(planes)] |= planes

    def erase(self, box: Box, *, outside: bool = False) -> None:
        inside = np.zeros_like(self._planes[0])
        if clipped := self.space.clipped(box):
            inside[:, clipped.y : clipped.bottom] = strips.pack(
                np.ones((1, clipped.width), bool), clipped.x, len(inside)
            )
        self._changing()[:] &= inside if outside else ~inside

    def blend(self, other: Self, keep: Blend) -> None:
        match keep:
            case Blend.UNDER:
                self._lay_over(other._planes, self._box)
            case Blend.OUTSIDE:
                self._changing()[:] &= ~other._planes[0]
            case Blend.INSIDE:
                self._changing()[:] &= other._planes[0]
            case Blend.UNLIKE:
                self._changing()[:] &= np.bitwise_or.reduce(self._planes ^ other._planes)

    def invert(self) -> None:
        """Under a rule of two states, give each cell the other one."""
        self._changing()[:] ^= strips.pack(np.ones((1, self.width), bool), 0, self._planes.shape[1])

    def uncoloured(self) -> Self:
        return self._in_one_state(1, self.rule.uncoloured) if self.rule.has_colours else self

    def in_colour(self, state: int) -> Self:
        return self._in_one_state(state, self.rule) if self.rule.has_colours else self

    def colour_counts(self) -> dict[int, int]:
        return populations(in_use(self._planes)) if self.rule.has_colours else {}

    def _in_one_state(self, state: int, rule: Rule) -> Self:
        grid = self.on(self.space, rule)
        planes, grid.generation = grid._changing(), self.generation
        for plane, is_set in zip(planes, to_planes(rule.checked([state]), len(planes)), strict=True):
            if is_set:
                plane[:] = self._planes[0]
        return grid

    def bitmap(self, box: Box) -> bytes:
        return strips.bitmap(self._planes[0], box)

    def bit_planes(self, box: Box) -> bytes:
        return b"".join(strips.bitmap(plane, box) for plane in self._planes)

    def states(self, box: Box) -> States:
        return from_planes(strips.unpack(strips.window(plane, box))[:, : box.width] for plane in in_use(self._planes))

    def picture(self, box: Box, shift: int) -> NDArray[np.uint8]:
        picture = np.zeros((box.height >> shift, box.width >> shift), dtype=np.uint8)
        if clipped := self.space.clipped(box):
            totals = strips.totals(self._planes[0], clipped, box, 1 << shift)
            place = Box((clipped.x - box.x) >> shift, (clipped.y - box.y) >> shift, *totals.shape[::-1])
            picture[place.slices] = np.ceil(totals * 255 / 4 ** min(shift, 32))
        return picture

    def _extract(self, box: Box | None) -> Pattern:
        clipped = self.space.clipped(box or self._box) or Box(0, 0, 0, 0)
        window = strips.window(self._planes[0], clipped)
        body: Body
        if np.bitwise_count(window).sum() > MOST_LISTED:
            body, place = body_of(self.states(clipped))
            place = place.moved(clipped.x, clipped.y)
        else:
            cells: Cells = strips.cells_in(window) + np.array((clipped.x, clipped.y))
            body, place = CellList(cells, self.get_states(cells) if self.rule.states > 2 else None), Box.around(cells)
        return Pattern(body, self.rule, place.x, place.y, self.generation)

    def blank(self) -> Self:
        return self.on(self.space, self.rule)

    def copy(self, box: Box | None = None) -> Self:
        grid = self.blank()
        grid._changing()[:], grid.generation = self._planes, self.generation
        if box:
            grid.erase(box, outside=True)
        return grid

    def part(self, box: Box, space: Space) -> Self:
        """The box, which may reach past the edges, as a board of its own in a space of its size."""
        grid = self.on(space, self.rule)
        for plane, old in zip(grid._changing(), self._planes, strict=True):
            plane[:] = strips.window(old, box).T
        return grid

    @contextmanager
    def transaction(self) -> Iterator[None]:
        planes, generation = self._planes.copy(), self.generation
        try:
            yield
        except BaseException:
            self._changing()[:], self.generation = planes, generation
            raise

    def to_bytes(self) -> bytes:
        facts = [self.width, self.height, self.rule.text, str(self.space), self.generation]
        return packing.pack(KIND, facts, self._planes.astype("<u8", order="C").tobytes())

    @classmethod
    def from_bytes(cls, data: bytes) -> "Grid":
        with packing.unpacked(KIND, data) as ((width, height, rule, space, generation), planes):
            # Version 1 names a topology where later ones have the suffix.
            grid = cls.on(Space.parse(space), Rule.parse(rule)) if ":" in space else cls(width, height, rule, space)
            grid._changing()[:] = np.frombuffer(planes, "<u8").reshape(grid._planes.shape)
        grid.generation = generation
        return grid
