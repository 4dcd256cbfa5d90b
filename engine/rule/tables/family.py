"""The family of rules that a .rule file defines."""

import hashlib
import re
from dataclasses import dataclass, field, replace
from functools import lru_cache

from engine.rule.base import Rule, is_rule_file
from engine.rule.colours import Colour
from engine.rule.neighbourhoods import MOORE, VON_NEUMANN, Neighbourhood
from engine.rule.programs import TreeProgram
from engine.rule.tables import built_in, looks
from engine.rule.tables.compiler import compile_table
from engine.rule.tables.sections import name_in, sections_of
from engine.rule.tables.transitions import Table, read_table
from engine.rule.tables.tree_section import read_tree


@dataclass(frozen=True, repr=False)
class RuleTable(Rule):
    """Equal to another with the same transitions, names and colours, whatever the two are called."""

    _name: str = field(compare=False)
    _text: str = field(compare=False)
    _source: Table | TreeProgram = field(compare=False)
    _digest: str  # of the source
    _state_names: tuple[str, ...]
    _colours: tuple[Colour, ...]

    has_files = True
    named = {
        "WireWorld": ("WireWorld", "Electrons run along wires, from which you can build gates, clocks and computers."),
        "Langton's Ant": ("Langtons-Ant", "An ant wanders for ten thousand steps, and then builds an endless road."),
    }

    @classmethod
    def read(cls, text: str) -> "RuleTable | None":
        if text in built_in.FILES:
            return replace(cls._of_file(built_in.FILES[text]), _text=text, _colours=tuple(built_in.COLOURS[text]))
        return cls._of_file(text) if is_rule_file(text) else None

    @classmethod
    def _of_file(cls, text: str) -> "RuleTable":
        text = re.sub("\r\n?", "\n", text).replace("\ufeff", "")
        sections = sections_of(text)
        head = sections["@RULE"].head
        name = name_in(head)
        if not (kind := next((kind for kind in sections if kind in ("@TABLE", "@TREE")), None)):
            raise head.fault("is followed by no @TABLE or @TREE to say how the rule runs")
        source = read_table(sections[kind]) if kind == "@TABLE" else read_tree(sections[kind])
        names, colours = (sections[kind].lines if kind in sections else [] for kind in ("@NAMES", "@COLORS"))
        shown = tuple(looks.state_names(names, source.states)), tuple(looks.state_colours(colours, source.states))
        return cls(name, f"{text.strip()}\n", source, _digest(source), *shown)

    def __str__(self) -> str:
        return self._name

    @property
    def text(self) -> str:
        return self._text

    @property
    def key(self) -> str:
        shown = "\n".join([self._digest, *self._state_names, *map(str, self._colours)])
        return f"@{hashlib.sha256(shown.encode()).hexdigest()[:32]}"

    @property
    def family(self) -> str:
        return "Rule table"

    @property
    def program(self) -> TreeProgram:
        return _compiled(self)

    @property
    def needs_compiling(self) -> bool:
        return isinstance(self._source, Table) and self._text not in built_in.FILES

    @property
    def _around(self) -> Neighbourhood:
        if isinstance(self._source, Table):
            return self._source.around
        return MOORE if self._source.neighbours == 8 else VON_NEUMANN

    @property
    def neighbourhood(self) -> str:
        return self._around.name

    @property
    def neighbours(self) -> tuple[tuple[int, int], ...]:
        return self._around.offsets

    @property
    def is_isotropic(self) -> bool:
        """A tree, or a table that lists each turn itself, is not looked into."""
        source = self._source
        if not isinstance(source, Table) or source.around not in (MOORE, VON_NEUMANN):
            return False
        return source.symmetries in ("permute", "rotate4reflect", "rotate8reflect")

    @property
    def states(self) -> int:
        return self._source.states

    @property
    def state_names(self) -> list[str]:
        return list(self._state_names)

    @property
    def colours(self) -> list[Colour]:
        return list(self._colours)


@lru_cache(maxsize=32)
def _compiled(rule: RuleTable) -> TreeProgram:
    return compile_table(rule._source) if isinstance(rule._source, Table) else rule._source


def _digest(source: Table | TreeProgram) -> str:
    """It is part of the fingerprints that are stored, so the way it is worked out must never change."""
    if isinstance(source, TreeProgram):
        return hashlib.sha256(f"{source.states}\n".encode() + source.nodes.astype("<u4").tobytes()).hexdigest()
    digest = hashlib.sha256(f"{source.states} {source.around.name} {source.symmetries}".encode())
    for inputs, output, bound in source.transitions:
        digest.update(" ".join(["\n", *map(hex, (*inputs, output)), *map(bytes.hex, bound)]).encode())
    return digest.hexdigest()
