"""History: odd states are alive, and the others show where cells have been and what was marked."""

from typing import ClassVar

import numpy as np

from engine.planes import States
from engine.rule.base import Rule
from engine.rule.map import Map
from engine.rule.marked.base import Marked
from engine.rule.programs import TreeProgram
from engine.rule.two_state import TwoState

BOUNDARY = 6  # never changes, and kills the live cells beside it

_ON_DEATH = {1: 2, 3: 4, 5: 4}
_ON_BIRTH = {0: 1, 2: 1, 4: 3}
_WITH_MARK, _WITHOUT_MARK = np.array([[4, 3, 4, 3, 4, 3, BOUNDARY], [0, 1, 2, 1, 0, 5, BOUNDARY]], np.uint8)


class HistoryProgram(TreeProgram):
    """A tree like any other, except that a Grid has a quicker way to run it."""


class History(Marked):
    program_class: ClassVar[type[TreeProgram]] = HistoryProgram
    named = {
        "LifeHistory": ("LifeHistory", "Life that shows where cells have been, and lets you mark them."),
        "HighLifeHistory": ("B36/S23History", "HighLife that shows where cells have been, and lets you mark them."),
    }
    looks = [
        ("Dead", None),
        ("Alive", None),
        ("Was alive", "#5573b8"),
        ("Marked, alive", "#f08cd0"),
        ("Marked, dead", "#c93c48"),
        ("Start", "#e0b020"),
        ("Boundary", "#808080"),
    ]

    @property
    def beside(self) -> TwoState:
        """The rule that turns boundaries into the cells that they touch."""
        around = self.base.around
        return Map(bytes(bool(index & around.mask) for index in range(512)), around)

    @staticmethod
    def _noticed(seen: frozenset[int], state: int) -> frozenset[int]:
        return seen | {state} & {BOUNDARY}

    @staticmethod
    def _next(state: int, lives: bool, seen: frozenset[int]) -> int:
        is_killed = state % 2 and BOUNDARY in seen
        return (_ON_BIRTH if lives and not is_killed else _ON_DEATH).get(state, state)

    @staticmethod
    def marked(states: States, is_wanted: bool) -> States:
        """With the marker pen's mark put on or taken off, and as alive or dead as they were."""
        return np.take(_WITH_MARK if is_wanted else _WITHOUT_MARK, states)

    def unmarked(self, state: int) -> int:
        return state % 2

    def _counterpart(self, state: int, from_rule: Rule) -> int:
        is_shared = isinstance(from_rule, History) and state < self.states
        return state if is_shared else super()._counterpart(state, from_rule)
