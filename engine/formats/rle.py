"""Run-length encoding, the format of LifeWiki, Golly and the forums."""

import re
from itertools import groupby
from operator import itemgetter

from engine.errors import LifeError
from engine.formats.metadata import INTEGER, PAIR, Metadata, description_lines, place_fields, rule_field
from engine.formats.options import Options
from engine.formats.rule_files import table_lines
from engine.formats.runs import MANY_STATES, TWO_STATES, decode_runs, encode_runs
from engine.formats.source import BLANK, end_of, error_at, place, unexpected
from engine.pattern import Pattern
from engine.rule import LIFE
from engine.space import Space

PREAMBLE = re.compile(r"(?>\s++|#.*+)*+")
HEADER_LINE = re.compile(rf"^{BLANK}*+(?=x{BLANK}*+=(?!{BLANK}*+[\w.]*+[\[({{]))", re.IGNORECASE | re.MULTILINE)

_IS = rf"{BLANK}*+={BLANK}*+"
_AND = rf"(?>{BLANK}|[,;])*+"
_HEADER = re.compile(
    rf"(?=x{_IS}|y{_IS}|rule{_IS})(?:x{_IS}(?P<width>{INTEGER}){_AND}|y{_IS}(?P<height>{INTEGER}){_AND}){{0,2}}"
    # The rule runs to the end of the line, unless a paste has lost its line breaks and the runs follow.
    rf"(?:rule{_IS}(?P<rule>\S++(?={BLANK}++[\dbo.A-F ]*+[$!])|[^#\n]*+))?",
    re.IGNORECASE,
)
_RUN_LINE = re.compile(rf"(?>[0-9bo$.A]++|{BLANK}++)*+(?:!|$)", re.MULTILINE)
_HEADER_IN_A_COMMENT = re.compile(r"\bx ?= ?\d+, ?y ?= ?\d+(?:, ?rule ?= ?\S++)? ++[\dbo$]++$", re.MULTILINE)
_RUNS_IN_THE_RULE = re.compile(r"[^\s$!]*+(?<=[\dbo.A-X])[$!]")
_ANOTHER = re.compile(
    rf"\bx{_IS}\d++{_AND}y{_IS}\d|(?<![\w$])(?=[\db$]*+o)(?:[\dbo]*+\$[\dbo$]*+|\d[\dbo]++)!", re.IGNORECASE
)
_TWO_STATES = re.compile(r"(?>[0-9bo$.Axyz\s]++|#.*+)*+")
_CAPITALS = re.compile(r"(?>[0-9boBO$\s]++|#.*+)*+")
_HISTORY = re.compile(r"(?>[0-9bo$.A-E\s]++|#.*+)*+")
_STATE_TAG = re.compile("[p-y]?[A-X]")
_SPACES = bytes(code for code in range(128) if chr(code).isspace())
_EXAMPLE = "RLE is made of counts and the letters b, o, $ and !, as in bo$2bo$3o!"


def read_rle(text: str, options: Options) -> Pattern:
    metadata = Metadata(text, options)
    start = _skip_prose(metadata, end_of(PREAMBLE, text))
    header = _HEADER.match(text, start)
    body_start = end_of(PREAMBLE, text, header.end()) if header else start
    if header and (header["width"] is None) != (header["height"] is None):
        raise error_at(text, header.end(), "The header cannot be read. Write it as in x = 3, y = 3, rule = B3/S23.")
    if not header and (lost := _HEADER_IN_A_COMMENT.search(text, 0, start)):
        raise error_at(text, lost.start(), "The header has run into a comment. Put it on a line of its own.")
    corner = _read_comments(metadata, body_start)
    if header and header["rule"]:
        if _RUNS_IN_THE_RULE.match(header["rule"]):
            detail = "A line break was lost, so it is unclear where the rule ends. Put the runs on a line of their own."
            raise error_at(text, header.start("rule"), detail)
        metadata.set_rule(header["rule"].rstrip().rstrip(",;"), header.start("rule"))

    states = (metadata.rule or LIFE).states
    runs = _read_runs(metadata, body_start, states)
    body, box = decode_runs(runs, MANY_STATES if states > 2 else TWO_STATES, options)
    is_a_word = runs.isalpha() and "!" not in text[body_start:]  # such as "bob"
    if not header and (is_a_word or not body.population):
        raise error_at(text, start, f"There are no cells here. {_EXAMPLE}")
    if metadata.origin is None and metadata.grid:
        sizes = (int(header["width"] or 0), int(header["height"] or 0)) if header else (0, 0)
        metadata.origin = _corner_on_grid(metadata.grid, *sizes)
    metadata.origin = metadata.origin or corner
    return metadata.placed(body, box)


