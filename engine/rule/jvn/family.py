"""The family of JvN rules, and the decision tree of each."""

from dataclasses import dataclass
from functools import cache, reduce
from itertools import product

import numpy as np

from engine.rule import trees
from engine.rule.base import Rule
from engine.rule.colours import Colour
from engine.rule.jvn.hutton import Hutton
from engine.rule.jvn.nobili import Nobili
from engine.rule.jvn.states import ARROWS, EAST, LOOKS, NORTH, SOUTH, WEST, link, site
from engine.rule.jvn.von_neumann import VonNeumann
from engine.rule.neighbourhoods import VON_NEUMANN
from engine.rule.programs import TreeProgram
from engine.rule.trees import Levels

_VARIANTS = {"JvN29": VonNeumann(), "Nobili32": Nobili(), "Hutton32": Hutton()}


@dataclass(frozen=True, repr=False)
class JvN(Rule):
    _name: str

    named = {
        "JvN29": ("JvN29", "Von Neumann's own rule, in which pulses on wires build machines that can copy themselves."),
        "Nobili32": ("Nobili32", "Von Neumann's rule with wires that can cross, which makes machines far smaller."),
        "Hutton32": ("Hutton32", "Von Neumann's rule with crossings, in which one wire can build, turn and retract."),
    }
    other_names = {"JvN-32": "Nobili32", "modJvN-32": "Hutton32"}

    @classmethod
    def read(cls, text: str) -> "JvN | None":
        return cls(text) if text in _VARIANTS else None

    def __str__(self) -> str:
        return self._name

    @property
    def program(self) -> TreeProgram:
        return _tree(_VARIANTS[self._name])

    @property
    def neighbourhood(self) -> str:
        return VON_NEUMANN.name

    @property
    def states(self) -> int:
        return _VARIANTS[self._name].states

    @property
    def state_names(self) -> list[str]:
        return [name for name, _ in LOOKS[: self.states]]

    @property
    def colours(self) -> list[Colour]:
        return [colour for _, colour in LOOKS[: self.states]]


@cache
def _tree(variant: VonNeumann) -> TreeProgram:
    """The sum of a tree for each state of the cell. One state tells few neighbours apart, so each is quick to make."""
    parts = (_part(variant, cell) for cell in range(variant.states))
    return TreeProgram(variant.states, 4, trees.joined(reduce(lambda a, b: trees.paired(a, b, np.add), parts)))


def _part(variant: VonNeumann, cell: int) -> Levels:
    """The tree that answers for a cell in this state, and gives 0 for any other."""
    states = range(variant.states)
    levels, choices, rows = [], [], 1
    for side in (NORTH, WEST, EAST, SOUTH):
        views = [(link(cell, side, state), site(cell, side, state)) for state in states]
        distinct = list(dict.fromkeys(views))
        levels.append(np.add.outer(np.arange(rows) * len(distinct), [distinct.index(view) for view in views]))
        choices.append(distinct)
        rows *= len(distinct)
    heading = ARROWS[cell].heading if cell in ARROWS else EAST
    arounds = ((east, north, west, south) for north, west, east, south in product(*choices))
    answers = [variant.next(cell, tuple(view[0] for view in around), around[heading][1]) for around in arounds]
    return trees.reduced([*levels, np.outer(answers, np.equal(states, cell))])[0]
