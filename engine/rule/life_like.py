"""B/S rules: Life-like (B36/S23), isotropic (B2-a/S12), hexagonal (B2o/S34H), von Neumann (B1/S1V)."""

import re
from collections.abc import Iterator
from functools import cached_property

from engine.rule.base import compact, unsupported
from engine.rule.neighbourhoods import CENTRE, HEXAGONAL, MOORE, VON_NEUMANN
from engine.rule.two_state import TwoState

_NAMES = {
    "Life": ("B3/S23", "Conway's own rule: a cell is born with three neighbours, and survives with two or three."),
    "HighLife": ("B36/S23", "Much like Life, but a pattern of twelve cells makes copies of itself."),
    "Seeds": ("B2/S", "Every live cell dies at once, yet most patterns explode."),
    "Day & Night": ("B3678/S34678", "Live and dead cells follow the same rule, so patterns work in negative too."),
    "Life without Death": ("B3/S012345678", "No cell ever dies, and ladders grow out of the spreading blot."),
    "2x2": ("B36/S125", "Patterns made of 2 x 2 blocks stay made of them."),
    "34 Life": ("B34/S34", "Three or four neighbours make a live cell; small oscillators abound, and soups explode."),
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
    "Hex Life": ("B2/S34H", "Soups on hexagons settle quickly into small oscillators."),
    "Snowflake": ("B1/S0123456H", "One cell grows into a snowflake: a cell freezes beside exactly one frozen cell."),
    "Hex Replicator": ("B135/S135H", "Every pattern turns into six copies of itself, again and again."),
    "Callahan's Hex": ("B2o/S2m34H", "A rule on hexagons that has spaceships and many oscillators."),
    "Fredkin": ("B13/S13V", "Every pattern turns into four copies of itself, again and again."),
    "Ulam-Warburton": ("B1/S01234V", "One cell grows into a branching crystal."),
}
_OTHER_NAMES = {
    **dict.fromkeys(("Conway", "Conway's Life", "Conway's Game of Life", "Game of Life"), "B3/S23"),
    "Move": "B368/S245",
}

_TERM = r"[0-8](?:-?[aceijkmnopqrtwyz]+)?"
_TERMS = rf"(?:{_TERM}(?:,{_TERM})+|(?:{_TERM})*)"  # commas part all of the counts or none, since 2,34 may mean 34
_SPELLINGS = [
    re.compile(rf"b(?P<birth>{_TERMS})(?:[/_,]?s(?P<survival>{_TERMS})|/)?"),
    re.compile(rf"s(?P<survival>{_TERMS})(?:[/_,]?b(?P<birth>{_TERMS})|/)?"),
    re.compile(rf"b(?P<birth>{_TERMS})/(?P<survival>{_TERMS})"),
    re.compile(rf"s?(?P<survival>{_TERMS})/b?(?P<birth>{_TERMS})"),
]


class LifeLike(TwoState):
    named = _NAMES
    other_names = _OTHER_NAMES

    @classmethod
    def read(cls, text: str) -> "LifeLike | None":
        spelling = compact(text)
        around = {"h": HEXAGONAL, "v": VON_NEUMANN}.get(spelling[-1:], MOORE)
        counts = spelling.removesuffix(around.suffix.lower())
        if not (match := next(filter(None, (form.fullmatch(counts) for form in _SPELLINGS)), None)):
            return None
        living = set()
        for centre, terms in ((0, match["birth"]), (CENTRE, match["survival"])):
            for count, minus, letters in re.findall(r"(\d)(-?)([a-z]*)", terms or ""):
                if int(count) > len(around.ring):
                    raise unsupported(text, f"counts {count} neighbours, and a cell has only {len(around.ring)}")
                arrangements = around.arrangements[int(count)]
                if unknown := set(letters) - set(arrangements):
                    raise unsupported(
                        text, f"names {count}{min(unknown)}, which is no arrangement of {count} neighbours"
                    )
                for letter in set(arrangements) - set(letters) if minus else letters or arrangements:
                    living |= {index | centre for index in arrangements[letter]}
        seen = around.mask | CENTRE
        return cls(bytes(index & seen in living for index in range(512)), around)

    def __str__(self) -> str:
        return f"B{self._birth_terms}/S{self._survival_terms}{self.around.suffix}"

    def with_states(self, states: int) -> str:
        return f"{self._survival_terms}/{self._birth_terms}/{states}{self.around.suffix}"

    @property
    def family(self) -> str:
        on_squares = "Life-like" if self.is_totalistic else "Isotropic"
        return {HEXAGONAL: "Hexagonal", VON_NEUMANN: "Von Neumann"}.get(self.around, on_squares)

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

    @cached_property
    def _birth_terms(self) -> str:
        return "".join(self._terms(0))

    @cached_property
    def _survival_terms(self) -> str:
        return "".join(self._terms(CENTRE))

    def _whole_counts(self, centre: int) -> frozenset[int]:
        return frozenset(int(term) for term in self._terms(centre) if term.isdigit())

    def _terms(self, centre: int) -> Iterator[str]:
        for count, arrangements in enumerate(self.around.arrangements):
            present = [letter for letter, copies in arrangements.items() if self._table[min(copies) | centre]]
            absent = [letter for letter in arrangements if letter not in present]
            if present:
                yield str(count) + (min("".join(present), "-" + "".join(absent), key=len) if absent else "")
