"""What a finite Grid and the InfinitePlane have in common."""

from typing import Literal, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.geometry import Box
from engine.pattern import Pattern
from engine.rule import Rule

Topology = Literal["torus", "bounded", "infinite"]


class Universe(Protocol):
    """A board that evolves under one rule. Use it from one thread at a time."""

    generation: int

    @property
    def rule(self) -> Rule: ...

    @property
    def topology(self) -> Topology: ...

    @property
    def population(self) -> int: ...

    def bounds(self) -> Box | None:
        """The bounding box of the live cells, if there are any."""

    def advance(self, generations: int, *, seconds: float | None = None) -> int:
        """Run, without the GIL, for that many generations or about that long. Return the generations done."""

    def paste(self, pattern: Pattern, x: int = 0, y: int = 0) -> None:
        """Add the pattern's cells, with the corner of their bounding box at x, y. Its rule is not looked at."""

    def get_cells(self, cells: ArrayLike) -> NDArray[np.bool_]:
        """Whether each of these cells is alive."""

    def set_cells(self, cells: ArrayLike, alive: bool | NDArray[np.bool_]) -> None:
        """Set these cells, all to one state or each to its own."""

    def erase(self, box: Box, *, outside: bool = False) -> None:
        """Kill the cells in the box, or else all the others."""

    def extract(self, box: Box | None = None) -> Pattern:
        """The live cells, or those in the box, with their position, rule and generation."""

    def bitmap(self, box: Box) -> bytes:
        """The box's rows as little-endian 32-bit words: bit i of word j is column 32j + i."""

    def picture(self, box: Box, shift: int) -> NDArray[np.uint8]:
        """A pixel for each square of side 2^shift: 0 if empty, else 1 to 255 by density. The box holds whole ones."""

    def to_bytes(self) -> bytes:
        """Everything that engine.universe_from_bytes needs to rebuild this universe."""
