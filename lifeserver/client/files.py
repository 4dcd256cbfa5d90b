"""Patterns on their way to and from the server."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from engine import Pattern, read_pattern, write_pattern
from engine.bodies import MOST_LISTED

Source = Pattern | str | bytes | Path
"""A pattern, the contents of its file in any format, or that file's path."""


def as_pattern(source: Source) -> Pattern:
    return source if isinstance(source, Pattern) else read_pattern(source)


def as_text(pattern: Pattern) -> str:
    return write_pattern(pattern, "mc" if pattern.population > MOST_LISTED else "rle")


def as_file(source: Source) -> bytes:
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
