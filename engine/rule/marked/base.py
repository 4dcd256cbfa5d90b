"""What History, Super and Investigator share: a base rule, spelled with the family's name after it."""

import re
from abc import abstractmethod
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from typing import Any, ClassVar, Self

import numpy as np

from engine.rule import trees
from engine.rule.base import Derived, Rule, compact, unsupported
from engine.rule.colours import Colour
from engine.rule.life_like import LifeLike
from engine.rule.map import Map
from engine.rule.neighbourhoods import Neighbourhood
from engine.rule.programs import TreeProgram
from engine.rule.trees import Levels
from engine.rule.two_state import TwoState

_LIFE_ELSEWHERE = {"lifeh": "B3/S23H", "lifev": "B3/S23V"}


@dataclass(frozen=True, repr=False)
class Marked(Derived):
    """A subclass says what a cell notices around it, and what it becomes from that and the base rule's verdict."""

    base: TwoState

    looks: ClassVar[list[tuple[str, Colour]]]  # each state's name and colour
    program_class: ClassVar[type[TreeProgram]] = TreeProgram

    @classmethod
    def read(cls, text: str) -> Self | None:
        if not (match := re.fullmatch(f"(.+){cls.__name__}", text, re.IGNORECASE)):
            return None
        spelling = _LIFE_ELSEWHERE.get(compact(match[1]), match[1])
        if not (base := LifeLike.find(spelling) or Map.read(spelling)):
            return None
        assert isinstance(base, TwoState)
        if base.table[0] and not base.table[-1]:
            raise unsupported(text, "gives birth with no neighbours, and so needs survival with all of them too")
        return cls(base)

    def __str__(self) -> str:
        return f"{'Life' if str(self.base) == 'B3/S23' else self.base}{self.family}"

    @cached_property
    def running_base(self) -> TwoState:
        """Under B0, the background would come alive and stay so. Golly runs the rule's negative instead."""
        table = self.base.table
        return replace(self.base, _table=bytes(1 - lives for lives in reversed(table))) if table[0] else self.base

    @property
    def program(self) -> TreeProgram:
        return _tree(self)

    def _verdicts(self) -> Levels:
        """Whether the base rule has a cell alive in the next generation."""
        return trees.of_table(self.running_base.table, np.arange(self.states) % 2)

    @staticmethod
    @abstractmethod
    def _noticed(seen: frozenset[Any], state: int) -> frozenset[Any]:
        """What has been seen around a cell, with one more neighbour. The less it keeps, the quicker it is."""

    @staticmethod
    @abstractmethod
    def _next(state: int, lives: bool, seen: frozenset[Any]) -> int: ...

    @property
    def states(self) -> int:
        return len(self.looks)

    @property
    def state_names(self) -> list[str]:
        return [name for name, _ in self.looks]

    @property
    def colours(self) -> list[Colour]:
        return [colour for _, colour in self.looks]

    def _counterpart(self, state: int, from_rule: Rule) -> int:
        return state if type(from_rule) is type(self) else int(from_rule.unmarked(state) == 1)


@lru_cache(maxsize=16)
def _tree(rule: Marked) -> TreeProgram:
    outcomes = _outcomes(type(rule), rule.base.around)
    levels = trees.paired(rule._verdicts(), outcomes, lambda lives, both: both >> 8 * lives & 255)
    return rule.program_class(rule.states, 8, trees.joined(levels))


@cache
def _outcomes(family: type[Marked], around: Neighbourhood) -> Levels:
    """The next state if the verdict is dead, and 8 bits above it, the one if it is alive."""

    def both(seen: frozenset[Any], state: int) -> int:
        return family._next(state, False, seen) | family._next(state, True, seen) << 8

    return trees.of_summaries(around, len(family.looks), frozenset[Any](), cache(family._noticed), both)
