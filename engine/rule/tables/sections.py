"""A .rule file cut into its sections, and the limits on its size."""

import re
from typing import NamedTuple

from engine.errors import UnsupportedRule, quoted

MAX_CHARACTERS = 4 * 2**20
MAX_LINES = 50_000  # that are not blank, so that reading takes well under a second
MAX_NAME = 255

_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


class Line(NamedTuple):
    number: int
    text: str

    def fault(self, why: str) -> UnsupportedRule:
        return UnsupportedRule(f"The rule file has {quoted(self.text, 60)}, which {why}.", line=self.number)

    def integer(self, word: str, allowed: range, what: str) -> int:
        """The number that the word starts with, which is all that Golly looks at."""
        digits = re.match(r"[0-9]{1,9}(?![0-9])", word)
        if not digits or int(digits[0]) not in allowed:
            wanted = f"{what} from {allowed.start} to {allowed.stop - 1}"
            raise self.fault(f"gives {quoted(word, 20)} in place of {wanted}")
        return int(digits[0])


class Section(NamedTuple):
    head: Line
    lines: list[Line]

    def without_comments(self) -> list[Line]:
        return [Line(number, code) for number, text in self.lines if (code := text.partition("#")[0].rstrip())]


def sections_of(text: str) -> dict[str, Section]:
    """By name, in the file's order. Of two with one name, the first counts."""
    if len(text) > MAX_CHARACTERS:
        raise UnsupportedRule(f"The rule file is longer than {MAX_CHARACTERS:,} characters.")
    sections: dict[str, Section] = {}
    section, count = Section(Line(0, ""), []), 0
    for number, raw in enumerate(text.split("\n"), 1):
        if not raw or raw.isspace():
            continue
        line, count = Line(number, raw.strip()), count + 1
        if count > MAX_LINES:
            raise UnsupportedRule(f"The rule file has more than {MAX_LINES:,} lines.")
        if _NOT_TEXT.search(raw):
            raise line.fault("is not text")
        if head := re.match(r"@[A-Z]+\b", line.text):
            section = Section(line, [])
            sections.setdefault(head[0], section)
        else:
            section.lines.append(line)
    return sections


def name_in(head: Line) -> str:
    """A name is also written in the header of a pattern's file, where a colon would start a grid."""
    name = next(iter(head.text.partition("#")[0].split()[1:]), "")
    if not name or len(name) > MAX_NAME or ":" in name or not name.isprintable():
        raise head.fault(f"needs a name after it, of up to {MAX_NAME} characters and with no colon")
    return name
