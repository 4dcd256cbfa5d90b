"""Plaintext (.cells): a picture in `.` and `O`, under comments that start with `!`."""

import re

import numpy as np

from engine.errors import PatternTooLarge
from engine.formats.metadata import LONGEST_LINE, OWN_FIELDS, Metadata, description_lines, place_fields, rule_field
from engine.formats.options import Options
from engine.formats.source import BLANK, end_of, error_at, unexpected
from engine.geometry import Cells
from engine.limits import MAX_BYTES, check_cell_count
from engine.pattern import Pattern
from engine.rule import LIFE

ROW = r"[.O*oX]++"
HASH_PICTURE = re.compile(r"[.#\s]++")

_ROW_WITH_HASH = re.compile(rf"^{BLANK}*+#++[.O*][#.O*]++{BLANK}*+$", re.MULTILINE)
_LINES = re.compile(rf"(?>\s++|[!#].*+|{ROW}{BLANK}*+$)*+", re.MULTILINE)
_NOT_ROWS = re.compile(r"(?>\s++|[!#].*+)*+")
_INDENT = re.compile(rf"^{BLANK}*+(?={ROW})", re.MULTILINE)
_ROW_SO_FAR = re.compile(ROW)
_NOT_CELLS = bytes(code for code in range(256) if chr(code) not in ".O*oX\n")


def read_plaintext(text: str, options: Options) -> Pattern:
    check_rows(text, _LINES)
    if "#" in text and (row := _ROW_WITH_HASH.search(text)):
        raise error_at(text, row.start(), "This looks like a row, but # starts a comment. Write O for a live cell.")
    start = end_of(_NOT_ROWS, text)
    if start == len(text):
        raise error_at(text, len(text.rstrip()), "There are only comments here, and no rows of . and O.")
    metadata = Metadata(text, options)
    for position, line in metadata.comment_lines("!#"):
        metadata.add_description(line, position)
    rows = text[start:]
    if "!" in rows or "#" in rows:
        rows = re.sub(r"[!#].*\n?", "", rows)
    if "." not in rows:
        _refuse_spaces_as_cells(text)
    return metadata.pattern(cells_in_rows(rows))


def read_hash_picture(text: str, options: Options) -> Pattern:
    """Nothing but . and #, as programmers draw them."""
    return read_plaintext(text.replace("#", "O"), options)


def _refuse_spaces_as_cells(text: str) -> None:
    """In a picture without dots, uneven indentation may or may not stand for dead cells."""
    indents = _INDENT.finditer(text)
    first = next(indents)
    if uneven := next((indent for indent in indents if len(indent[0]) != len(first[0])), None):
        raise error_at(text, uneven.start(), "These rows are indented unevenly. Write . for each dead cell.")


def check_rows(text: str, lines: re.Pattern[str]) -> None:
    end = end_of(lines, text)
    if end < len(text):
        raise unexpected(text, end_of(_ROW_SO_FAR, text, end), "A row has . for a dead cell and O or * for a live one.")


def cells_in_rows(rows: str) -> Cells:
    """The live cells of a picture. Spaces around its rows are not cells."""
    picture = rows.encode("ascii", "ignore").translate(None, _NOT_CELLS)
    check_cell_count(len(picture) - picture.count(b".") - picture.count(b"\n"))
    characters = np.frombuffer(b"\n" + picture, np.uint8)
    breaks = np.flatnonzero(characters == ord("\n"))
    live = np.flatnonzero((characters != ord(".")) & (characters != ord("\n")))
    ys = np.searchsorted(breaks, live) - 1
    return np.column_stack((live - breaks[ys] - 1, ys))


def write_plaintext(pattern: Pattern) -> str:
    width, height = max(pattern.width, 1), max(pattern.height, 1)
    if (width + 1) * height > MAX_BYTES:
        raise PatternTooLarge(f"{width:,} by {height:,} cells are too many for plaintext. Use RLE, or macrocell (.mc).")
    if width > LONGEST_LINE:
        detail = f"Golly misreads plaintext that is over {LONGEST_LINE:,} cells wide, and this is {width:,}. Use RLE."
        raise PatternTooLarge(detail)
    lines = description_lines(pattern, name="!Name:", author="!Author:", comment="!")
    fields = place_fields(pattern) + [f"Rule={rule_field(pattern)}"] * bool(pattern.rule != LIFE or pattern.grid)
    lines += [" ".join([f"!{OWN_FIELDS}", *fields])] if fields else []
    picture = np.full((height, width + 1), ord("."), dtype=np.uint8)
    picture[:, width] = ord("\n")
    xs, ys = pattern.cells().T
    picture[ys, xs] = ord("O")
    return "\n".join([*lines, picture.tobytes().decode()])
