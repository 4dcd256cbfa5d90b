"""Pattern files in and out. A file's format is told by its content, never by its name."""

import re
from collections.abc import Callable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from engine.errors import LifeError, PatternTooLarge, UnreadablePattern, UnsupportedGrid, UnsupportedRule, quoted
from engine.formats import mangling
from engine.formats.apgcode import APGCODE, read_apgcode
from engine.formats.lif import BLOCK_LINE, read_life_105, read_life_106, write_life_106
from engine.formats.macrocell import read_macrocell, write_macrocell
from engine.formats.matrix import is_matrix, read_matrix
from engine.formats.mcell import read_mcell
from engine.formats.options import Options
from engine.formats.plaintext import HASH_PICTURE, ROW, read_hash_picture, read_plaintext, write_plaintext
from engine.formats.rle import HEADER_LINE, PREAMBLE, notices_of_more, read_rle, write_rle
from engine.formats.rule_files import detach
from engine.formats.source import BLANK, decode, end_of, error_at, unwrap
from engine.limits import MAX_BYTES
from engine.pattern import Pattern, check_pattern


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

_MCELL = re.compile(r"\s*+#MCell", re.IGNORECASE)
_LIFE_VERSION = re.compile(rf"#Life{BLANK}*+1\.0([56])", re.IGNORECASE)
_WHOLE_ROW = re.compile(rf"{ROW}{BLANK}*+$|[.O*]{{2}}[^$\n]*+$", re.MULTILINE)
_LINE_OF_RUNS = re.compile(r"^[^!#$\n]*+\$", re.MULTILINE)
_FILE_NAME = re.compile(r"[^\n#=!]{1,300}\.(rle|cells|lif|life|mc|mcl|txt|gz)", re.IGNORECASE)


def read_pattern(
    data: bytes | str | PathLike[str], *, all_states: bool = False, rules: str | PathLike[str] | None = None
) -> Pattern:
    """Read a file, a paste or what is at a Path, in any format of docs/formats.md. Bad input raises LifeError.

    LifeHistory is read as Life unless `all_states` is set. `rules` is a folder in which to look for rule tables.
    """
    if isinstance(data, PathLike):
        with Path(data).open("rb") as file:
            data = file.read(MAX_BYTES + 1)  # enough to be refused, if there is more
    elif not isinstance(data, str | bytes | bytearray):
        raise TypeError(f"Give a file's text, its bytes or its Path, not a {type(data).__name__}.")
    return read_with(data, Options(all_states=all_states, rules=None if rules is None else Path(rules)))


def read_if_light(data: bytes | str, **options: Any) -> Pattern | None:
    """The pattern, if reading it and listing its cells take only milliseconds. A short text can hold many cells."""
    try:
        return read_with(data, Options(max_bytes=LIGHT_BYTES, max_cells=LIGHT_CELLS, **options))
    except PatternTooLarge:
        return None


def write_pattern(pattern: Pattern, format: str = "rle") -> str:
    """The text of a file in one of the FORMATS."""
    check_pattern(pattern)
    if format not in FORMATS:
        raise LifeError(f"The format {quoted(format)} is not one of {', '.join(FORMATS)}.", code="unknown_format")
    if pattern.body.top_state > 1 and not FORMATS[format].holds_states:
        detail = f"{FORMATS[format].label} holds only two states, and this pattern has more. Use RLE or macrocell."
        raise LifeError(detail, code="unsupported_format")
    return FORMATS[format].write(pattern)


def read_with(data: bytes | str, options: Options) -> Pattern:
    text = decode(data, options.max_bytes)
    try:
        pattern = _read_text(text, options)
    except (UnreadablePattern, UnsupportedRule, UnsupportedGrid):
        if _FILE_NAME.fullmatch(name := text.strip()):
            detail = f"{quoted(name)} is a file's name, not its contents. Give the file: in Python, as a Path."
            raise UnreadablePattern(detail) from None
        if len(text) > mangling.LONGEST or (mended := mangling.unmangle(text)) == text:
            raise
        pattern = _read_text(mended, options)
    options.check_population(pattern.population)
    return pattern


def _read_text(text: str, options: Options) -> Pattern:
    text, table = detach(text)
    text, after = unwrap(text)
    pattern = _reader_for(text)(text, options._replace(table=table))
    if notices := notices_of_more(text + after, len(text)) if after else []:
        return replace(pattern, notices=(*pattern.notices, *notices))
    return pattern


def _reader_for(text: str) -> Callable[[str, Options], Pattern]:
    if not text or text.isspace():
        raise error_at(text, 0, "This is empty. A pattern looks like bo$2bo$3o! or a picture in . and O.")
    if "." in text and HASH_PICTURE.fullmatch(text):
        return read_hash_picture
    start = end_of(PREAMBLE, text)
    if _MCELL.match(text):
        return read_mcell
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
    if APGCODE.match(text):
        return read_apgcode
    return read_matrix if is_matrix(text) and not HEADER_LINE.search(text) else read_rle
