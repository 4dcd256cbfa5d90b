"""Investigator: states 0 and 1 follow the base rule, among fixed cells that count as alive or force an outcome."""

import numpy as np

from engine.rule import trees
from engine.rule.colours import spectrum
from engine.rule.marked.base import Marked
from engine.rule.trees import Levels

_NAMES = [
    *("Killer, on", "Killer, off", "Fixed, on", "Fixed, off", "Blinking killer, on", "Blinking killer, off"),
    *("Breeder, on", "Breeder, off", "Blinking, on", "Blinking, off", "Blinking breeder, on", "Blinking breeder, off"),
    *("Flipper", "Catalyst", "Killing catalyst", "On to the dead", "On to the living"),
    *("Blinking, on to the dead", "Blinking, on to the living"),
]
_ON = [1, 2, 4, 6, 8, 10, 12, 15, 16]
_ON_TO_DEAD, _ON_TO_LIVING = [*_ON, 17, 19], [*_ON, 18, 20]
_BLINKS = {6: 7, 7: 6, 10: 11, 11: 10, 12: 13, 13: 12, 19: 20, 20: 19}
_EFFECTS = {"kills": {2, 3, 6, 7, 14, 16}, "breeds": {8, 9, 12, 13, 14}, "needs life": {15, 16}, "life": {1}}


class Investigator(Marked):
    named = {
        "LifeInvestigator": ("LifeInvestigator", "Life with fixed cells that feed or kill, for testing reactions."),
    }
    looks = [("Dead", None), ("Alive", None), *zip(_NAMES, spectrum(len(_NAMES)), strict=True)]

    def _verdicts(self) -> Levels:
        states = np.arange(self.states)
        views = (trees.of_table(self.running_base.table, np.isin(states, on)) for on in (_ON_TO_DEAD, _ON_TO_LIVING))
        return trees.paired(next(views), next(views), lambda born, survives: np.where(states, survives, born))

    @staticmethod
    def _noticed(seen: frozenset[str], state: int) -> frozenset[str]:
        return seen | {effect for effect, states in _EFFECTS.items() if state in states}

    @staticmethod
    def _next(state: int, lives: bool, seen: frozenset[str]) -> int:
        if state > 1:
            return _BLINKS.get(state, state)
        if state:
            return lives and "kills" not in seen
        return "breeds" in seen or (lives and ("life" in seen or "needs life" not in seen))

    def unmarked(self, state: int) -> int:
        return int(state == 1)
