"""What is typed into the search box: words, and the periods and speeds among them."""

import re
from dataclasses import dataclass

from common import text
from engine.analysis.names import speed

MOST_PARTS = 8
PLURALS = (("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"))
DIRECTIONS = ("orthogonal", "diagonal", "oblique")

_NUMBER = "[0-9]{1,18}"
_PERIOD = rf"(?:p|period[\s:=-]*)(?P<period>{_NUMBER})"
_SPEED = (
    rf"(?:(?P<cells>{_NUMBER})|\(\s*(?P<dx>{_NUMBER})\s*,\s*(?P<dy>{_NUMBER})\s*\))?c\s*/\s*(?P<generations>{_NUMBER})"
    rf"(?:\s*(?P<direction>{'|'.join(DIRECTIONS)})(?:ly)?|(?P<initial>[od]))?"
)
_FIGURE = re.compile(rf"(?<!\w)(?:{_PERIOD}|{_SPEED})(?!\w)", re.IGNORECASE)


@dataclass(frozen=True)
class Figure:
    """A period or a speed: the field, the values of it that are meant, and how it was typed."""

    field: str
    values: list[int] | list[str]
    typed: str


def read_query(query: str) -> tuple[list[str], list[Figure]]:
    figures = [_figure(match) for match in _FIGURE.finditer(query)]
    return text.words(_FIGURE.sub(" ", query))[:MOST_PARTS], figures[:MOST_PARTS]


def speeds_meant_by(typed: str) -> list[str]:
    """As analysis writes them: "2c/8" is "c/4 orthogonal" or "c/4 diagonal". Empty if this is no speed."""
    match = _FIGURE.fullmatch("c/1" if typed.strip().lower() == "c" else typed.strip())
    return _speeds(match) if match and not match["period"] else []


def singulars(word: str) -> list[str]:
    """What the word may be the plural of. A guess that is no word does no harm, since it finds nothing."""
    return [word.removesuffix(plural) + ending for plural, ending in PLURALS if word[2:].endswith(plural)]


def _figure(match: re.Match[str]) -> Figure:
    if match["period"]:
        return Figure("period", [int(match["period"])], match[0])
    return Figure("speed", _speeds(match), match[0])


def _speeds(match: re.Match[str]) -> list[str]:
    generations, cells = int(match["generations"]), int(match["cells"] or 1)
    moves = (
        [sorted((int(match["dx"]), int(match["dy"])), reverse=True)] if match["dx"] else [[cells, 0], [cells, cells]]
    )
    direction = (match["direction"] or match["initial"] or "").lower()
    speeds = [speed(dx, dy, generations) for dx, dy in moves if dx and generations]
    return [each for each in speeds if each.partition(" ")[2].startswith(direction)]
