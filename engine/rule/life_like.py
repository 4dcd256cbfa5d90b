"""Two-state rules on the eight nearest neighbours: Life-like (B36/S23) and isotropic (B2-a/S12)."""

import re
from dataclasses import dataclass
from functools import cached_property

from engine.rule.base import Rule, compact, unsupported
from engine.rule.hensel import ARRANGEMENTS, CENTRE
from engine.rule.programs import TableProgram

_NAMES = {
    "Life": "B3/S23",
    "HighLife": "B36/S23",
    "Seeds": "B2/S",
    "Day & Night": "B3678/S34678",
    "Life without Death": "B3/S012345678",
    "2x2": "B36/S125",
    "34 Life": "B34/S34",
    "Amoeba": "B357/S1358",
    "Anneal": "B4678/S35678",
    "AntiLife": "B0123478/S01234678",
    "Assimilation": "B345/S4567",
    "Coagulations": "B378/S235678",
    "Coral": "B3/S45678",
    "Diamoeba": "B35678/S5678",
    "DotLife": "B3/S023",
    "DryLife": "B37/S23",
    "EightLife": "B3/S238",
    "Flock": "B3/S12",
    "Gnarl": "B1/S1",
    "HoneyLife": "B38/S238",
    "Just Friends": "B2-a/S12",
    "Live Free or Die": "B2/S0",
    "Long Life": "B345/S5",
    "LowDeath": "B368/S238",
    "Maze": "B3/S12345",
    "Mazectric": "B3/S1234",
    "Morley": "B368/S245",
    "Pedestrian Life": "B38/S23",
    "Pseudo Life": "B357/S238",
    "Replicator": "B1357/S1357",
    "Serviettes": "B234/S",
    "Stains": "B3678/S235678",
    "tlife": "B3/S2-i34q",
    "Walled Cities": "B45678/S2345",
}
_OTHER_NAMES = {
    **dict.fromkeys(("Conway", "Conway's Life", "Conway's Game of Life", "Game of Life"), _NAMES["Life"]),
    "Move": _NAMES["Morley"],
}

_TERM = r"[0-8](?:-?[aceijknqrtwyz]+)?"
_TERMS = rf"(?:{_TERM}(?:,{_TERM})+|(?:{_TERM})*)"  # commas part all of the counts or none, since 2,34 may mean 34
_SPELLINGS = [
    re.compile(rf"b(?P<birth>{_TERMS})(?:[/_,]?s(?P<survival>{_TERMS})|/)?"),
    re.compile(rf"s(?P<survival>{_TERMS})(?:[/_,]?b(?P<birth>{_TERMS})|/)?"),
    re.compile(rf"b(?P<birth>{_TERMS})/(?P<survival>{_TERMS})"),
    re.compile(rf"s?(?P<survival>{_TERMS})/b?(?P<birth>{_TERMS})"),
]


@dataclass(frozen=True, repr=False)
class LifeLike(Rule):
    _table: bytes

    named = _NAMES
    other_names = _OTHER_NAMES

    @classmethod
    def read(cls, text: str) -> "LifeLike | None":
        match = next(filter(None, (form.fullmatch(compact(text)) for form in _SPELLINGS)), None)
        if not match:
            return None
        table = bytearray(512)
        for centre, terms in ((0, match["birth"]), (CENTRE, match["survival"])):
            for count, minus, letters in re.findall(r"(\d)(-?)([a-z]*)", terms or ""):
                arrangements = ARRANGEMENTS[int(count)]
                if unknown := set(letters) - set(arrangements):
                    raise unsupported(
                        text, f"names {count}{min(unknown)}, which is no arrangement of {count} neighbours"
                    )
                for letter in set(arrangements) - set(letters) if minus else letters or arrangements:
                    for neighbourhood in arrangements[letter]:
                        table[neighbourhood | centre] = 1
        return cls(bytes(table))

    def __str__(self) -> str:
        return f"B{self.birth_terms}/S{self.survival_terms}"

    @property
    def program(self) -> TableProgram:
        return TableProgram(self._table)

    @cached_property
    def birth_terms(self) -> str:
        return "".join(self._term(0, count) for count in range(9))

    @cached_property
    def survival_terms(self) -> str:
        return "".join(self._term(CENTRE, count) for count in range(9))

    @cached_property
    def is_totalistic(self) -> bool:
        """Whether only the number of live neighbours matters."""
        return not re.search("[a-z]", str(self))

    @cached_property
    def birth(self) -> frozenset[int]:
        """The counts of neighbours that always give birth."""
        return self._whole_counts(0)

    @cached_property
    def survival(self) -> frozenset[int]:
        """The counts of neighbours with which a cell always survives."""
        return self._whole_counts(CENTRE)

    def _letters(self, centre: int, count: int) -> list[str]:
        return [letter for letter, copies in ARRANGEMENTS[count].items() if self._table[min(copies) | centre]]

    def _whole_counts(self, centre: int) -> frozenset[int]:
        return frozenset(count for count in range(9) if self._letters(centre, count) == list(ARRANGEMENTS[count]))

    def _term(self, centre: int, count: int) -> str:
        present = self._letters(centre, count)
        absent = [letter for letter in ARRANGEMENTS[count] if letter not in present]
        if not present:
            return ""
        return str(count) + (min("".join(present), "-" + "".join(absent), key=len) if absent else "")
