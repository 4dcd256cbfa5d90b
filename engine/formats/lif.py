"""The two .lif formats: Life 1.05 has blocks of rows, and Life 1.06 a line `x y` for each live cell."""

import re

import numpy as np

from engine.formats.metadata import OWN_FIELDS, PAIR, Metadata, description_lines, place_fields, rule_field
from engine.formats.options import Options
from engine.formats.plaintext import ROW, cells_in_rows, check_rows
from engine.formats.source import BLANK, end_of, error_at
from engine.geometry import as_cells
from engine.limits import MAX_COORDINATE, check_cell_count, check_coordinates
from engine.pattern import Pattern
from engine.rule import LIFE

BLOCK_LINE = re.compile(r"#P(?![^\s\d+-])(.*)")

_ROWS = re.compile(rf"(?>\s++|#.*+|{ROW}{BLANK}*+$)*+", re.MULTILINE)
_PAIRS = re.compile(rf"(?>\s++|#.*+|[+-]?[0-9]++(?>{BLANK}|,)++[+-]?[0-9]++{BLANK}*+$)*+", re.MULTILINE)
_BLOCK = re.compile(rf"^{BLANK}*+{BLOCK_LINE.pattern}", re.MULTILINE)
_COMMENT = re.compile(r"#.*")
_SLICE = 1 << 16


def read_life_105(text: str, options: Options) -> Pattern:
    check_rows(text, _ROWS)
    corners, starts, ends = [(0, 0)], [0], []
    for line in _BLOCK.finditer(text):
        pair = PAIR.fullmatch(line[1].strip() or "0 0")
        if not pair:
            raise error_at(text, line.start(1), "A block's position cannot be read. Write it as in #P -1 -1.")
        corners.append((int(pair[1]), int(pair[2])))
        starts.append(line.end())
        ends.append(line.start())
    check_coordinates(*(coordinate for corner in corners for coordinate in corner))
    blocks = [_COMMENT.sub("", text[start:end]).split() for start, end in zip(starts, [*ends, len(text)], strict=True)]

    # The blocks are read as one tall picture, and then each row is moved to where its block lies.
    cells = cells_in_rows("\n".join(row for block in blocks for row in block))
    heights = np.array([len(block) for block in blocks])
    shifts = as_cells(corners)
    shifts[:, 1] -= np.cumsum(heights) - heights
    return _read_comments(_BLOCK.sub("", text), options).pattern(
        cells + np.repeat(shifts, heights, axis=0)[cells[:, 1]]
    )


def read_life_106(text: str, options: Options) -> Pattern:
    end = end_of(_PAIRS, text)
    if end < len(text):
        raise error_at(text, end, "Each line of Life 1.06 is a cell's x and y, as in -1 2.")
    numbers = re.sub(r"[^\x20-\x7e\n]|,", " ", _COMMENT.sub("", text)).strip()
    cells = np.fromstring(numbers, dtype=np.int64, sep=" ").reshape(-1, 2)  # saturates past 64 bits
    check_coordinates(int(cells.min(initial=0)), int(cells.max(initial=0)))
    check_cell_count(len(cells))
    return _read_comments(text, options).pattern(cells)


def _read_comments(text: str, options: Options) -> Metadata:
    metadata = Metadata(text, options)
    for position, line in metadata.comment_lines("#"):
        mark, rest = line[:1], line[1:]
        if line.lower().startswith("life 1.0") or (mark in ("P", "R") and PAIR.fullmatch(rest)):
            continue
        if line == "N":
            metadata.set_rule(str(LIFE), position)
        elif mark == "R" and re.match(r"\s|\d*/", rest):
            metadata.set_rule(rest, position)
        elif mark in ("N", "O") and rest[:1].isspace():
            metadata.add_credit("Name" if mark == "N" else "Author", rest)
        elif mark == "D":
            metadata.add_description(rest.removeprefix(" "), position)
        else:
            metadata.add_comment(rest if mark == "C" else line)
    return metadata


def write_life_106(pattern: Pattern) -> str:
    reach = max(map(abs, (pattern.x, pattern.y, pattern.x + pattern.width - 1, pattern.y + pattern.height - 1)))
    is_absolute = pattern.population > 0 and reach <= MAX_COORDINATE
    lines = ["#Life 1.06", *description_lines(pattern, name="#D Name:", author="#D Author:", comment="#C")]
    if fields := place_fields(pattern, with_position=not is_absolute):
        lines.append(" ".join([f"#D {OWN_FIELDS}", *fields]))
    if pattern.rule != LIFE or pattern.grid:
        lines.append(f"#R {rule_field(pattern)}")
    cells = pattern.cells() + np.array((pattern.x, pattern.y) if is_absolute else (0, 0))
    slices = (cells[start : start + _SLICE] for start in range(0, len(cells), _SLICE))
    return "\n".join([*lines, "".join("%d %d\n" * len(part) % tuple(part.ravel().tolist()) for part in slices)])
