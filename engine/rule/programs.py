"""How a rule steps, as data. Each class is for one kernel, which the engine and the browser both have."""

import base64
import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from engine.rule import trees
from engine.rule.neighbourhoods import OFFSETS
from engine.rule.trees import ASKED, Nodes


@dataclass(frozen=True)
class Program:
    kernel: ClassVar[str]

    @property
    def has_b0(self) -> bool:
        """Whether empty space comes alive."""
        raise NotImplementedError

    def as_json(self) -> dict[str, Any]:
        return {"kernel": self.kernel}

    def as_tree(self, states: int) -> "TreeProgram":
        """The same rule as a decision tree, which any rule of range 1 can be."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class TreeProgram(Program):
    """A decision tree, in which equal branches are shared.

    `nodes` has a row for each node and a column for each state. Start at the last row, and take the cells in the order
    NW NE SW SE N W E S C, or with 4 neighbours N W E S C. The entry for a cell's state is the number of the row at
    which to ask about the next cell, and the entry for C is the new state.

    In JSON, `nodes` is base64 of zlib of the rows as little-endian uint32.
    """

    kernel = "tree"

    states: int
    neighbours: int
    nodes: Nodes

    def __post_init__(self) -> None:
        self.nodes.flags.writeable = False

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TreeProgram) and np.array_equal(self.nodes, other.nodes)

    def __hash__(self) -> int:
        return zlib.crc32(self.nodes.tobytes())

    @property
    def offsets(self) -> list[tuple[int, int]]:
        """Where each cell that is asked about lies, as dx and dy."""
        return [OFFSETS[cell] for cell in ASKED[-self.neighbours - 1 :]]

    @property
    def has_b0(self) -> bool:
        entry = -1
        for _ in self.offsets:
            entry = self.nodes[entry, 0]
        return bool(entry)

    def as_json(self) -> dict[str, Any]:
        return {**super().as_json(), "neighbours": self.neighbours, "nodes": self._encoded}

    @cached_property
    def _encoded(self) -> str:
        """Kept, since every key frame has it."""
        return base64.b64encode(zlib.compress(self.nodes.astype("<u4").tobytes())).decode()

    def as_tree(self, states: int) -> "TreeProgram":
        return self


@dataclass(frozen=True)
class TableProgram(Program):
    """Whether a cell lives, for each neighbourhood, whose bits are NW N NE W C E SW S SE from the highest down."""

    kernel = "table"

    table: bytes

    @property
    def has_b0(self) -> bool:
        return bool(self.table[0])

    def as_json(self) -> dict[str, Any]:
        return {**super().as_json(), "table": base64.b64encode(self.table).decode()}

    def as_tree(self, states: int) -> TreeProgram:
        return TreeProgram(states, 8, trees.joined(trees.of_table(self.table, np.arange(states) == 1)))


@dataclass(frozen=True)
class GenerationsProgram(TableProgram):
    """Only state 1 is alive to the table. A cell that does not survive passes through the higher states to 0."""

    kernel = "generations"

    def as_tree(self, states: int) -> TreeProgram:
        old = np.arange(states)
        *levels, lives = trees.of_table(self.table, old == 1)
        outcomes = np.where(lives & (old <= 1), 1, (old + 1) % states * (old > 0))
        return TreeProgram(states, 8, trees.joined([*levels, outcomes]))


@dataclass(frozen=True)
class AlternatingProgram(TableProgram):
    """`table` steps from an even generation, and `odd_table` from an odd one. Only the infinite plane runs this."""

    kernel = "alternating"

    odd_table: bytes

    def as_json(self) -> dict[str, Any]:
        return {**super().as_json(), "odd_table": base64.b64encode(self.odd_table).decode()}
