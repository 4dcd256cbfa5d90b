"""Colours on top of a two-state rule. They say whose each live cell is, and never change which cells live."""

import colorsys
import re
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, Self

from engine.errors import UnsupportedRule
from engine.rule.base import Derived, Rule, is_rule_file
from engine.rule.colours import Colour
from engine.rule.larger_than_life import LargerThanLife
from engine.rule.programs import Program

NOBODY, FIRST_COLOUR, COLOURS = 1, 2, 250
MAX_RANGE = 20  # each birth looks at all of its neighbours

# The first few differ in lightness as well as hue, and stay apart for the common kinds of colour blindness.
_FIRST = ["#2f8fe0", "#e8890c", "#12a87e", "#d95fa8", "#c4b200", "#8668e8", "#dc4438", "#36bcd0"]
_GREY = "#87919c"
_GOLDEN_TURN = 0.381966
_MARK = "@COLOURED\n"  # a last, empty section of a .rule file


@dataclass(frozen=True)
class ColoursProgram(Program):
    """`base` says which cells live. A survivor keeps its state.

    A newborn takes the state that more than half of its live `neighbours` have, or else state 1. Each is a dx and a dy.
    If it `flips`, dy is negated for the cells where x + y is odd.
    """

    kernel = "colours"

    base: Program
    neighbours: tuple[tuple[int, int], ...]
    flips: bool

    @property
    def has_b0(self) -> bool:
        return self.base.has_b0

    def as_json(self) -> dict[str, Any]:
        parents = [list(offset) for offset in self.neighbours]
        return {**super().as_json(), "base": self.base.as_json(), "parents": parents, "flips": self.flips}


@dataclass(frozen=True, repr=False)
class Coloured(Derived):
    """State 1 is nobody's, and each higher one is a colour."""

    base: Rule

    has_files = True
    longest_spelling = LargerThanLife.longest_spelling

    def __post_init__(self) -> None:
        if self.base.states > 2:
            raise UnsupportedRule(f"Colours need a rule of two states, and {self.base} has {self.base.states}.")
        if self.base.range > MAX_RANGE:
            raise UnsupportedRule(f"Colours need a range of at most {MAX_RANGE}, and this rule's is {self.base.range}.")

    @classmethod
    def read(cls, text: str) -> Self | None:
        if is_rule_file(text):
            return cls(Rule.parse(text.removesuffix(_MARK))) if text.endswith(_MARK) else None
        if not (match := re.fullmatch("(.+)Colours", text, re.IGNORECASE)):
            return None
        others = (other for other in Rule.families if other is not cls and len(match[1]) <= other.longest_spelling)
        return next((cls(base) for other in others if (base := other.find(match[1]))), None)

    def __str__(self) -> str:
        """A table keeps its name, by which a pattern finds its file."""
        name = str(self.base)
        return name if is_rule_file(self.base.text) else f"{'Life' if name == 'B3/S23' else name}Colours"

    @property
    def text(self) -> str:
        return self.base.text + _MARK if is_rule_file(self.base.text) else str(self)

    @property
    def key(self) -> str:
        return f"{self.base.key}Colours"

    @property
    def uncoloured(self) -> Rule:
        return self.base

    @property
    def needs_compiling(self) -> bool:
        return self.base.needs_compiling

    @cached_property
    def program(self) -> ColoursProgram:
        return ColoursProgram(self.base.program, self.base.neighbours, self.neighbourhood == "triangular")

    @property
    def states(self) -> int:
        return FIRST_COLOUR + COLOURS

    @property
    def range(self) -> int:
        return self.base.range

    @property
    def table(self) -> bytes:
        return self.base.table

    @property
    def state_names(self) -> list[str]:
        return ["Dead", "Nobody's", *(f"Colour {number}" for number in range(1, COLOURS + 1))]

    @property
    def colours(self) -> list[Colour]:
        return [None, _GREY, *_palette()]

    def unmarked(self, state: int) -> int:
        return min(state, NOBODY)

    def _counterpart(self, state: int, from_rule: Rule) -> int:
        return state if isinstance(from_rule, Coloured) else int(from_rule.unmarked(state) == 1)


@cache
def _palette() -> list[str]:
    """All show on a dark ground and on a light one, and none is grey, which is for nobody's cells."""
    places = range(COLOURS - len(_FIRST))
    rest = (colorsys.hls_to_rgb((0.25 + n * _GOLDEN_TURN) % 1, (0.42, 0.62, 0.52)[n % 3], 0.62) for n in places)
    return _FIRST + ["#" + bytes(round(255 * part) for part in colour).hex() for colour in rest]
