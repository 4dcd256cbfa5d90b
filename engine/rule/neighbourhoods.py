"""The neighbourhoods of range 1, and the letters for the ways in which live cells can lie in them."""

from dataclasses import dataclass, field
from functools import cached_property

_CELLS = ["NW", "N", "NE", "W", "C", "E", "SW", "S", "SE"]
OFFSETS = {name: (place % 3 - 1, place // 3 - 1) for place, name in enumerate(_CELLS)}
BITS = {name: 256 >> place for place, name in enumerate(_CELLS)}  # in the index of a 3x3 table
CENTRE = BITS["C"]


@dataclass(frozen=True)
class Neighbourhood:
    name: str
    suffix: str  # of a rule's spelling
    ring: tuple[str, ...]  # clockwise, which is the order in a rule table
    turn: int = 1  # the places round the ring by which the grid's least rotation moves a cell
    examples: dict[int, dict[str, str]] = field(default_factory=dict, compare=False, repr=False)

    @property
    def mask(self) -> int:
        return sum(BITS[name] for name in self.ring)

    @property
    def offsets(self) -> tuple[tuple[int, int], ...]:
        return tuple(OFFSETS[name] for name in self.ring)

    @cached_property
    def arrangements(self) -> list[dict[str, frozenset[int]]]:
        """For each count of neighbours, its letters in their canonical order, each with its indices in a table."""
        return [self._arrangements(count) for count in range(len(self.ring) + 1)]

    def _arrangements(self, count: int) -> dict[str, frozenset[int]]:
        if count in self.examples:
            return {letter: self._copies(example) for letter, example in self.examples[count].items()}
        if (opposite := len(self.ring) - count) in self.examples:
            complements = self._arrangements(opposite).items()
            return {letter: frozenset(self.mask ^ each for each in copies) for letter, copies in complements}
        return {"": frozenset(each for each in range(512) if each & self.mask == each and each.bit_count() == count)}

    def _copies(self, example: str) -> frozenset[int]:
        places, size = [self.ring.index(name) for name in example.split()], len(self.ring)
        return frozenset(
            sum(BITS[self.ring[(sense * place + turn) % size]] for place in places)
            for sense in (1, -1)
            for turn in range(0, size, self.turn)
        )


# One example of each arrangement. Those of more than half of the neighbours are the complements of those of fewer.
_HENSEL = {
    1: {"c": "NE", "e": "N"},
    2: {"a": "N NE", "c": "NE SE", "e": "N E", "i": "N S", "k": "N SE", "n": "NE SW"},
    3: {
        "a": "N NE E",
        "c": "NE SE SW",
        "e": "N E S",
        "i": "NW N NE",
        "j": "N NE W",
        "k": "N E SW",
        "n": "N NE SE",
        "q": "N NE SW",
        "r": "N NE S",
        "y": "N SE SW",
    },
    4: {
        "a": "N NE E SE",
        "c": "NE SE SW NW",
        "e": "N E S W",
        "i": "N NE SE S",
        "j": "N NE S W",
        "k": "N NE SE W",
        "n": "NW N NE SE",
        "q": "N NE E SW",
        "r": "N NE E S",
        "t": "NW N NE S",
        "w": "N NE SW W",
        "y": "N NE SE SW",
        "z": "N NE S SW",
    },
}
_CALLAHAN = {
    2: {"o": "N E", "m": "N SE", "p": "N S"},
    3: {"o": "N E SE", "m": "N E S", "p": "N SE W"},
}

MOORE = Neighbourhood("moore", "", ("N", "NE", "E", "SE", "S", "SW", "W", "NW"), 2, _HENSEL)
HEXAGONAL = Neighbourhood("hexagonal", "H", ("N", "E", "SE", "S", "W", "NW"), 1, _CALLAHAN)
VON_NEUMANN = Neighbourhood("von-neumann", "V", ("N", "E", "S", "W"))
ONE_DIMENSIONAL = Neighbourhood("one-dimensional", "", ("W", "E"))
