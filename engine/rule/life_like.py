"""Two-state rules on the eight nearest neighbours: Life-like (B36/S23) and isotropic (B2-a/S12)."""

import re
from dataclasses import dataclass
from functools import cached_property

from engine.rule.base import Rule, compact, unsupported
from engine.rule.hensel import ARRANGEMENTS, CENTRE
from engine.rule.programs import TableProgram

_NAMES = {
    "Life": ("B3/S23", "Conway's own rule: a cell is born with three neighbours, and survives with two or three."),
    "HighLife": ("B36/S23", "Much like Life, but a pattern of twelve cells makes copies of itself."),
    "Seeds": ("B2/S", "Every live cell dies at once, yet most patterns explode."),
    "Day & Night": (
        "B3678/S34678",
        "Live and dead cells follow the same rule, so every pattern works in negative too.",
    ),
    "Life without Death": ("B3/S012345678", "No cell ever dies, and ladders grow out of the spreading blot."),
    "2x2": ("B36/S125", "Patterns made of 2 x 2 blocks stay made of them."),
    "34 Life": (
        "B34/S34",
        "Three or four neighbours make a live cell; it has many small oscillators, and large soups explode.",
    ),
    "Amoeba": ("B357/S1358", "Large patches churn, with growth and decay nearly in balance."),
    "Anneal": ("B4678/S35678", "Cells mostly side with the majority, so borders grow ever smoother."),
    "AntiLife": ("B0123478/S01234678", "Life in negative: dead gliders cross a live background."),
    "Assimilation": ("B345/S4567", "Patterns grow into lasting diamonds with a speckled inside."),
    "Coagulations": ("B378/S235678", "Patterns spread slowly, and leave solid clots behind."),
    "Coral": ("B3/S45678", "Patterns grow slowly outward, with a texture like coral."),
    "Diamoeba": ("B35678/S5678", "Dense soups form solid diamonds with restless edges."),
    "DotLife": ("B3/S023", "Life in which a lone cell survives, which makes most soups explode."),
    "DryLife": ("B37/S23", "Life in which seven neighbours also give birth."),
    "EightLife": ("B3/S238", "Life in which a cell also survives with eight neighbours."),
    "Flock": ("B3/S12", "Soups settle quickly into pairs of cells and other small objects."),
    "Gnarl": ("B1/S1", "A single cell grows into an endless knotted figure."),
    "HoneyLife": ("B38/S238", "Life in which eight neighbours also make a live cell."),
    "Just Friends": ("B2-a/S12", "A cell is born from two neighbours that are not side by side."),
    "Live Free or Die": ("B2/S0", "Only cells with no neighbour survive, and most patterns explode."),
    "Long Life": ("B345/S5", "Small patterns often become oscillators of very long period."),
    "LowDeath": ("B368/S238", "HighLife in which eight neighbours also make a live cell."),
    "Maze": ("B3/S12345", "Patterns grow into a maze."),
    "Mazectric": ("B3/S1234", "Patterns grow into a maze with long, straight corridors."),
    "Morley": ("B368/S245", "Soups settle quickly, and often send out slow ships and puffers."),
    "Pedestrian Life": ("B38/S23", "Life in which eight neighbours also give birth."),
    "Pseudo Life": ("B357/S238", "Its soups look like Life's, but few of Life's patterns work in it."),
    "Replicator": ("B1357/S1357", "Every pattern turns into many copies of itself."),
    "Serviettes": ("B234/S", "Every live cell dies at once, and symmetric seeds grow into lace."),
    "Stains": ("B3678/S235678", "Patterns spread a little, and set into solid stains."),
    "tlife": ("B3/S2-i34q", "Close to Life, but the T-tetromino is a spaceship."),
    "Walled Cities": ("B45678/S2345", "Soups form busy patches, each inside a still wall."),
}
_OTHER_NAMES = {
    **dict.fromkeys(("Conway", "Conway's Life", "Conway's Game of Life", "Game of Life"), "B3/S23"),
    "Move": "B368/S245",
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

    @property
    def family(self) -> str:
        return "Life-like" if self.is_totalistic else "Isotropic"

    @property
    def is_isotropic(self) -> bool:
        return True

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
