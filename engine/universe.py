"""What every kind of board has in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import replace
from enum import Enum, auto
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.bodies import body_of
from engine.errors import LifeError
from engine.geometry import Box, as_box
from engine.pattern import Pattern
from engine.planes import States
from engine.quadtree import MAX_NODES
from engine.rule import Rule
from engine.space import Space, Topology


class Blend(Enum):
    """What `Universe.blend` keeps of a board, given another."""

    UNDER = auto()  # all of it, with the other's cells laid over
    OUTSIDE = auto()  # what lies where the other is empty
    INSIDE = auto()  # what lies where the other is not
    UNLIKE = auto()  # what differs from the other


def check_generations(generations: int) -> None:
    if generations < 0:
        raise LifeError("Life cannot run backwards: generations must be 0 or more.", code="invalid_generations")


class Universe(ABC):
    """A board of states that evolves under one rule. Use it from one thread at a time.

    A change that is refused leaves it as it was.
    """

    def __init__(self, rule: Rule, space: Space) -> None:
        self._rule, self._space = rule, space
        self.generation = 0

    @property
    def rule(self) -> Rule:
        return self._rule

    @property
    def space(self) -> Space:
        return self._space

    @property
    def topology(self) -> Topology:
        return self._space.topology

    def definition(self) -> dict[str, Any]:
        """The rule's definition, with the program that really runs on this board. Under B0 that may be another."""
        return self._rule.definition()

    @property
    def beat(self) -> int:
        """After how many generations the same cells do the same again: 2 if the program alternates, and else 1."""
        return 1

    @property
    @abstractmethod
    def population(self) -> int:
        """The cells that are not in state 0, which are called live here."""

    @abstractmethod
    def bounds(self) -> Box | None:
        """The bounding box of the live cells, if there are any."""

    # Running

    @abstractmethod
    def advance(self, generations: int, *, seconds: float | None = None) -> int:
        """Run, without the GIL, for that many generations or about that long. Return the generations done."""

    @abstractmethod
    def cost(self, generations: int) -> float:
        """The most cell updates that running so long can take, or infinity if that cannot be told."""

    def stride(self, generations: int) -> int:
        """How many of those to run at once, if it can wait for the rest and will be asked again and again."""
        return generations

    @property
    def cache_bytes(self) -> int:
        """The memory that grows as it runs. A `copy` starts with the least that its cells need."""
        return 0

    # Cells

    @abstractmethod
    def get_states(self, cells: ArrayLike) -> States: ...

    @abstractmethod
    def set_states(self, cells: ArrayLike, states: ArrayLike) -> None:
        """Set these cells, all to one state or each to its own. A cell that is given twice must have one state."""

    def get_cells(self, cells: ArrayLike) -> NDArray[np.bool_]:
        """Whether each of these cells is alive."""
        return self.get_states(cells) > 0

    def set_cells(self, cells: ArrayLike, alive: bool | NDArray[np.bool_]) -> None:
        """Put these cells in state 1 or 0, all alike or each its own way."""
        self.set_states(cells, np.asarray(alive, np.bool_))

    # Regions

    @abstractmethod
    def paste(self, pattern: Pattern, x: int = 0, y: int = 0, *, max_nodes: int = MAX_NODES) -> None:
        """Add the pattern's cells, with the corner of their bounding box at x, y. Its rule is not looked at.

        A board that is a tree refuses if placing them takes more than `max_nodes`.
        """

    @abstractmethod
    def erase(self, box: Box, *, outside: bool = False) -> None:
        """Kill the cells in the box, or else all the others."""

    def randomize(
        self,
        density: float,
        rng: np.random.Generator | None = None,
        box: Iterable[int] | None = None,
        *,
        seed: int | None = None,
    ) -> None:
        """Replace a finite board, or the part of any in the box, by cells that are in state 1 with that probability.

        They are drawn from `rng`, or else from a new generator, which gives the same cells for the same `seed`.
        """
        if seed is not None and (rng or seed < 0):
            raise LifeError("A seed is a whole number from 0 up, and takes the place of a generator.")
        rng = np.random.default_rng(seed if rng is None else rng)
        if not 0 <= density <= 1:
            raise LifeError(f"A density is from 0 to 1, not {density}.", code="invalid_density")
        if not (box := self.space.extent if box is None else as_box(box)):
            raise LifeError("A board without an end needs a box to fill.")
        if clipped := self.space.clipped(box):
            soup = rng.integers(2**16, size=(clipped.height, clipped.width), dtype=np.uint16) < round(density * 2**16)
            with self.transaction():
                self.erase(clipped)
                self._paste_rows(soup.view(np.uint8), clipped)

    def _paste_rows(self, rows: States, box: Box) -> None:
        body, place = body_of(rows)
        self.paste(Pattern(body), box.x + place.x, box.y + place.y)

    @abstractmethod
    def blend(self, other: Self, keep: Blend) -> None:
        """Combine with a board of the same rule and space."""

    def extract(self, box: Iterable[int] | None = None, *, keep_grid: bool = False) -> Pattern:
        """The live cells, or those in the box, with their position, rule and generation.

        They are a pattern on the infinite plane, unless `keep_grid` has it name this board's edges. Its position is
        then that in a file, where the middle of the board is 0,0.
        """
        pattern, space = self._extract(None if box is None else as_box(box)), self._space
        if keep_grid and space.has_edges:
            return replace(pattern.shifted(space.box.x, space.box.y), grid=space)
        return pattern

    @abstractmethod
    def _extract(self, box: Box | None) -> Pattern: ...

    @abstractmethod
    def bitmap(self, box: Box) -> bytes:
        """The box's rows of live cells as little-endian 32-bit words: bit i of word j is column 32j + i."""

    @abstractmethod
    def bit_planes(self, box: Box) -> bytes:
        """The `bitmap`, and then the other planes of engine.planes in the same form."""

    @abstractmethod
    def states(self, box: Box) -> States:
        """The box as rows of states."""

    @abstractmethod
    def picture(self, box: Box, shift: int) -> NDArray[np.uint8]:
        """A pixel for each square of side 2^shift: 0 if empty, else 1 to 255 by density. The box holds whole ones."""

    # Colours, which a board has only under a Coloured rule

    def uncoloured(self) -> Self:
        """The board itself if it has no colours, and otherwise a copy without them."""
        return self

    def in_colour(self, state: int) -> Self:
        """The board itself if it has no colours, and otherwise a copy with every live cell in that state."""
        return self

    def colour_counts(self) -> dict[int, int]:
        """How many cells each colour has, by state, for those that have any. Nobody's count as one."""
        return {}

    # The board as a whole

    @abstractmethod
    def blank(self) -> Self:
        """An empty board of the same rule and space."""

    @abstractmethod
    def copy(self, box: Box | None = None) -> Self:
        """A board that shares nothing with this one, with its generation and its cells, or those in the box."""

    @abstractmethod
    def transaction(self) -> AbstractContextManager[None]:
        """If an exception leaves the block, the cells and the generation go back to what they were."""

    @abstractmethod
    def to_bytes(self) -> bytes:
        """Everything that engine.universe_from_bytes needs to rebuild this universe."""
