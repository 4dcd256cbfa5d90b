"""Rules, by family. A new family is a module here and a line in `Rule.families`; docs/architecture.md says how."""

from engine.rule.base import Rule
from engine.rule.generations import Generations
from engine.rule.life_like import LifeLike

__all__ = ["LIFE", "NAMED_RULES", "Rule"]

Rule.families += [
    LifeLike,
    Generations,
]

NAMED_RULES = {name: Rule.parse(name) for family in Rule.families for name in family.named}
LIFE = NAMED_RULES["Life"]
