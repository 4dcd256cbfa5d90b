"""Pattern files in and out. A file's format is told by its content, never by its name."""

import re
from collections.abc import Callable

from engine.errors import LifeError, quoted
from engine.formats.lif import BLOCK_LINE, read_life_105, read_life_106, write_life_106
from engine.formats.macrocell import read_macrocell, write_macrocell
from engine.formats.plaintext import HASH_PICTURE, ROW, read_hash_picture, read_plaintext, write_plaintext
from engine.formats.rle import HEADER_LINE, PREAMBLE, read_rle, write_rle
from engine.formats.source import BLANK, decode, end_of, error_at
from engine.pattern import Pattern

WRITERS = {"rle": write_rle, "cells": write_plaintext, "lif": write_life_106, "mc": write_macrocell}

_LIFE_VERSION = re.compile(rf"#Life{BLANK}*+1\.0([56])", re.IGNORECASE)
_WHOLE_ROW = re.compile(rf"{ROW}{BLANK}*+$|[.O*]{{2}}[^$\n]*+$", re.MULTILINE)
_LINE_OF_RUNS = re.compile(r"^[^!#$\n]*+\$", re.MULTILINE)


def read_pattern(data: bytes | str) -> Pattern:
    """Read RLE, plaintext, Life 1.05, Life 1.06 or macrocell, gzipped or not. Bad input raises LifeError."""
    text = decode(data)
    return _reader_for(text)(text)


def write_pattern(pattern: Pattern, format: str = "rle") -> str:
    """The text of a file in the format "rle", "cells" (plaintext), "lif" (Life 1.06) or "mc" (macrocell)."""
    if format not in WRITERS:
        raise LifeError(f"The format {quoted(format)} is not one of {', '.join(WRITERS)}.", code="unknown_format")
    return WRITERS[format](pattern)


def _reader_for(text: str) -> Callable[[str], Pattern]:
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
