"""What every rule says about itself, and how a spelling finds its family."""

import re
from abc import ABC, abstractmethod
from functools import cached_property, lru_cache
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from engine.errors import LifeError, UnsupportedRule, quoted
from engine.planes import States
from engine.rule.colours import Colour
from engine.rule.neighbourhoods import MOORE
from engine.rule.programs import Program, TreeProgram

MAX_STATES = 256

_NOT_RUN = {
    r".*:.*": "has a grid suffix, which belongs in a pattern file; give the board's size and topology apart from it",
    r"map.{19,}|map.*[+/=].*": "is not a whole MAP rule, which has 6, 22 or 86 letters of base64 after MAP",
    r"[bs\d/]*9[bs\d/]*": "counts 9 neighbours, and a cell has only 8",
}


class Rule(ABC):
    """A value: equal rules behave alike and look alike. Each subclass is a family.

    Only `program`, `tree`, `has_b0` and `definition` may have to compile a table. The rest is always quick.
    """

    families: ClassVar[list[type["Rule"]]] = []
    named: ClassVar[dict[str, tuple[str, str]]] = {}  # well-known rules, each with its spelling and a sentence
    other_names: ClassVar[dict[str, str]] = {}  # that are understood, but not offered
    has_files: ClassVar[bool] = False  # whether `read` takes the text of a .rule file
    longest_spelling: ClassVar[int] = 300

    @staticmethod
    def parse(text: "str | Rule") -> "Rule":
        """Read a rule in any spelling (B36/S23, 23/36, /2/3) or by name (HighLife), or from a .rule file."""
        if isinstance(text, Rule):
            return text
        if is_rule_file(text):
            return _parse_file(text)
        if len(text) > max(family.longest_spelling for family in Rule.families):
            raise unsupported(text, "is too long to be a rule")
        return _parse(text.strip())

    @classmethod
    def find(cls, text: str) -> "Rule | None":
        """The same as `read`, for a spelling or one of the family's names."""
        names = {name: spelling for name, (spelling, _) in cls.named.items()} | cls.other_names
        spellings = {_name_key(name): spelling for name, spelling in names.items()}
        return cls.read(spellings.get(_name_key(text), text))

    @classmethod
    @abstractmethod
    def read(cls, text: str) -> "Rule | None":
        """The rule, or None if the text is not spelled as this family is. A mistake raises UnsupportedRule."""

    @abstractmethod
    def __str__(self) -> str:
        """The canonical spelling, or a table's name."""

    @property
    def text(self) -> str:
        """All that `parse` needs to make the rule again, and so what to store: for a table, its whole file."""
        return str(self)

    @property
    def key(self) -> str:
        """A short string that only equal rules share, as two tables of one name do not."""
        return str(self)

    @property
    def family(self) -> str:
        """What people call rules of this kind."""
        return type(self).__name__

    @property
    @abstractmethod
    def program(self) -> Program: ...

    @property
    def needs_compiling(self) -> bool:
        """Whether `program` may take seconds or be refused, as that of someone's table may."""
        return False

    @cached_property
    def tree(self) -> TreeProgram:
        """A rule of range 1 as a decision tree, whatever its own program."""
        return self.program.as_tree(self.states)

    @property
    def neighbourhood(self) -> str:
        """Such as "moore", "von-neumann" or "hexagonal", in which NE and SW are not neighbours."""
        return "moore"

    @property
    def neighbours(self) -> tuple[tuple[int, int], ...]:
        """Under two states, the cells that a cell counts, each as dx and dy."""
        return MOORE.offsets

    @property
    def uncoloured(self) -> "Rule":
        """The rule that says which cells live. Only a Coloured rule is not its own."""
        return self

    @property
    def has_colours(self) -> bool:
        return self.uncoloured is not self

    @property
    def is_isotropic(self) -> bool:
        """Whether a pattern is known to do the same when it is turned by a right angle or mirrored."""
        return False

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
    def colours(self) -> list[Colour]:
        return [None] * self.states

    @property
    def table(self) -> bytes:
        """That of a TableProgram. A rule that has none gives one in which nothing lives."""
        return bytes(512)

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
        for state in (given.min(initial=0), given.max(initial=0)) if given.ndim else [given]:
            self.check_state(int(state))
        return given.astype(np.uint8, copy=False)

    def converted(self, states: ArrayLike, from_rule: "Rule") -> States:
        """Another rule's states as this one best holds them. Those that have no counterpart become 0."""
        counterparts = np.array([self._counterpart(state, from_rule) for state in range(from_rule.states)], np.uint8)
        return counterparts[np.asarray(states, np.uint8)]

    def _counterpart(self, state: int, from_rule: "Rule") -> int:
        plain = from_rule.unmarked(state)
        return plain if plain < self.states else 0

    def unmarked(self, state: int) -> int:
        """What is left of a state without the marks that some rules let people put on cells."""
        return state

    def definition(self, program: Program | None = None) -> dict[str, Any]:
        """All that a browser needs to run and draw the rule, as docs/protocol.md describes it."""
        looks = {"neighbourhood": self.neighbourhood, "names": self.state_names, "colours": self.colours}
        return {**(program or self.program).as_json(), "states": self.states, "range": self.range, **looks}

    def __repr__(self) -> str:
        return f"Rule.parse({str(self)!r})"


def is_rule_file(text: str) -> bool:
    return bool(re.match(r"[\s\ufeff]*@RULE\b", text))


def compact(text: str) -> str:
    """In lower case, and without spaces."""
    return "".join(text.lower().split())


class Derived(Rule):
    """A rule that adds states to another, and sees the same neighbours in the same way."""

    base: Rule

    @property
    def neighbourhood(self) -> str:
        return self.base.neighbourhood

    @property
    def is_isotropic(self) -> bool:
        return self.base.is_isotropic


def unsupported(text: str, why: str, **facts: Any) -> UnsupportedRule:
    return UnsupportedRule(
        f"The rule {quoted(text, 100)} {why}. Lifeserver runs rules such as B3/S23, B2-a/S12, /2/3 or HighLife.",
        **facts,
    )


def _name_key(name: str) -> str:
    return re.sub(r"[\s_'\u2019-]", "", name.lower().replace("&", "and"))


@lru_cache(maxsize=8)
def _parse_file(text: str) -> Rule:
    return next(rule for family in Rule.families if family.has_files and (rule := family.read(text)))


@lru_cache(maxsize=256)
def _parse(text: str) -> Rule:
    for family in Rule.families:
        if len(text) <= family.longest_spelling and (rule := family.find(text)):
            return rule
    if len(text) > Rule.longest_spelling:
        raise unsupported(text, "is too long to be a rule")
    reasons = (why for form, why in _NOT_RUN.items() if re.fullmatch(form, compact(text)))
    if why := next(reasons, None):
        raise unsupported(text, why)
    if re.fullmatch(r"[^\s/\\:]+", text):
        raise unsupported(text, "is not known. If it is a rule table, give its .rule file too", missing_rule=text)
    raise unsupported(text, "is not known")
