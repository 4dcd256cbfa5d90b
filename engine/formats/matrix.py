"""A grid of 0 and 1, as people type it, programs print it and spreadsheets save it."""

import csv
import re
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from engine.bodies import body_of
from engine.errors import PatternTooLarge, UnreadablePattern, quoted
from engine.formats.metadata import Metadata
from engine.formats.options import Options
from engine.formats.source import BLANK, end_of, error_at, place
from engine.limits import MAX_CELLS
from engine.pattern import Pattern
from engine.planes import States

_BYTES_PER_ROW = 256  # of the limit on a file's size, since a row takes about as long to read as so many bytes

_WORD = "(?i:true|false)"
_SIGN = re.compile(
    rf"""[\[({{]\s*+["']?(?:-?\d[\d.]*+["']?[\s,;\])}}]|{_WORD})|^(?=.*(?:[01]|{_WORD}))(?>[01.eE+,;|/"']|{_WORD}|{BLANK})++$""",
    re.MULTILINE,
)
_RUNS = re.compile(r"[\dbo.A-X]\$|(?<![a-z])[bo]*+(?<=o)!")
_CELL = re.compile(r"(?:(0|false)|1|true)(?:[.,]0*+)?(?:e[+-]?0++)?", re.IGNORECASE)
_DIGITS = re.compile("[01]{2,}")
_LETTERS = re.compile(r"[^\W\d]++")
_NUMBERS = re.compile(rf"\d(?:[eE](?=[+-]))?|{_WORD}")
# Comments, but not a spreadsheet's #N/A; a table's rulings; R's labels; Excel's note of the delimiter.
_NOT_CELLS = re.compile(
    r"(?:#(?![A-Z/0]++[!?]?[,;\t])|//).*|^[+=:| ]*+-[-+=:| ]*+$|\[\d+,\](?= +\d)|\[,\d+\]|^sep=.$", re.MULTILINE
)
_GROUP = re.compile(r"[\[({]([^\[\](){}]*+)[\])}]")
_GROUPS = re.compile(rf"(?<![\w\]]){_GROUP.pattern}(?>[\s,;]*+{_GROUP.pattern})*+")
_BETWEEN_ROWS = re.compile(r"[\s,;]*+")
_BETWEEN_CELLS = re.compile(r"""[][(){},;|"']""")
_CUT = re.compile(r"[\[({\d]")
_LEFT_OUT = re.compile(r"(?<!\S)(?:\.\.\.|\u2026)(?=[\s,])")
_LINE = re.compile(r"^.*+", re.MULTILINE)
_DELIMITERS = "\t;|,"


class Row(NamedTuple):
    position: int
    fields: list[str]

    @property
    def filled(self) -> list[str]:
        return [field for field in self.fields if field]

    @property
    def width(self) -> int:
        """Without the blanks at its end."""
        return max((x + 1 for x, field in enumerate(self.fields) if field), default=0)


def is_matrix(text: str) -> bool:
    return bool(_SIGN.search(text)) and not _RUNS.search(text)


def read_matrix(text: str, options: Options) -> Pattern:
    metadata = Metadata(text, options)
    for position, line in metadata.comment_lines("#"):
        metadata.add_description(line.strip(), position)
    return metadata.placed(*body_of(_Reader(metadata).read()))


