"""What every rule says about itself, and how a spelling finds its family."""

import re
from abc import ABC, abstractmethod
from functools import lru_cache
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from engine.errors import LifeError, UnsupportedRule, quoted
from engine.planes import States
from engine.rule.programs import Program, TableProgram

MAX_STATES = 256

_LONGEST_SPELLING = 300
_NOT_RUN = {
    r".*:.*": "has a grid suffix, which belongs in a pattern file; give the board's size and topology apart from it",
    r"map.*": "is a MAP rule",
    r"r\d+,.*|\d+(,\d+){4}": "is a Larger than Life rule",
    r"w\d+": "is a one-dimensional Wolfram rule",
    r".*history": "is a History rule, with extra states for marking cells",
    r".*super": "is a Super rule, with extra states for marking cells",
    r"[bs\d/][^/]*(/[^/]*){0,2}(?<=[\d/somp])h": "is for a hexagonal neighbourhood",
    r"[bs\d/][bs\d/]*v": "is for the von Neumann neighbourhood",
    r"[bs\d/]*9[bs\d/]*": "counts 9 neighbours, and a cell has only 8",
}


class Rule(ABC):
    """A value: equal rules behave alike and are spelled alike. Each subclass is a family."""

    families: ClassVar[list[type["Rule"]]] = []
    named: ClassVar[dict[str, str]] = {}  # the family's well-known rules
    other_names: ClassVar[dict[str, str]] = {}  # that are understood, but not offered

    @staticmethod
    def parse(text: "str | Rule") -> "Rule":
        """Read a rule in any spelling (B36/S23, 23/36, b2-a/s12, /2/3) or by name (HighLife)."""
        if isinstance(text, Rule):
            return text
        if len(text) > _LONGEST_SPELLING:
            raise unsupported(text, "is too long to be a rule")
        return _parse(text.strip())

    @classmethod
    @abstractmethod
    def read(cls, text: str) -> "Rule | None":
        """The rule, or None if the text is not spelled as this family is. A mistake raises UnsupportedRule."""

    @abstractmethod
    def __str__(self) -> str:
        """The canonical spelling."""

    @property
    @abstractmethod
    def program(self) -> Program: ...

    @property
    def states(self) -> int:
        """How many there are. State 0 is empty."""
        return 2

    @property
    def range(self) -> int:
        """The speed of light: how many cells away a change can be felt in one generation."""
        return 1

    @property
    def state_names(self) -> list[str]:
        return ["Dead", "Alive", *(f"State {state}" for state in range(2, self.states))]

    @property
    def colours(self) -> list[str | None]:
        """As #rrggbb for each state. None leaves the colour to the theme."""
        return [None] * self.states

    @property
    def table(self) -> bytes:
        """That of a TableProgram. A rule that has none gives one in which nothing lives."""
        return self.program.table if isinstance(self.program, TableProgram) else bytes(512)

    @property
    def has_b0(self) -> bool:
        """Whether empty space comes alive."""
        return self.program.has_b0

    def check_state(self, state: int) -> None:
        if not 0 <= state < self.states:
            raise LifeError(f"The rule {self} has no state {state}: its states are 0 to {self.states - 1}.")

    def checked(self, states: ArrayLike) -> States:
        """The states as an array, unless the rule lacks one."""
        given = np.asarray(states)
        self.check_state(int(given.min(initial=0)))
        self.check_state(int(given.max(initial=0)))
        return given.astype(np.uint8, copy=False)

    def definition(self) -> dict[str, Any]:
        """All that a browser needs to run and draw the rule, as docs/protocol.md describes it."""
        looks = {"names": self.state_names, "colours": self.colours}
        return {**self.program.as_json(), "states": self.states, "range": self.range, **looks}

    def __repr__(self) -> str:
        return f"Rule.parse({str(self)!r})"


def compact(text: str) -> str:
    """In lower case, and without spaces."""
    return "".join(text.lower().split())


def unsupported(text: str, why: str) -> UnsupportedRule:
    return UnsupportedRule(
        f"The rule {quoted(text, 100)} {why}. Lifeserver runs rules such as B3/S23, B2-a/S12, /2/3 or HighLife."
    )


def _name_key(name: str) -> str:
    return re.sub(r"[\s_'\u2019-]", "", name.lower().replace("&", "and"))


@lru_cache(maxsize=256)
def _parse(text: str) -> Rule:
    for family in Rule.families:
        spellings = {_name_key(name): spelling for name, spelling in (family.named | family.other_names).items()}
        if rule := family.read(spellings.get(_name_key(text), text)):
            return rule
    reasons = (why for form, why in _NOT_RUN.items() if re.fullmatch(form, compact(text)))
    raise unsupported(text, next(reasons, "is not known"))
