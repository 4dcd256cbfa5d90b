"""Two-state rules on the eight nearest neighbours: Life-like (B36/S23) and isotropic (B2-a/S12)."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from engine.errors import UnsupportedRule, quoted
from engine.hensel import ARRANGEMENTS, CENTRE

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
    "Conway": "Life",
    "Conway's Life": "Life",
    "Conway's Game of Life": "Life",
    "Game of Life": "Life",
    "Move": "Morley",
}

_TERMS = r"(?:[0-8](?:-?[aceijknqrtwyz]+)?)*"
_SPELLINGS = [
    re.compile(rf"b(?P<birth>{_TERMS})(?:[/_]?s(?P<survival>{_TERMS})|/)?"),
    re.compile(rf"s(?P<survival>{_TERMS})(?:[/_]?b(?P<birth>{_TERMS})|/)?"),
    re.compile(rf"b(?P<birth>{_TERMS})/(?P<survival>{_TERMS})"),
    re.compile(rf"s?(?P<survival>{_TERMS})/b?(?P<birth>{_TERMS})"),
]
_FAMILIES = {
    r".*:.*": "has a grid suffix, which belongs in a pattern file; give the board's size and topology apart from it",
    r"map.*": "is a MAP rule",
    r"r\d+,.*|\d+(,\d+){4}": "is a Larger than Life rule",
    r"w\d+": "is a one-dimensional Wolfram rule",
    r".*history": "is a History rule, with extra states for marking cells",
    r".*super": "is a Super rule, with extra states for marking cells",
    r"[^/]*/[^/]*/[cg]?\d+[hv]?|g\d+[/_]?b.*|b\d*s\d*[cg]\d+": "is a Generations rule, with more than two states",
    r"[bs\d/][^/]*(/[^/]*)?(?<=[\d/somp])h": "is for a hexagonal neighbourhood",
    r"[bs\d/][bs\d/]*v": "is for the von Neumann neighbourhood",
    r"[bs\d/]*9[bs\d/]*": "counts 9 neighbours, and a cell has only 8",
}
_LONGEST_SPELLING = 300


@dataclass(frozen=True, repr=False)
class Rule:
    """A cell's next state for each neighbourhood, whose bits are NW N NE W C E SW S SE from the highest down."""

    table: bytes

    @classmethod
    def parse(cls, text: "str | Rule") -> "Rule":
        """Read a rule in any spelling (B36/S23, 23/36, b2-a/s12) or by name (HighLife)."""
        if isinstance(text, Rule):
            return text
        if len(text) > _LONGEST_SPELLING:
            raise _refusal(text, "is too long to be a rule")
        return _parse(text.strip())

    @property
    def has_b0(self) -> bool:
        """Whether empty space comes alive."""
        return bool(self.table[0])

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
        return [letter for letter, copies in ARRANGEMENTS[count].items() if self.table[min(copies) | centre]]

    def _whole_counts(self, centre: int) -> frozenset[int]:
        return frozenset(count for count in range(9) if self._letters(centre, count) == list(ARRANGEMENTS[count]))

    def _term(self, centre: int, count: int) -> str:
        present = self._letters(centre, count)
        absent = [letter for letter in ARRANGEMENTS[count] if letter not in present]
        if not present:
            return ""
        return str(count) + (min("".join(present), "-" + "".join(absent), key=len) if absent else "")

    @cached_property
    def _spelling(self) -> str:
        birth, survival = ("".join(self._term(centre, count) for count in range(9)) for centre in (0, CENTRE))
        return f"B{birth}/S{survival}"

    def __str__(self) -> str:
        return self._spelling

    def __repr__(self) -> str:
        return f"Rule.parse({str(self)!r})"


def _name_key(name: str) -> str:
    return re.sub(r"[\s_'\u2019-]", "", name.lower().replace("&", "and"))


_SPELLING_BY_NAME = {_name_key(name): spelling for name, spelling in _NAMES.items()} | {
    _name_key(other): _NAMES[name] for other, name in _OTHER_NAMES.items()
}


@lru_cache(maxsize=256)
def _parse(text: str) -> Rule:
    spelling = "".join(_SPELLING_BY_NAME.get(_name_key(text), text).lower().split())
    match = next(filter(None, (form.fullmatch(spelling) for form in _SPELLINGS)), None)
    if not match:
        family = next((why for form, why in _FAMILIES.items() if re.fullmatch(form, spelling)), "is not known")
        raise _refusal(text, family)
    table = bytearray(512)
    for centre, terms in ((0, match["birth"]), (CENTRE, match["survival"])):
        for count, minus, letters in re.findall(r"(\d)(-?)([a-z]*)", terms or ""):
            arrangements = ARRANGEMENTS[int(count)]
            if unknown := set(letters) - set(arrangements):
                raise _refusal(text, f"names {count}{min(unknown)}, which is no arrangement of {count} neighbours")
            for letter in set(arrangements) - set(letters) if minus else letters or arrangements:
                for neighbourhood in arrangements[letter]:
                    table[neighbourhood | centre] = 1
    return Rule(bytes(table))


def _refusal(text: str, why: str) -> UnsupportedRule:
    return UnsupportedRule(
        f"The rule {quoted(text, 100)} {why}. Lifeserver runs two-state rules such as B3/S23, B2-a/S12 or HighLife."
    )


NAMED_RULES = {name: Rule.parse(spelling) for name, spelling in _NAMES.items()}
LIFE = NAMED_RULES["Life"]
