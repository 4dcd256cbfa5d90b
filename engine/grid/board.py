"""A finite board, with its edges joined or dead."""

import json
import time
import zlib
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.errors import DoesNotFit, LifeError, quoted
from engine.geometry import Box, Cells, as_cells
from engine.grid import kernel
from engine.grid.kernel import Words
from engine.grid.programs import program_for
from engine.limits import MAX_GRID_SIDE, MIN_GRID_SIDE
from engine.pattern import Pattern
from engine.rule import LIFE, Rule

_MAGIC = b"G\x01"  # the kind of universe, and the version of its layout
_EFFORT = 4096  # tiles stepped between looks at the clock: about a millisecond
_MOST_GENERATIONS = 2**62  # in one call of the kernel


class Grid:
    """A board of `width` by `height` cells whose top left cell is 0,0. See Universe for its methods."""

    def __init__(self, width: int, height: int, rule: Rule | str = LIFE, topology: str = "torus") -> None:
        if not all(MIN_GRID_SIDE <= side <= MAX_GRID_SIDE for side in (width, height)):
            raise LifeError(
                f"A board's sides are from {MIN_GRID_SIDE} to {MAX_GRID_SIDE} cells, not {width} by {height}.",
                code="invalid_size",
            )
        if topology not in ("torus", "bounded"):
            raise LifeError(f"A grid is 'torus' or 'bounded', not {quoted(topology)}.", code="invalid_topology")
        self.generation = 0
        self._box = Box(0, 0, int(width), int(height))
        self._rule = Rule.parse(rule)
        self._wraps = topology == "torus"
        self._program = program_for(self._rule)
        self._scratch = self._program.new_scratch()
        strips, tiles = _ceiling(width, 64), _ceiling(height, kernel.TILE)
        self._front, self._back = np.zeros((2, (strips + 1) * (height + 2)), dtype=np.uint64)
        self._heat, self._due = np.zeros((2, strips, tiles), dtype=np.uint8)
        self._touch()

    @property
    def width(self) -> int:
        return self._box.width

    @property
    def height(self) -> int:
        return self._box.height

    @property
    def rule(self) -> Rule:
        return self._rule

    @property
    def topology(self) -> Literal["torus", "bounded"]:
        return "torus" if self._wraps else "bounded"

    @property
    def population(self) -> int:
        return int(np.bitwise_count(self._strips).sum(dtype=np.uint32))

    @property
    def _strips(self) -> Words:
        """The cells, without the kernel's padding: bit i of [strip, y] is the cell at 64 * strip + i, y."""
        return self._front.reshape(-1, self.height + 2)[:-1, 1:-1]

    def _touch(self) -> None:
        """After an edit neither buffer follows from the other, so nothing may be skipped for two generations."""
        self._heat.fill(2)

    def advance(self, generations: int, *, seconds: float | None = None) -> int:
        if generations < 0:
            raise LifeError("Life cannot run backwards: generations must be 0 or more.", code="invalid_generations")
        deadline = None if seconds is None else time.monotonic() + seconds
        left = generations = int(generations)
        while left:
            done, repeats = kernel.run(
                *(self._front, self._back, self._heat, self._due, self.width, self.height, self._wraps),
                *(*self._program, self._scratch, min(left, _MOST_GENERATIONS), _EFFORT),
            )
            done = left if repeats else done
            if done % 2:
                self._front, self._back = self._back, self._front
            self.generation += done
            left -= done
            if deadline is not None and time.monotonic() >= deadline:
                break
        return generations - left

    def bounds(self) -> Box | None:
        ys = np.flatnonzero(self._strips.any(axis=0))
        if not len(ys):
            return None
        xs = np.flatnonzero(_unpack(np.bitwise_or.reduce(self._strips, axis=1)))
        return Box(int(xs[0]), int(ys[0]), int(xs[-1] - xs[0]) + 1, int(ys[-1] - ys[0]) + 1)

    def paste(self, pattern: Pattern, x: int = 0, y: int = 0) -> None:
        if not pattern.population:
            return
        if self._wraps:
            self._check_fit(Box(0, 0, pattern.width, pattern.height), "This pattern")
            cells = (pattern.cells() + np.array((x % self.width, y % self.height))) % (self.width, self.height)
        else:
            self._check_fit(Box(x, y, pattern.width, pattern.height), f"This pattern, at {x},{y},")
            cells = pattern.cells() + np.array((x, y))
        np.bitwise_or.at(self._front, *self._locate(cells))
        self._touch()

    def get_cells(self, cells: ArrayLike) -> NDArray[np.bool_]:
        words, bits = self._locate(self._on_board(cells))
        return (self._front[words] & bits).astype(np.bool_)

    def set_cells(self, cells: ArrayLike, alive: bool | NDArray[np.bool_]) -> None:
        words, bits = self._locate(self._on_board(cells))
        live_bits = bits * np.asarray(alive, dtype=np.bool_)
        np.bitwise_and.at(self._front, words, ~bits)
        np.bitwise_or.at(self._front, words, live_bits)
        self._touch()

    def _on_board(self, cells: ArrayLike) -> Cells:
        cells = as_cells(cells)
        self._check_fit(Box.around(cells), "This drawing")
        return cells

    def _check_fit(self, box: Box, what: str) -> None:
        if box.x >= 0 and box.y >= 0 and box.right <= self.width and box.bottom <= self.height:
            return
        width, height = max(box.right, self.width) - min(box.x, 0), max(box.bottom, self.height) - min(box.y, 0)
        raise DoesNotFit(
            f"{what} does not fit a board of {self.width} by {self.height}: it needs {width} by {height}.",
            width=width,
            height=height,
        )

    def _locate(self, cells: Cells) -> tuple[NDArray[np.int64], Words]:
        """Each cell's word in the buffer, and its bit in that word."""
        xs, ys = cells.T
        return (xs >> 6) * (self.height + 2) + ys + 1, np.uint64(1) << (xs & 63).astype(np.uint64)

    def erase(self, box: Box, *, outside: bool = False) -> None:
        inside = np.zeros_like(self._strips)
        if clipped := self._box.intersection(box):
            columns = self._pack(np.ones((1, clipped.width), dtype=np.bool_), clipped.x)
            inside[:, clipped.y : clipped.bottom] = columns
        self._strips[:] &= inside if outside else ~inside
        self._touch()

    def randomize(self, density: float, rng: np.random.Generator, box: Box | None = None) -> None:
        """Replace the board, or the part of it in the box, by cells that are alive with that probability."""
        if not 0 <= density <= 1:
            raise LifeError(f"A density is from 0 to 1, not {density}.", code="invalid_density")
        if clipped := self._box.intersection(box or self._box):
            soup = rng.integers(2**16, size=(clipped.height, clipped.width), dtype=np.uint16) < round(density * 2**16)
            self.erase(clipped)
            self._strips[:, clipped.y : clipped.bottom] |= self._pack(soup, clipped.x)

    def _pack(self, rows: NDArray[np.bool_], x: int) -> Words:
        """Rows of cells that start in column x, as strips."""
        padded = np.pad(rows, ((0, 0), (x, 64 * len(self._strips) - x - rows.shape[1])))
        return np.packbits(padded, axis=1, bitorder="little").view("<u8").T

    def _window(self, box: Box) -> Words:
        """The box's rows as words, with its left column in bit 0. What lies off the board is dead."""
        first_strip, shift = divmod(box.x, 64)
        rows = np.zeros((box.height, _ceiling(box.width, 64) + 1), dtype=np.uint64)
        wanted = Box(first_strip, box.y, rows.shape[1], box.height)
        if held := wanted.intersection(Box(0, 0, *self._strips.shape)):
            into = rows[held.y - box.y : held.bottom - box.y, held.x - first_strip : held.right - first_strip]
            into[:] = self._strips[held.x : held.right, held.y : held.bottom].T
        rows = rows[:, :-1] >> np.uint64(shift) | rows[:, 1:] << np.uint64(64 - shift) if shift else rows[:, :-1]
        rows[:, -1:] &= np.uint64(2 ** (box.width % 64 or 64) - 1)
        return rows

    def bitmap(self, box: Box) -> bytes:
        return _bytes(self._window(box))[:, : 4 * _ceiling(box.width, 32)].tobytes()

    def extract(self, box: Box | None = None) -> Pattern:
        cells = as_cells([])
        if clipped := self._box.intersection(box or self._box):
            window = self._window(clipped)
            ys, strips = np.nonzero(window)  # only the words that hold a cell are unpacked
            words = window[ys, strips]
            counts = np.bitwise_count(words)
            xs = np.repeat(64 * strips + clipped.x, counts) + (np.flatnonzero(_unpack(words)) & 63)
            cells = np.column_stack((xs, np.repeat(ys + clipped.y, counts)))
        return Pattern.from_cells(cells, self._rule, generation=self.generation)

    def picture(self, box: Box, shift: int) -> NDArray[np.uint8]:
        picture = np.zeros((box.height >> shift, box.width >> shift), dtype=np.uint8)
        if not (clipped := self._box.intersection(box)):
            return picture
        side = min(1 << shift, MAX_GRID_SIDE)
        rows, columns = _ceiling(clipped.height, side), _ceiling(clipped.width, side)
        window = self._window(clipped._replace(width=columns * side, height=rows * side))
        counts, per_pixel = (np.bitwise_count(_bytes(window)), side // 8) if side >= 8 else (_unpack(window), side)
        bands = counts[:, : columns * per_pixel].reshape(rows, side, -1).sum(axis=1, dtype=np.uint16)
        totals = sum(bands[:, column::per_pixel].astype(np.float64) for column in range(per_pixel))
        top, left = (clipped.y - box.y) >> shift, (clipped.x - box.x) >> shift
        picture[top : top + rows, left : left + columns] = np.ceil(totals * 255 / 4 ** min(shift, 32))
        return picture

    def to_bytes(self) -> bytes:
        facts = [self.width, self.height, str(self._rule), self.topology, self.generation]
        return _MAGIC + zlib.compress(json.dumps(facts).encode() + b"\n" + _bytes(self._strips).tobytes(), 1)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Grid":
        if not data.startswith(_MAGIC):
            raise LifeError("This board was not saved by this version of Lifeserver.", code="unreadable_board")
        try:
            facts, _, cells = zlib.decompress(data[len(_MAGIC) :]).partition(b"\n")
            width, height, rule, topology, generation = json.loads(facts)
            grid = cls(width, height, rule, topology)
            grid._strips[:] = np.frombuffer(cells, "<u8").reshape(grid._strips.shape)
        except (zlib.error, ValueError, TypeError):
            raise LifeError("This saved board is damaged.", code="unreadable_board") from None
        grid.generation = generation
        return grid


def _ceiling(dividend: int, divisor: int) -> int:
    return -(-dividend // divisor)


def _bytes(words: Words) -> NDArray[np.uint8]:
    return words.astype("<u8", order="C").view(np.uint8)


def _unpack(words: Words) -> NDArray[np.bool_]:
    return np.unpackbits(_bytes(words), axis=-1, bitorder="little").view(np.bool_)
