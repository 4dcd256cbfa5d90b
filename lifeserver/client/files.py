"""Patterns on their way to and from the server."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from engine import Pattern, read_pattern, write_pattern
from engine.bodies import MOST_LISTED
from engine.formats.source import decode
from engine.geometry import Pairs, as_cells
from engine.limits import MAX_BYTES

LONGEST_TEXT = 2**23  # a longer file is written afresh, which may bring it within the limit of a stamp

Source = Pattern | str | bytes | Path
"""A pattern, the contents of its file in any format, or that file's path."""


def as_pairs(cells: Pairs) -> list[list[int]]:
    pairs: list[list[int]] = as_cells(cells).tolist()
    return pairs


def as_pattern(source: Source) -> Pattern:
    return source if isinstance(source, Pattern) else read_pattern(as_file(source))


def as_text(source: Source) -> str:
    """A file keeps its text if it can, since what that means may depend on the rule of the room that gets it."""
    if not isinstance(source, Pattern) and len(text := decode(as_file(source), MAX_BYTES)) <= LONGEST_TEXT:
        return text
    pattern = as_pattern(source)
    return write_pattern(pattern, "mc" if pattern.population > MOST_LISTED else "rle")


def as_file(source: Source) -> bytes:
    if not isinstance(source, Source):
        raise TypeError(
            f"Give a Pattern, a file's contents or a Path, not a {type(source).__name__}. "
            "`Pattern.from_numpy` makes one of an array, and `load` of a saved pattern."
        )
    if isinstance(source, Path):
        return source.read_bytes()
    contents = as_text(source) if isinstance(source, Pattern) else source
    return contents.encode() if isinstance(contents, str) else contents


def reading_of(source: Source) -> dict[str, str]:
    """The query with which the server reads a Pattern as it is, and a file as `read_pattern` would."""
    return {"states": "all"} if isinstance(source, Pattern) else {}


def placed(answer: dict[str, Any]) -> Pattern:
    """The pattern of an answer with `rle`, `x`, `y` and `generation`."""
    pattern = read_pattern(answer["rle"], all_states=True)
    return replace(pattern, x=answer["x"], y=answer["y"], generation=answer["generation"])


def off_grid(pattern: Pattern) -> Pattern:
    """With a room's coordinates, which start at the corner of a grid. A file's start at its middle."""
    return replace(pattern.shifted(-pattern.grid.box.x, -pattern.grid.box.y), grid=None) if pattern.grid else pattern
