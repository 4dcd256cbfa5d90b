"""Wolfram's elementary rules, as Golly runs them: each row grows from the one above, and no cell dies."""

import re

from engine.rule.base import compact, unsupported
from engine.rule.neighbourhoods import CENTRE, MOORE
from engine.rule.two_state import TwoState

_ROW_ABOVE = 6  # how far its three bits are shifted in the index of a table


class Wolfram(TwoState):
    named = {
        "Rule 30": ("W30", "One cell grows downward into a triangle whose middle column passes for random."),
        "Rule 90": ("W90", "One cell grows downward into a Sierpinski triangle."),
        "Rule 110": ("W110", "Streaks collide on a striped ground, in ways that can carry out any computation."),
        "Rule 184": ("W184", "Each row is a road, one moment after the row above, on which cars queue and move on."),
    }

    @classmethod
    def read(cls, text: str) -> "Wolfram | None":
        if not (match := re.fullmatch(r"w([0-9]+)", compact(text))):
            return None
        if (number := int(match[1])) not in range(0, 256, 2):
            raise unsupported(text, "is a Wolfram rule, whose number must be even and from 0 to 254")
        return cls(bytes(1 if index & CENTRE else number >> (index >> _ROW_ABOVE) & 1 for index in range(512)), MOORE)

    def __str__(self) -> str:
        return f"W{sum(self.table[row << _ROW_ABOVE] << row for row in range(8))}"
