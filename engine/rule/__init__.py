"""Rules, by family. A new family is a module here and a line in `Rule.families`; docs/architecture.md says how."""

from typing import NamedTuple

from engine.rule.base import Rule
from engine.rule.coloured import Coloured
from engine.rule.generations import Generations
from engine.rule.jvn import JvN
from engine.rule.larger_than_life import LargerThanLife
from engine.rule.life_like import LifeLike
from engine.rule.map import Map
from engine.rule.marked import History, Investigator, Super
from engine.rule.tables import RuleTable
from engine.rule.wolfram import Wolfram

__all__ = ["CATALOGUE", "LIFE", "NAMED_RULES", "Coloured", "Rule"]

Rule.families += [
    Coloured,
    LifeLike,
    Map,
    Wolfram,
    Generations,
    LargerThanLife,
    History,
    Super,
    Investigator,
    JvN,
    RuleTable,
]


class NamedRule(NamedTuple):
    name: str
    rule: Rule
    sentence: str


def _catalogue() -> dict[str, list[NamedRule]]:
    catalogue: dict[str, list[NamedRule]] = {}
    for family in Rule.families:
        for name, (_, sentence) in family.named.items():
            rule = Rule.parse(name)
            catalogue.setdefault(rule.family, []).append(NamedRule(name, rule, sentence))
    return catalogue


CATALOGUE = _catalogue()
"""The well-known rules, by `Rule.family`."""

NAMED_RULES = {name: rule for named in CATALOGUE.values() for name, rule, _ in named}
LIFE = NAMED_RULES["Life"]