class _Reader:
    def __init__(self, metadata: Metadata) -> None:
        self.metadata = metadata
        self.max_rows = metadata.options.max_bytes // _BYTES_PER_ROW
        self.text = _NOT_CELLS.sub(lambda match: " " * len(match[0]), metadata.text)

    def read(self) -> States:
        self._check_row_count(sum(map(self.text.count, "[({")))
        if gap := _LEFT_OUT.search(self.text):
            raise self._error(gap.start(), "The cells at ... were left out when this was printed. Save them all.")
        lists = [groups for groups in _GROUPS.finditer(self.text) if _holds_cells(groups[0])]
        nested = [groups for groups in lists if groups[2] is not None or self.text.endswith("[", 0, groups.start())]
        if len(nested or lists) > 1:
            raise self._error((nested or lists)[1].start(), "A second grid starts here. Give one at a time.")
        if nested:
            rows = self._bracketed_rows(nested[0])
        elif lists and not _SIGN.search(self.text[: lists[0].start()] + self.text[lists[0].end() :]):
            rows = self._table_rows(*lists[0].span(1))
        else:
            rows = self._table_rows(0, len(self.text))
        self._check_shape(rows)
        return self._states(rows)

    def _bracketed_rows(self, groups: re.Match[str]) -> list[Row]:
        after = end_of(_BETWEEN_ROWS, self.text, groups.end())
        if _CUT.match(self.text, after):
            raise self._error(after, "The grid breaks off in this row. Was it cut short?")
        self.metadata.aside = self.text[: groups.start()] + self.text[groups.end() :]
        found = _GROUP.finditer(self.text, *groups.span())
        return [Row(group.start(1), _fields(group[1].replace(",", " "), "")) for group in found]

    def _table_rows(self, start: int, end: int) -> list[Row]:
        """Lines of cells, perhaps under a title, and with their rows and columns numbered."""
        self._check_row_count(self.text.count("\n", start, end))
        lines = [(start + line.start(), line[0]) for line in _LINE.finditer(self.text[start:end])]
        filled = [number for number, (_, line) in enumerate(lines) if _holds_cells(line)]
        if not filled:
            raise self._error(start, "There are no cells here. A grid is made of 0 and 1, as in [[0,1,0],[1,1,1]].")
        above, below, lines = lines[: filled[0]], lines[filled[-1] + 1 :], lines[filled[0] : filled[-1] + 1]
        self._note_skipped(above + below)
        if len(lines) == 1:
            lines = self._rows_of_one_line(*lines[0])
        delimiter = _delimiter([line for _, line in lines])
        rows = [Row(position, _fields(line, delimiter)) for position, line in lines]
        heading = _fields(above[-1][1], delimiter) if above else []
        return self._without_gaps(self._without_labels(rows, has_corner=any(heading) and not heading[0]))

    def _note_skipped(self, lines: list[tuple[int, str]]) -> None:
        if skipped := [(position, line) for position, line in lines if _LETTERS.search(line)]:
            self.metadata.aside = "\n".join(line for _, line in skipped)
            number = place(self.text, skipped[0][0])[0]
            self.metadata.notices.append(f"The text on line {number} is no row of 0 and 1, and was skipped.")

    def _rows_of_one_line(self, position: int, line: str) -> list[tuple[int, str]]:
        """Such as `0 1 0; 0 0 1`, `010/001`, or a table that has lost its line breaks."""
        for separator in (";", "/", "|", r"\s", ","):
            found = (piece for piece in re.finditer(f"[^{separator}]++", line) if piece[0].strip())
            pieces = list(islice(found, self.max_rows + 1))
            if len(pieces) > 1 and all(len(_cells_in(piece[0])) > 1 for piece in pieces):
                self._check_row_count(len(pieces))
                return [(position + piece.start(), piece[0]) for piece in pieces]
        count = len(_cells_in(line))
        if count == 1:
            raise self._error(position, "There are no cells here, only a number. A grid is like [[0,1,0],[1,1,1]].")
        if (side := round(count**0.5)) ** 2 == count:
            detail = f"These may be one row of {count} cells or {side} rows of {side}. Put each row in [ ] of its own."
            raise self._error(position, detail)
        return [(position, line)]

    def _without_labels(self, rows: list[Row], *, has_corner: bool) -> list[Row]:
        """Drop the numbers of columns and of rows, or the size, where they cannot be cells."""
        first, rest = rows[0].filled, rows[1:]
        if rest and len(first) > 2 and _counts_up(first):
            rows, has_corner = rest, len(first) < len(rest[0].filled) or not rows[0].fields[0]
        elif rest and len(rest[0].fields) > 2 and sorted(first) == sorted(map(str, (len(rest), len(rest[0].fields)))):
            rows = rest
        labels = [row.filled[0] for row in rows if row.filled]
        is_wide = any(len(row.filled) > 2 for row in rows)
        if _counts_up(labels) and ((has_corner and len(labels) > 1) or (len(labels) > 2 and is_wide)):
            return [Row(row.position, row.fields[row.fields.index(row.filled[0]) + 1 :]) for row in rows if row.filled]
        return rows

    def _without_gaps(self, rows: list[Row]) -> list[Row]:
        """Where dead cells are left blank, a row of blanks is a row. Elsewhere it may part two grids."""
        has_zeros = _has_zeros(rows)
        kept = [number for number, row in enumerate(rows) if (any(row.fields) if has_zeros else row.fields)]
        spacings = np.diff(kept)
        if len(set(spacings)) > 1:  # a line after every row is only double spacing
            detail = "The empty line above may be a dead row, or may part two grids. Fill it with 0, or remove it."
            raise self._error(rows[kept[spacings.argmax() + 1]].position, detail)
        return [rows[number] for number in kept]

    def _check_row_count(self, count: int) -> None:
        if count > self.max_rows:
            raise PatternTooLarge(f"This grid of 0 and 1 has more than {self.max_rows:,} rows. Use RLE.")

    def _check_shape(self, rows: list[Row]) -> None:
        if len(rows) * max(len(row.fields) for row in rows) > 2 * MAX_CELLS:
            raise PatternTooLarge("This grid of 0 and 1 is too large. Use RLE.")
        if all(len(row.fields) == 2 for row in rows) and len(rows) > 2:
            pairs = {tuple(row.fields) for row in rows}
            if len(pairs) == len(rows) and all(re.fullmatch(r"-?\d+", field) for pair in pairs for field in pair):
                detail = (
                    "These pairs may be the x and y of cells, or rows of a grid. For cells, write a pair on each line, "
                    "under the line #Life 1.06. For a grid, add a column of 0."
                )
                raise self._error(rows[0].position, detail)

    def _states(self, rows: list[Row]) -> States:
        states = np.zeros((len(rows), max(len(row.fields) for row in rows)), np.uint8)
        for y, row in enumerate(rows):
            try:
                states[y, : len(row.fields)] = np.frombuffer(bytes(map(_state, row.fields)), np.uint8)
            except ValueError as error:
                (field,) = error.args
                detail = f"A grid has 0 for a dead cell and 1 for a live one, and {quoted(field)} is neither."
                raise self._error(max(self.text.find(field, row.position), row.position), detail) from None
        # Blank cells may be left off a row's end, but a row that is short of a 0 could be short of it anywhere.
        if _has_zeros(rows) or not any("" in row.fields for row in rows) or self._has_lost_its_indent(rows):
            self._check_widths(rows)
        return states

    def _check_widths(self, rows: list[Row]) -> None:
        width = len(rows[0].fields)
        uneven = next((row for row in rows if len(row.fields) != width), None)
        if uneven and len({row.width for row in rows}) > 1:
            detail = f"This row has {len(uneven.fields)} cells, and the first has {width}. Give each row as many."
            raise self._error(uneven.position, detail)

    def _has_lost_its_indent(self, rows: list[Row]) -> bool:
        """A form that trims its text takes the tabs of blank cells from the start of the first row."""
        return (
            "\t" in self.text
            and self.text[0] != "\t"
            and len(rows[0].fields) < min(len(r.fields) for r in rows[1:] or rows)
        )

    def _error(self, position: int, detail: str) -> UnreadablePattern:
        return error_at(self.text, position, detail)


