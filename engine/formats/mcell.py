"""MCell (.mcl): runs on `#L` lines, under lines that give the game, the rule and the board."""

import re
from collections import defaultdict

from engine.errors import PatternTooLarge, UnsupportedRule, quoted
from engine.formats.metadata import Metadata
from engine.formats.options import Options
from engine.formats.runs import TWO_STATES, Alphabet, decode_runs, state_tags
from engine.formats.source import BLANK, end_of, error_at, place, unexpected
from engine.pattern import Pattern

MAX_LINES = 500_000  # more than a real file holds within the limit on bytes

_TAGS = state_tags("abcdefghij")
_FIELD = re.compile(rf"^{BLANK}*+#([A-Za-z]++){BLANK}?(.*)", re.MULTILINE)
_BOARD = re.compile(r"(\d{1,9})\s*x\s*(\d{1,9})")
_GAMES = ("", "life", "generations", "larger than life")  # whose rules are spelled as they are elsewhere

# Two of MCell's own tables are rules that have a name. Its longer form of LifeHistory numbers the marks otherwise.
_LIFE = "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1"
_HISTORY = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2"
_LONGER_HISTORY_TAGS = str.maketrans("CEH", "ECD")

Line = tuple[int, str]  # a position in the file, and the text there


def read_mcell(text: str, options: Options) -> Pattern:
    metadata = Metadata(text, options)
    fields: dict[str, list[Line]] = defaultdict(list)
    if text.count("\n") > MAX_LINES:
        raise PatternTooLarge(f"This MCell file has more than {MAX_LINES:,} lines.")
    for field in _FIELD.finditer(text):
        fields[field[1].upper()].append((field.start(2), field[2].rstrip()))
    for _, line in fields["D"]:
        metadata.add_comment(line)
    if not fields["L"]:
        raise error_at(text, len(text.rstrip()), "This MCell file has no #L lines, which hold its cells.")

    table = "".join(line.strip() for _, line in fields["RULE"])
    _set_rule(metadata, fields, table)
    lines = fields["L"]
    if table.startswith(f"{_HISTORY},") and not fields["GOLLY"]:
        lines = [(position, line.translate(_LONGER_HISTORY_TAGS)) for position, line in lines]
    alphabet = TWO_STATES if metadata.is_history else Alphabet(_TAGS[: metadata.states])
    body, box = decode_runs(_checked_runs(metadata, lines), alphabet, options)

    if fields["BOARD"]:
        width, height = _set_board(metadata, fields)
        # MCell puts the cells in the middle, and an odd cell of the margin above and to the left.
        metadata.origin = (width + 1 - box.width) // 2 - width // 2, (height + 1 - box.height) // 2 - height // 2
    return metadata.placed(body, box)


def _set_rule(metadata: Metadata, fields: dict[str, list[Line]], table: str) -> None:
    game_position, game = fields["GAME"][0] if fields["GAME"] else (0, "")
    if fields["GOLLY"]:
        position, rule = fields["GOLLY"][0]
    elif table == _LIFE or table.startswith(_HISTORY):
        position, rule = fields["RULE"][0][0], "Life" if table == _LIFE else "LifeHistory"
    elif game.strip().lower() in _GAMES:
        position, rule = fields["RULE"][0] if fields["RULE"] else (0, "Life")
    else:
        line, column = place(metadata.text, game_position)
        detail = f"MCell's game {quoted(game)} does not run here. Name the rule as Golly does, as in #GOLLY WireWorld."
        raise UnsupportedRule(detail, line=line, column=column)
    metadata.set_rule(rule, position)


def _set_board(metadata: Metadata, fields: dict[str, list[Line]]) -> tuple[int, int]:
    position, line = fields["BOARD"][-1]
    if not (size := _BOARD.fullmatch(line.strip())):
        raise error_at(metadata.text, position, "The board's size cannot be read. Write it as in #BOARD 100x80.")
    wraps = any(line.strip() not in ("0", "") for _, line in fields["WRAP"][-1:])
    metadata.set_grid(f"{'T' if wraps else 'P'}{size[1]},{size[2]}", position)
    return int(size[1]), int(size[2])


def _checked_runs(metadata: Metadata, lines: list[Line]) -> bytes:
    runs = re.compile(rf"(?>[0-9.$\s]++|{'|'.join(_TAGS[1 : metadata.states])})*+")
    for position, line in lines:
        if (end := end_of(runs, line)) < len(line):
            if (tag := re.compile("[a-j]?[A-X]").match(line, end)) and tag[0] in _TAGS:
                raise metadata.lacks_state(_TAGS.index(tag[0]), position + end)
            raise unexpected(metadata.text, position + end, "MCell's runs are counts, dots, $ and state letters.")
    return "".join("".join(line for _, line in lines).split()).encode()