def _skip_prose(metadata: Metadata, start: int) -> int:
    """Pass over a title or a forum's "Code: Select all" above the header."""
    text = metadata.text
    if _HEADER.match(text, start) or not (header := HEADER_LINE.search(text, start)):
        return start
    if (runs := _RUN_LINE.match(text, start)) and ("$" in runs[0] or "!" in runs[0]):
        return start
    metadata.notices.append(f"The text above the header on line {place(text, header.end())[0]} was skipped.")
    return header.end()


def _read_comments(metadata: Metadata, end: int) -> tuple[int, int] | None:
    """Take in the # lines, and return the corner that #P or #R gives."""
    corner = None
    for position, line in metadata.comment_lines("#", end):
        has_mark = not line[1:2].strip()
        mark, rest = (line[:1], line[1:]) if has_mark else ("", line)
        if line.startswith("CXRLE"):
            metadata.add_fields(line, position)
        elif mark in ("N", "O"):
            metadata.add_credit("Name" if mark == "N" else "Author", rest)
        elif mark == "r":
            metadata.set_rule(rest, position)
        elif mark in ("P", "R") and (pair := PAIR.fullmatch(rest)):
            corner = int(pair[1]), int(pair[2])
        else:
            metadata.add_comment(rest if mark in ("C", "c", "D") else line)
    return corner


def _read_runs(metadata: Metadata, start: int, states: int) -> bytes:
    """The runs up to the `!`, checked, and without spaces or comments."""
    text = metadata.text
    end = end_of(_runs_of(states) if states > 2 else _HISTORY if metadata.is_history else _TWO_STATES, text, start)
    if states == 2 and text[end : end + 1] in ("B", "O"):
        end = max(end, end_of(_CAPITALS, text, start))
    if text[end : end + 1] not in ("!", ""):
        raise _bad_tag(metadata, end)
    if end == len(text):
        metadata.notices.append("The pattern does not end with '!', so it may have been cut short.")
    metadata.notices += notices_of_more(text, end + 1)
    return re.sub(rb"#.*", b"", text[start:end].encode("ascii", "ignore")).translate(None, _SPACES)


def notices_of_more(text: str, start: int) -> list[str]:
    """A notice if there is another RLE from that position on."""
    another = _ANOTHER.search(text, start)
    return (
        [f"Only the first pattern was read. Another starts on line {place(text, another.start())[0]}."]
        if another
        else []
    )


def _runs_of(states: int) -> re.Pattern[str]:
    """The runs of a rule with that many states."""
    tags = MANY_STATES.tags[1:states]
    long_tags = (f"{prefix}[{''.join(tag[1] for tag in group)}]" for prefix, group in groupby(tags[24:], itemgetter(0)))
    return re.compile("(?>" + "|".join([rf"[0-9bo$.{''.join(tags[:24])}\s]++", *long_tags, "#.*+"]) + ")*+")


def _bad_tag(metadata: Metadata, position: int) -> LifeError:
    text, tag = metadata.text, metadata.text[position]
    tag = match[0] if (match := _STATE_TAG.match(text, position)) else tag
    is_among_states = text[position - 1 : position] != "\n" and re.search(r"[.A]", text[position - 9 : position])
    if tag in MANY_STATES.tags and (is_among_states or metadata.states > 2):
        return metadata.lacks_state(MANY_STATES.tags.index(tag), position)
    return unexpected(text, position, _EXAMPLE)


def _corner_on_grid(grid: Space, width: int, height: int) -> tuple[int, int]:
    """Where Golly puts a pattern of that stated size: in the middle if it fits, or else in the top left corner."""
    if 0 < width <= (grid.width or width) and 0 < height <= (grid.height or height):
        return -(width // 2), -(height // 2)
    return grid.box.x, grid.box.y


def write_rle(pattern: Pattern) -> str:
    fields = place_fields(pattern)
    lines = [" ".join(["#CXRLE", *fields])] if fields else []
    lines += description_lines(pattern, name="#N", author="#O", comment="#C")
    lines.append(f"x = {pattern.width}, y = {pattern.height}, rule = {rule_field(pattern)}")
    lines += encode_runs(pattern.body, MANY_STATES if pattern.rule.states > 2 else TWO_STATES)
    return "\n".join([*lines, *table_lines(pattern.rule), ""])
