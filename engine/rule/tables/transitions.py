"""The @TABLE section: reading it, and what its variables and symmetries stand for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, product
from math import prod
from typing import NamedTuple

from engine.errors import quoted
from engine.rule.base import MAX_STATES
from engine.rule.neighbourhoods import HEXAGONAL, MOORE, ONE_DIMENSIONAL, VON_NEUMANN, Neighbourhood
from engine.rule.tables.sections import Line, Section

MAX_CASES = 200_000  # transitions, counting one for each choice of values for its bound variables
MAX_LISTED = 250_000  # values, in all of the variables

_NEIGHBOURHOODS = {"moore": MOORE, "vonneumann": VON_NEUMANN, "hexagonal": HEXAGONAL, "onedimensional": ONE_DIMENSIONAL}
_SYMMETRIES = {
    MOORE: ["rotate4", "rotate8", "reflect_horizontal", "rotate4reflect", "rotate8reflect"],
    VON_NEUMANN: ["rotate4", "reflect_horizontal", "rotate4reflect"],
    HEXAGONAL: ["rotate2", "rotate3", "rotate6", "rotate6reflect"],
    ONE_DIMENSIONAL: ["reflect"],
}
_SETTING = re.compile(r"(n_states|neighborhood|symmetries)\s*:\s*(.*)", re.IGNORECASE | re.ASCII)


class Transition(NamedTuple):
    """A cell is a set of states, as the bits of a number, or else ~n for the nth bound variable."""

    inputs: tuple[int, ...]  # the centre, and then the ring
    output: int
    bound: tuple[bytes, ...]  # the values of each variable that appears more than once

    def cases(self) -> Iterator[tuple[tuple[int, ...], int]]:
        """The sets and the new state for each choice of values, in Golly's order, since the first that fits counts."""
        for values in product(*self.bound):
            *inputs, output = (cell if cell > 0 else 1 << values[~cell] for cell in (*self.inputs, self.output))
            yield tuple(inputs), output.bit_length() - 1


@dataclass(frozen=True)
class Table:
    states: int
    around: Neighbourhood
    symmetries: str
    transitions: tuple[Transition, ...]

    def orders(self) -> list[list[int]]:
        """Each way in which the symmetries other than "permute" can rearrange the ring."""
        size = len(self.around.ring)
        if self.symmetries == "reflect":
            return [[0, 1], [1, 0]]
        turns = int(self.symmetries[6]) if self.symmetries.startswith("rotate") else 1
        senses = (1, -1) if "reflect" in self.symmetries else (1,)
        starts = range(0, size, size // turns)
        return [[(start + sense * place) % size for place in range(size)] for sense in senses for start in starts]


def read_table(section: Section) -> Table:
    settings: dict[str, Line] = {}
    body = []
    for line in section.without_comments():
        if setting := _SETTING.fullmatch(line.text):
            settings[setting[1].lower()] = line
        else:
            body.append(line)
    if missing := [name for name in ("n_states", "neighborhood", "symmetries") if name not in settings]:
        raise section.head.fault(f"lacks a line that starts with {missing[0]}:")
    values = {name: line.text.partition(":")[2].strip().lower() for name, line in settings.items()}
    states = settings["n_states"].integer(values["n_states"], range(2, MAX_STATES + 1), "a number of states")
    if not (around := _NEIGHBOURHOODS.get(values["neighborhood"])):
        raise settings["neighborhood"].fault("is none of Moore, vonNeumann, hexagonal and oneDimensional")
    if values["symmetries"] not in (known := ["none", *_SYMMETRIES[around], "permute"]):
        raise settings["symmetries"].fault(f"is none of those of this neighbourhood: {', '.join(known)}")
    return Table(states, around, values["symmetries"], tuple(_Reader(states, around).transitions(body)))


class _Reader:
    def __init__(self, states: int, around: Neighbourhood) -> None:
        self._states, self._width = states, len(around.ring) + 2
        self._variables: dict[str, bytes] = {}
        self._sets = {str(state): 1 << state for state in range(states)}
        self._listed = 0

    def transitions(self, lines: list[Line]) -> Iterator[Transition]:
        cases = 0
        for line in lines:
            if re.match(r"(?i)var\s", line.text):
                self._define(line)
                continue
            transition = self._transition(line)
            if (cases := cases + prod(map(len, transition.bound))) > MAX_CASES:
                raise line.fault(
                    f"takes the table past {MAX_CASES:,} transitions, with one for each value of a bound variable"
                )
            yield transition

    def _define(self, line: Line) -> None:
        words = re.findall(r"[^\s={},]+", line.text)[1:]
        if len(words) < 2:
            raise line.fault("is not a variable such as var a={0,1,2}")
        self._listed += sum(len(self._variables.get(word, b"1")) for word in words[1:])
        if self._listed > MAX_LISTED:
            raise line.fault(f"takes the table's variables past {MAX_LISTED:,} values in all")
        lists = (self._variables.get(word) or [self._state(word, line)] for word in words[1:])
        values = self._variables[words[0]] = bytes(dict.fromkeys(chain.from_iterable(lists)))
        self._sets[words[0]] = sum(1 << value for value in values)

    def _transition(self, line: Line) -> Transition:
        words = line.text.replace(",", " ").split(maxsplit=self._width)[: self._width]
        if words and "," not in line.text and words[0].isdigit() and self._states <= 10 and len(words) < self._width:
            words = list(words[0][: self._width])
        if len(words) < self._width:
            raise line.fault(f"has {len(words)} entries, where a transition of this neighbourhood has {self._width}")
        # Golly steps through the values with the first name in the alphabet changing fastest.
        bound = sorted((word for word in self._variables.keys() & words if words.count(word) > 1), reverse=True)
        *inputs, output = (
            ~bound.index(word) if word in bound else self._sets.get(word) or 1 << self._state(word, line)
            for word in words
        )
        if output > 0 and output.bit_count() > 1:
            raise line.fault(f"ends with {quoted(words[-1], 20)}, a variable that is not among its inputs")
        return Transition(tuple(inputs), output, tuple(self._variables[word] for word in bound))

    def _state(self, word: str, line: Line) -> int:
        return line.integer(word, range(self._states), "a variable, or a state")
