"""Larger than Life: births and deaths by the count of a neighbourhood of any range, with or without dying states."""

import re
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from engine.rule.base import MAX_STATES, Rule, compact, unsupported
from engine.rule.generations import Fading
from engine.rule.programs import GenerationsProgram, Program, TableProgram
from engine.rule.shapes import MAX_RANGE, SHAPES, Weights, custom_weights, given_weights
from engine.rule.sums import Spans, SumsProgram

_NUMBER = r"\d{1,12}"
_SPAN = rf"{_NUMBER}(?:(?:-|\.\.){_NUMBER})?"
_SPANS = rf"(?:{_SPAN}(?>,{_SPAN})*+)?"
_SPELLING = re.compile(
    rf"R(?P<size>{_NUMBER}),C(?P<states>{_NUMBER}),(?:M(?P<middle>[01]),)?"
    rf"S(?P<survival>{_SPANS}),B(?P<birth>{_SPANS}),?(?:(?<=,)N(?P<shape>.+))?",
    re.ASCII,
)
_FIVE_NUMBERS = re.compile(",".join([f"({_NUMBER})"] * 5), re.ASCII)  # as in Kellie Evans's thesis
_DRAWN = re.compile(r"(?P<kind>[@W])(?P<digits>[0-9A-F]*)(?:,(?P<state_weights>[0-9A-F]+))?(?P<tiling>[HL]?)")
_TILINGS = {"H": "hexagonal", "L": "triangular"}


