"""Pattern files in and out. A file's format is told by its content, never by its name."""

import re
from collections.abc import Callable
from typing import NamedTuple

from engine.errors import LifeError, PatternTooLarge, quoted
from engine.formats.lif import BLOCK_LINE, read_life_105, read_life_106, write_life_106
from engine.formats.macrocell import read_macrocell, write_macrocell
from engine.formats.options import Options
from engine.formats.plaintext import HASH_PICTURE, ROW, read_hash_picture, read_plaintext, write_plaintext
from engine.formats.rle import HEADER_LINE, PREAMBLE, read_rle, write_rle
from engine.formats.source import BLANK, decode, end_of, error_at
from engine.pattern import Pattern


class Format(NamedTuple):
    label: str
    write: Callable[[Pattern], str]
    holds_states: bool = False


FORMATS = {
    "rle": Format("RLE", write_rle, holds_states=True),
    "cells": Format("Plaintext", write_plaintext),
    "lif": Format("Life 1.06", write_life_106),
    "mc": Format("Macrocell", write_macrocell, holds_states=True),
}
"""Those that are written, by extension."""

LIGHT_BYTES, LIGHT_CELLS = 2**17, 200_000

_LIFE_VERSION = re.compile(rf"#Life{BLANK}*+1\.0([56])", re.IGNORECASE)
_WHOLE_ROW = re.compile(rf"{ROW}{BLANK}*+$|[.O*]{{2}}[^$\n]*+$", re.MULTILINE)
_LINE_OF_RUNS = re.compile(r"^[^!#$\n]*+\$", re.MULTILINE)


def read_pattern(data: bytes | str) -> Pattern:
    """Read RLE, plaintext, Life 1.05, Life 1.06 or macrocell, gzipped or not. Bad input raises LifeError."""
    return _read(data, Options())


def read_if_light(data: bytes | str) -> Pattern | None:
    """The pattern, if reading it and listing its cells take only milliseconds. A short text can hold many cells."""
    try:
        return _read(data, Options(max_bytes=LIGHT_BYTES, max_cells=LIGHT_CELLS))
    except PatternTooLarge:
        return None


def write_pattern(pattern: Pattern, format: str = "rle") -> str:
    """The text of a file in one of the FORMATS."""
    if format not in FORMATS:
        raise LifeError(f"The format {quoted(format)} is not one of {', '.join(FORMATS)}.", code="unknown_format")
    if pattern.body.top_state > 1 and not FORMATS[format].holds_states:
        detail = f"{FORMATS[format].label} holds only two states, and this pattern has more. Use RLE or macrocell."
        raise LifeError(detail, code="unsupported_format")
    return FORMATS[format].write(pattern)


def _read(data: bytes | str, options: Options) -> Pattern:
    text = decode(data, options.max_bytes)
    pattern = _reader_for(text)(text, options)
    options.check_population(pattern.population)
    return pattern


def _reader_for(text: str) -> Callable[[str, Options], Pattern]:
    if not text or text.isspace():
        raise error_at(text, 0, "This is empty. A pattern looks like bo$2bo$3o! or a picture in . and O.")
    if "." in text and HASH_PICTURE.fullmatch(text):
        return read_hash_picture
    start = end_of(PREAMBLE, text)
    if text.startswith("#MCell"):
        raise error_at(text, 0, "This is an MCell file, which Lifeserver does not read. Golly can save it as RLE.")
    if text.startswith("[M2]", start):
        return read_macrocell
    if HEADER_LINE.match(text, text.rfind("\n", 0, start) + 1):
        return read_rle
    if version := _LIFE_VERSION.search(text, 0, start):
        return read_life_105 if version[1] == "5" else read_life_106
    if text.startswith("!", start):
        return read_plaintext
    if _WHOLE_ROW.match(text, start) and not _LINE_OF_RUNS.search(text, start):
        return read_life_105 if BLOCK_LINE.search(text, 0, start) else read_plaintext
    return read_rle
