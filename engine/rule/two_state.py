"""What the families of two states and range 1 share: each rule is a 3x3 table."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.rule.base import Rule
from engine.rule.neighbourhoods import Neighbourhood
from engine.rule.programs import TableProgram


@dataclass(frozen=True, repr=False)
class TwoState(Rule):
    _table: bytes
    around: Neighbourhood

    @property
    def program(self) -> TableProgram:
        return TableProgram(self._table)

    @property
    def table(self) -> bytes:
        return self._table

    @property
    def neighbourhood(self) -> str:
        return self.around.name

    @property
    def neighbours(self) -> tuple[tuple[int, int], ...]:
        return self.around.offsets

    @cached_property
    def is_isotropic(self) -> bool:
        table, cells = np.frombuffer(self._table, np.uint8).reshape([2] * 9), np.arange(9).reshape(3, 3)
        return all(np.array_equal(table, table.transpose(moved.ravel())) for moved in (cells.T, cells[::-1]))

    def with_states(self, states: int) -> str:
        """The spelling of the Generations rule that has this one as its base."""
        return f"{self}/{states}"
