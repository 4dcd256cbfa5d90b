"""Where a board's cells can be, and what lies past its edges."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from engine.errors import DoesNotFit
from engine.geometry import Box, Cells

Topology = Literal["torus", "bounded", "infinite"]


@dataclass(frozen=True)
class Space:
    """A finite space has its top left cell at 0,0."""

    topology: Topology = "infinite"
    width: int | None = None
    height: int | None = None

    @property
    def extent(self) -> Box | None:
        """All of it, unless it is infinite."""
        return Box(0, 0, self.width, self.height) if self.width and self.height else None

    @property
    def wraps(self) -> bool:
        return self.topology == "torus"

    def clipped(self, box: Box) -> Box | None:
        """The part of the box that lies on the board."""
        return box.intersection(self.extent or box)

    def check_fit(self, box: Box) -> None:
        """Refuse a box that would be cropped, or on a torus would overlap itself."""
        self.check_within(box._replace(x=0, y=0) if self.wraps else box)

    def check_within(self, box: Box) -> None:
        """Refuse a box that reaches past an edge."""
        extent = self.extent
        if not extent or not box.width or (needed := extent.union(box)) == extent:
            return
        sizes = (f"{size.width:,} x {size.height:,}" for size in (needed, extent))
        detail = "That needs a board of {} cells, and this one is {}.".format(*sizes)
        if min(box.x, box.y) < 0:
            detail = "That lies above or left of 0,0, where the board begins. Move it right or down."
        raise DoesNotFit(detail, width=needed.width, height=needed.height)

    def onto(self, cells: Cells) -> Cells:
        """The cells as the board numbers them: wrapped on a torus, refused beyond a dead edge."""
        if self.wraps:
            wrapped: Cells = cells % np.array((self.width, self.height))
            return wrapped
        self.check_within(Box.around(cells))
        return cells

    def pieces(self, box: Box) -> list[tuple[Box, Box]]:
        """The box, cut where it crosses a seam. For each piece: where it lies on the board, and where in the box."""
        copies = [box]
        if self.wraps and (extent := self.extent):
            x, y = box.x % extent.width, box.y % extent.height
            width, height = min(box.width, extent.width), min(box.height, extent.height)
            copies = [Box(left, top, width, height) for left in (x, x - extent.width) for top in (y, y - extent.height)]
        parts = ((self.clipped(copy), copy) for copy in copies)
        return [(part, part.moved(-copy.x, -copy.y)) for part, copy in parts if part]