def _holds_cells(text: str) -> bool:
    """Whether it is mostly numbers, as no title is, so that a row with a mistake in it is not skipped for one."""
    sample = text.strip()[:200]
    rest, digits = _NUMBERS.subn("", sample)
    words = _BETWEEN_CELLS.sub(" ", sample).split()
    return digits > sum(map(len, _LETTERS.findall(rest))) or 2 * sum(map(_is_cell, words)) > len(words)


def _is_cell(word: str) -> bool:
    return bool(_CELL.fullmatch(word))


def _delimiter(lines: list[str]) -> str:
    """What parts the cells, or nothing if spaces do."""
    inner = "\n".join(line.strip().strip(",;") for line in lines)
    whole = "\n".join(lines)
    found = (mark for mark in _DELIMITERS if mark in inner or (mark in whole and not re.search("0|11|1 ", inner)))
    return next(found, "")


def _fields(line: str, delimiter: str) -> list[str]:
    if not delimiter:
        fields = line.strip().strip(",;").split()
    else:
        fields = line.split(delimiter) if delimiter in line or line.strip() else []
        if '"' in line:
            with suppress(csv.Error):
                fields = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    if any(mark in line for mark in " \u00a0\"'\t;"):
        fields = [field.strip(" \u00a0\t\"';") for field in fields]
    return list(fields[0]) if len(fields) == 1 and _DIGITS.fullmatch(fields[0]) else fields


def _cells_in(line: str) -> list[str]:
    return [field for field in _fields(line, _delimiter([line])) if field]


@lru_cache(maxsize=64)
def _state(field: str) -> int:
    if not field:
        return 0
    if cell := _CELL.fullmatch(field):
        return int(not cell[1])
    raise ValueError(field)


def _has_zeros(rows: list[Row]) -> bool:
    return any(field[:1] in ("0", "f", "F") for row in rows for field in row.fields)


def _counts_up(fields: list[str]) -> bool:
    return any(all(field == str(number) for number, field in enumerate(fields, first)) for first in (0, 1))
