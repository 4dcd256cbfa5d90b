"""Generations: a two-state rule in which a cell takes some generations to die, and is in the way meanwhile."""

import re
from dataclasses import dataclass

from engine.rule.base import MAX_STATES, Derived, Rule, unsupported
from engine.rule.colours import Colour, gradient
from engine.rule.life_like import LifeLike
from engine.rule.map import Map
from engine.rule.programs import GenerationsProgram
from engine.rule.two_state import TwoState

_SPELLINGS = [
    re.compile(form + "(?P<suffix>[hv]?)", re.IGNORECASE | re.ASCII)
    for form in (
        r"(?P<base>map.*|[^/]*/[^/]*)/[cg]?(?P<states>\d+)",
        r"(?P<base>b.*s.*?)[/_]?g(?P<states>\d+)",
        r"(?P<base>b\d*s\d*)/?c(?P<states>\d+)",
        r"g(?P<states>\d+)[/_]?(?P<base>[bs].*)",
    )
]
_FIRST_DYING, _LAST_DYING = (240, 140, 60), (110, 70, 170)  # both show on a dark ground and on a light one


class Fading(Rule):
    """A rule in which a cell that does not survive passes through the states from 2 up."""

    dying_states: int

    @property
    def states(self) -> int:
        return self.dying_states + 2

    @property
    def state_names(self) -> list[str]:
        stages = [f"Dying {stage + 1}" for stage in range(self.dying_states)]
        return ["Dead", "Alive", *(["Dying"] if self.dying_states == 1 else stages)]

    @property
    def colours(self) -> list[Colour]:
        return [None, None, *gradient(_FIRST_DYING, _LAST_DYING, self.dying_states)]


@dataclass(frozen=True, repr=False)
class Generations(Fading, Derived):
    base: TwoState
    dying_states: int

    named = {
        "Brian's Brain": ("/2/3", "Every cell fires once and rests once, so the board fills with small ships."),
        "Star Wars": ("345/2/4", "Ships stream between solid walls, which they build and wear down."),
        "Banners": ("2367/3457/5", "Soups thin out into blocks and a few fluttering fronts."),
        "Bloomerang": ("234/34678/24", "Slow, rounded waves open like flowers."),
        "Caterpillars": ("124567/378/4", "Churning patches put out long, crawling stalks."),
        "Fireworks": ("2/13/21", "A few cells burst into growing squares that fade slowly."),
        "Frogs": ("12/34/3", "Soups break up into many small, twitching objects."),
        "Lava": ("12345/45678/8", "Dense patches glow and churn inside a solid crust."),
        "Sticks": ("3456/2/6", "Ships race outward, and draw long, straight sticks behind them."),
    }

    @classmethod
    def read(cls, text: str) -> Rule | None:
        match = next(filter(None, (form.fullmatch("".join(text.split())) for form in _SPELLINGS)), None)
        spelling = match["base"] + match["suffix"] if match else ""
        if not match or not (base := LifeLike.read(spelling) or Map.read(spelling)):
            return None
        states = int(match["states"])
        if not 2 <= states <= MAX_STATES:
            raise unsupported(text, f"has {states} as its number of states, which must be from 2 to {MAX_STATES}")
        return cls(base, states - 2) if states > 2 else base

    def __str__(self) -> str:
        return self.base.with_states(self.states)

    @property
    def program(self) -> GenerationsProgram:
        return GenerationsProgram(self.base.table)

    @property
    def table(self) -> bytes:
        return self.base.table