@dataclass(frozen=True, repr=False)
class LargerThanLife(Fading):
    """The counts are as they are written without M: a live cell is not its own neighbour, unless weights say so."""

    size: int  # the number after R
    dying_states: int
    shape: str  # what follows N
    birth: Spans
    survival: Spans
    spelling: str = field(compare=False, default="")

    longest_spelling = 20_000  # room for a drawn neighbourhood of range 140, or for weights to range 49
    named = {
        "Bosco": ("R5,C0,M1,S34..58,B34..45,NM", "Soups leave round, hollow ships called bugs, at many speeds."),
        "Bugsmovie": ("R10,C0,M1,S123..212,B123..170,NM", "Like Bosco at twice the size, with smoother bugs."),
        "Globe": ("R8,C0,M0,S163..223,B74..252,NM", "A large enough patch swells into a ball of moving bands."),
        "Majority": (
            "R4,C0,M1,S41..81,B41..81,NM",
            "Each cell sides with most of those near it, so noise melts into blobs.",
        ),
        "Majorly": ("R7,C0,M1,S113..225,B113..225,NM", "A wider vote than Majority, which small blobs soon lose."),
        "Modern Art": ("R10,C255,M1,S2..3,B3..3,NM", "A few cells paint blocks of colour that take long to fade."),
        "Waffle": ("R7,C0,M1,S100..200,B75..170,NM", "A round patch grows outward into a lattice of holes."),
    }
    other_names = dict.fromkeys(("Bosco's Rule", "Bugs"), named["Bosco"][0])

    @classmethod
    def read(cls, text: str) -> Rule | None:
        written = compact(text).upper()
        if numbers := _FIVE_NUMBERS.fullmatch(written):
            written = "R{0},C0,M1,S{3}..{4},B{1}..{2},NM".format(*numbers.groups())
        if not re.match(r"R\d+,", written):
            return None
        if not (match := _SPELLING.fullmatch(written)):
            examples = "R5,C0,M1,S34..58,B34..45,NM or R2,C2,S6-9,B7-8"
            raise unsupported(text, f"is not written as a Larger than Life rule is: {examples}")
        size, states, shape = int(match["size"]), max(int(match["states"]), 2), match["shape"] or "M"
        birth, survival = _spans(match["birth"]), _spans(match["survival"])
        if fault := _fault(size, states, shape) or _fault_in_counts(birth + survival, _most(shape, size)):
            raise unsupported(text, fault)
        birth, survival = _merged(birth), _merged(survival)
        spelling = ""
        if match["middle"] and len(birth) == len(survival) == 1:
            counts = "S{}..{},B{}..{}".format(*survival[0], *birth[0])
            spelling = f"R{size},C{states if states > 2 else 0},M{match['middle']},{counts},N{shape}"
        if match["middle"] == "1" and shape[0] != "W":  # weights say for themselves what the middle cell counts
            survival = tuple((max(low - 1, 0), high - 1) for low, high in survival if high)
        return cls(size, states - 2, shape, birth, survival, spelling)

    def __str__(self) -> str:
        """As in Golly, a rule that was written with M keeps that spelling."""
        return self.spelling or self.key

    @property
    def key(self) -> str:
        def listed(spans: Spans) -> str:
            return ",".join(f"{low}-{high}" if high > low else str(low) for low, high in spans)

        counts = f"S{listed(self.survival)},B{listed(self.birth)}"
        return f"R{self.size},C{self.states},{counts}" + f",N{self.shape}" * (self.shape != "M")

    @property
    def family(self) -> str:
        return "Larger than Life"

    @property
    def neighbourhood(self) -> str:
        if self.shape in SHAPES:
            return SHAPES[self.shape].name
        return _TILINGS.get(self.shape[-1], "custom" if self.shape[0] == "@" else "weighted")

    @property
    def neighbours(self) -> tuple[tuple[int, int], ...]:
        weights = _weights(self.shape, self.size)
        return tuple((dx, dy) for dy, dx in (np.argwhere(weights) - len(weights) // 2).tolist() if dx or dy)

    @cached_property
    def is_isotropic(self) -> bool:
        weights = _weights(self.shape, self.size)
        return not self._flips and np.array_equal(weights, weights.T) and np.array_equal(weights, weights[::-1])

    @property
    def range(self) -> int:
        """It is 1 only if a 3x3 table can run the rule, since HashLife takes every rule of range 1."""
        if self._flips or "," in self.shape:
            return max(2, self.size * (SHAPES["L"].stretch if self.shape == "L" else 1))
        return self.size

    @property
    def _flips(self) -> bool:
        return self.neighbourhood == "triangular"

    @property
    def _own_survival(self) -> Spans:
        """With the cell itself counted, as the weights have it."""
        own = self.shape[0] != "W"
        return tuple((low + own, high + own) for low, high in self.survival)

    @cached_property
    def table(self) -> bytes:
        if self.range > 1:
            return super().table
        cells = np.arange(512)[:, None] >> np.arange(8, -1, -1) & 1
        return bytes(
            any(low <= count <= high for low, high in (self._own_survival if is_alive else self.birth))
            for count, is_alive in zip(cells @ _weights(self.shape, 1).ravel(), cells[:, 4], strict=True)
        )

    @cached_property
    def program(self) -> Program:
        if self.range == 1:
            return GenerationsProgram(self.table) if self.dying_states else TableProgram(self.table)
        weights = _weights(self.shape, self.size)
        state_weights = _state_weights(self.shape) or [int(state == 1) for state in range(self.states)]
        return SumsProgram.of(weights, state_weights, self.birth, self._own_survival, flips=self._flips)


def _spans(written: str) -> Spans:
    ends = (re.findall(r"\d+", span) for span in written.split(",") if span)
    return tuple((int(numbers[0]), int(numbers[-1])) for numbers in ends)


def _merged(spans: Spans) -> Spans:
    merged: list[tuple[int, int]] = []
    for low, high in sorted(spans):
        if merged and low <= merged[-1][1] + 1:
            merged[-1] = merged[-1][0], max(high, merged[-1][1])
        else:
            merged.append((low, high))
    return tuple(merged)


def _fault(size: int, states: int, shape: str) -> str | None:
    most = SHAPES[shape].max_range if shape in SHAPES else MAX_RANGE
    if not 1 <= size <= most:
        return f"has a range of {size}, which for its neighbourhood must be from 1 to {most}"
    if states > MAX_STATES:
        return f"has {states} as its number of states, which must be at most {MAX_STATES}"
    if shape in SHAPES:
        return None
    if not (drawn := _DRAWN.fullmatch(shape)) or (drawn["kind"] == "@" and drawn["state_weights"]):
        return f"has no known neighbourhood after N, such as {' '.join(SHAPES)}, or @ or W with hexadecimal digits"
    cells = (2 * size + 1) ** 2
    lengths = [cells // 4] if drawn["kind"] == "@" else [cells, 2 * cells]
    if len(drawn["digits"]) not in lengths:
        return f"has {len(drawn['digits'])} digits after N{drawn['kind']}, and needs {' or '.join(map(str, lengths))}"
    if len(_state_weights(shape)) not in (0, states):
        return f"has {states} states, and needs a weight for each or for none"
    return None


def _fault_in_counts(spans: Spans, most: int) -> str | None:
    for low, high in spans:
        if low > high:
            return f"has the counts {low} to {high}, which are in the wrong order"
        if high > most:
            return f"counts {high} neighbours, and its neighbourhood has only {most} with the cell itself"
    return None


def _most(shape: str, size: int) -> int:
    return int(_weights(shape, size).clip(min=0).sum()) * max(_state_weights(shape), default=1)


@lru_cache(maxsize=4)
def _weights(shape: str, size: int) -> Weights:
    if not (drawn := _DRAWN.fullmatch(shape)):
        return SHAPES[shape].weights(size)
    return (custom_weights if drawn["kind"] == "@" else given_weights)(drawn["digits"], size)


def _state_weights(shape: str) -> list[int]:
    return [int(digit, 16) for digit in shape.partition(",")[2].rstrip("HL")]
