"""MAP rules: any two-state rule of range 1, spelled as its table in base64."""

import base64
import re

import numpy as np

from engine.rule.neighbourhoods import CENTRE, HEXAGONAL, MOORE, VON_NEUMANN, Neighbourhood
from engine.rule.two_state import TwoState

_BY_LENGTH = {86: MOORE, 22: HEXAGONAL, 6: VON_NEUMANN}


class Map(TwoState):
    named = {
        "Toom's Rule": ("MAPAwM/Pw", "A cell sides with the majority of itself and the cells above and to its right."),
    }

    @classmethod
    def read(cls, text: str) -> TwoState | None:
        match = re.fullmatch(r"(?i:map)([A-Za-z0-9+/]*)(?:==)?", "".join(text.split()))
        if not match or not (around := _BY_LENGTH.get(len(match[1]))):
            return None
        bits = np.unpackbits(np.frombuffer(base64.b64decode(f"{match[1]}=="), np.uint8))
        indices = np.searchsorted(_listed(around), np.arange(512) & (around.mask | CENTRE))
        return cls(bits[indices].tobytes(), around)

    def __str__(self) -> str:
        bits = np.frombuffer(self.table, np.uint8)[_listed(self.around)]
        return f"MAP{base64.b64encode(np.packbits(bits).tobytes()).decode().rstrip('=')}"

    @property
    def family(self) -> str:
        return "MAP"


def _listed(around: Neighbourhood) -> list[int]:
    """The entries of a 3x3 table that the spelling lists: those in which only the neighbourhood's cells are alive."""
    return [index for index in range(512) if not index & ~(around.mask | CENTRE)]
