"""How a rule steps, as data. Each class is for one kernel, which the engine and the browser both have."""

import base64
from dataclasses import dataclass
from typing import Any, ClassVar


@dataclass(frozen=True)
class Program:
    kernel: ClassVar[str]

    @property
    def has_b0(self) -> bool:
        """Whether empty space comes alive."""
        raise NotImplementedError

    def as_json(self) -> dict[str, Any]:
        return {"kernel": self.kernel}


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


@dataclass(frozen=True)
class GenerationsProgram(TableProgram):
    """Only state 1 is alive to the table. A cell that does not survive passes through the higher states to 0."""

    kernel = "generations"
