"""Where a board's cells can be, and what lies past its edges: the grids of Golly."""

import re
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from engine.errors import DoesNotFit, LifeError, UnsupportedGrid, quoted
from engine.geometry import Box, Cells
from engine.limits import MAX_GRID_SIDE, MIN_GRID_SIDE
from engine.rule import Rule

Topology = Literal["torus", "bounded", "klein", "cross-surface", "sphere", "infinite"]

FINITE_TOPOLOGIES: dict[str, Topology] = {
    "T": "torus",
    "P": "bounded",
    "K": "klein",
    "C": "cross-surface",
    "S": "sphere",
}
"""By the letter that stands for each in a suffix."""

_LETTERS = {topology: letter for letter, topology in FINITE_TOPOLOGIES.items()}
_SIDE = r"(\d{1,18})(\*?)([+-]\d{1,18})?(\*?)"
_SUFFIX = re.compile(rf":?([TPKCS]){_SIDE}(?:,(?:{_SIDE})?)?", re.ASCII)


@dataclass(frozen=True)
class Space:
    """A board's top left cell is 0,0. A side of 0 has no end, and runs both ways from there: a tube, or a strip.

    `twists` and `shifts` say what happens to x on crossing the top or the bottom, and to y on crossing the left or the
    right. Spaces that behave alike are equal.
    """

    topology: Topology = "infinite"
    width: int | None = None
    height: int | None = None
    twists: tuple[bool, bool] = (False, False)
    shifts: tuple[int, int] = (0, 0)

    def __post_init__(self) -> None:
        is_klein, is_cross = self.topology == "klein", self.topology == "cross-surface"
        twists = (self.twists[0], not self.twists[0]) if is_klein else (is_cross, is_cross)
        object.__setattr__(self, "twists", twists)
        object.__setattr__(self, "shifts", tuple(map(self._least_shift, self.shifts, self._sides, twists)))

    def _least_shift(self, shift: int, side: int, is_twisted: bool) -> int:
        shift = side and abs(shift) % side * (-1 if shift < 0 else 1)
        if self.topology == "klein":  # Golly takes any shift for 1, and only along an even side
            return int(bool(shift) and is_twisted and side % 2 == 0)
        return shift if self.topology == "torus" else 0

    @property
    def _sides(self) -> tuple[int, int]:
        return self.width or 0, self.height or 0

    # Golly's suffix

    @classmethod
    def parse(cls, suffix: str) -> "Space":
        """Read a suffix such as :K40*,20, with or without its colon."""
        written = quoted(":" + suffix.strip().removeprefix(":"))
        match = _SUFFIX.fullmatch("".join(suffix.upper().split()))
        if not match:
            raise UnsupportedGrid(f"The grid {written} is not known. Write it as :T72,48 or :P72,48.")
        letter, width, star_x, shift_x, late_star_x, height, star_y, shift_y, late_star_y = match.groups("")
        sides, shifts = (int(width), int(height or width)), (int(shift_x or 0), int(shift_y or 0))
        twists = bool(star_x + late_star_x), bool(star_y + late_star_y)
        space = cls(FINITE_TOPOLOGIES[letter], *sides, twists, shifts)
        if fault := space._fault(twists, shifts):
            raise UnsupportedGrid(f"There is no grid {written}: {fault}.")
        return space if any(sides) else cls()

    def _fault(self, twists: tuple[bool, bool], shifts: tuple[int, int]) -> str | None:
        """Why Golly has no such grid, given the twists and shifts that were asked for."""
        is_klein = self.topology == "klein"
        may_shift = self.twists if is_klein else (self.topology == "torus" and bool(self.extent),) * 2
        faults = {
            "only a torus or a plane can have a side of 0": self.topology not in ("torus", "bounded", "infinite")
            and not self.extent,
            "a sphere's width and height are the same": self.topology == "sphere" and self.width != self.height,
            "a * marks the one twisted side of a Klein bottle": sum(twists) > is_klein,
            "only one side can be shifted": all(shifts),
            "a shift belongs on a finite torus, or on the twisted side of a Klein bottle": any(
                shift and not may for shift, may in zip(shifts, may_shift, strict=True)
            ),
        }
        return next((fault for fault, is_so in faults.items() if is_so), None)

    def __str__(self) -> str:
        """The suffix, with its colon. The infinite plane has none."""
        if not self.has_edges:
            return ""
        sides = [
            f"{side}{'*' * (is_twisted and self.topology == 'klein')}{f'{shift:+}' if shift else ''}"
            for side, is_twisted, shift in zip(self._sides, self.twists, self.shifts, strict=True)
        ]
        return f":{_LETTERS[self.topology]}{sides[0] if self.topology == 'sphere' else ','.join(sides)}"

    @property
    def box(self) -> Box:
        """The board in the coordinates of a file that names it, which are Golly's: centred on 0,0."""
        width, height = self._sides
        return Box(-(width // 2), -(height // 2), width, height)

    def as_json(self) -> dict[str, Any]:
        """All that a browser needs to do what `sources` does."""
        seams = {"twists": list(self.twists), "shifts": list(self.shifts), "suffix": str(self)}
        return {"topology": self.topology, "width": self.width, "height": self.height, **seams}

    # Its size

    @property
    def has_edges(self) -> bool:
        """Whether it is anything but the infinite plane."""
        return self.topology != "infinite" and any(self._sides)

    @property
    def extent(self) -> Box | None:
        """All of it, unless it is endless in some direction."""
        return Box(0, 0, self.width, self.height) if self.width and self.height else None

    def check_size(self) -> None:
        """Refuse a size that the topology cannot have, or that is past the limits of a room and of `Grid()`."""
        if not all(MIN_GRID_SIDE <= side <= MAX_GRID_SIDE for side in self._sides if side):
            raise size_refused(*self._sides)
        if fault := self._fault((False, False), self.shifts):
            raise LifeError(f"A board cannot be {self.width} by {self.height}: {fault}.", code="invalid_size")

    def clipped(self, box: Box) -> Box | None:
        """The part of the box that lies on the board."""
        return box.intersection(self._around(box))

    def _around(self, box: Box) -> Box:
        """The board, with an endless side cut to the box."""
        x, width = (0, self.width) if self.width else (box.x, box.width)
        y, height = (0, self.height) if self.height else (box.y, box.height)
        return Box(x, y, width, height)

    # Edits, which go round a plain seam, and stop at a twisted or shifted one as at a dead edge

    @property
    def plain_seams(self) -> tuple[bool, bool]:
        """Whether the left edge is joined to the right, and the top to the bottom, with no twist or shift."""
        is_joined = self.topology in ("torus", "klein")
        return (
            is_joined and bool(self.width) and not (self.twists[1] or self.shifts[1]),
            is_joined and bool(self.height) and not (self.twists[0] or self.shifts[0]),
        )

    @property
    def wraps(self) -> bool:
        """Whether it is a plain, finite torus."""
        return all(self.plain_seams)

    def check_fit(self, box: Box) -> None:
        """Refuse a box that would be cropped, or round a seam would overlap itself."""
        wraps_x, wraps_y = self.plain_seams
        self.check_within(box._replace(x=0 if wraps_x else box.x, y=0 if wraps_y else box.y))

    def check_within(self, box: Box) -> None:
        """Refuse a box that reaches past an edge."""
        board = self._around(box)
        if not box.width or (needed := board.union(box)) == board:
            return
        width, height = self._sides
        needed = needed._replace(width=width and needed.width, height=height and needed.height)
        detail = (
            f"That needs a board of {needed.width:,} x {needed.height:,} cells, and this one is {width:,} x {height:,}."
        )
        if box.x < board.x or box.y < board.y:
            detail = "That lies above or left of 0,0, where the board begins. Move it right or down."
        raise DoesNotFit(detail, width=needed.width, height=needed.height)

    def onto(self, cells: Cells) -> Cells:
        """The cells as the board numbers them: wrapped round a plain seam, refused beyond any other edge."""
        if self.wraps:
            return cells % self._sides
        if any(self.plain_seams):
            cells = np.where(self.plain_seams, cells % np.maximum(self._sides, 1), cells)
        self.check_within(Box.around(cells))
        return cells

    def pieces(self, box: Box) -> list[tuple[Box, Box]]:
        """The box, cut at the plain seams. For each piece: where it lies on the board, and where in the box."""
        across, down = (
            [(start % side - turn, min(length, side)) for turn in (0, side)] if wraps else [(start, length)]
            for start, length, side, wraps in zip(box[:2], box[2:], self._sides, self.plain_seams, strict=True)
        )
        copies = [Box(x, y, width, height) for x, width in across for y, height in down]
        parts = ((self.clipped(copy), copy) for copy in copies)
        return [(part, part.moved(-copy.x, -copy.y)) for part, copy in parts if part]

    # Running

    def halo(self, reach: int, *, across_plain_seams: bool = True) -> tuple[Cells, Cells]:
        """The cells within that reach outside a finite board, and for each, the cell of the board that it copies.

        Those past a dead edge are left out. So may those across a plain seam be, which are quicker to copy by rows.
        """
        assert self.extent
        if self.topology == "bounded":
            return np.zeros((0, 2), np.int64), np.zeros((0, 2), np.int64)
        width, height = self._sides
        wide, high = (0 if is_plain and not across_plain_seams else reach for is_plain in self.plain_seams)
        bands = [Box(-wide, y, width + 2 * wide, high) for y in (-high, height)]
        bands += [Box(x, 0, wide, height) for x in (-wide, width)]
        outside = np.concatenate([np.mgrid[band.slices][::-1].reshape(2, -1).T for band in bands]).astype(np.int64)
        return outside, self.sources(outside)

    def sources(self, cells: Cells) -> Cells:
        """The cells of the board that these stand for, where all four edges are joined."""
        sides = np.array(self._sides)
        turns = cells // sides
        if self.topology == "sphere":
            mirrored = np.where(turns % 2, ~cells, cells) % sides
            folded: Cells = np.where(turns.sum(axis=1, keepdims=True) % 2, mirrored[:, ::-1], mirrored)
            return folded
        crossings, shifts = turns[:, ::-1], np.array(self.shifts)
        # Golly's help draws a Klein bottle's shift the other way, but this is what Golly does.
        twisted = np.where(crossings % 2, -1 - cells - shifts, cells)
        wrapped: Cells = np.where(self.twists, twisted, cells + crossings * shifts) % sides
        return wrapped


def size_refused(width: int, height: int) -> LifeError:
    detail = f"A board's sides are from {MIN_GRID_SIDE} to {MAX_GRID_SIDE} cells, not {width} by {height}."
    return LifeError(detail, code="invalid_size")


def rule_and_space(text: str | Rule) -> tuple[Rule, Space | None]:
    """Read a rule that may have a suffix, as in B3/S23:K40*,20. Without one, the space is None."""
    if isinstance(text, Rule) or "\n" in text.strip():  # the text of a .rule file, in which a colon is no suffix
        return Rule.parse(text), None
    name, _, suffix = text.partition(":")
    return Rule.parse(name), Space.parse(suffix) if suffix.strip() else None
