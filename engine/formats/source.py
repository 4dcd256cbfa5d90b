"""From a file or a paste to clean text, and errors that point into that text.

A group that repeats possessively is also atomic, as in (?>a|bc)*+. Without that, Python before 3.11.5 (Debian 12 has
3.11.2) goes on from wherever the group's last try failed.
"""

import gzip
import io
import json
import re
import zlib

from engine.errors import PatternTooLarge, UnreadablePattern

BLANK = r"[^\S\n]"  # any space within a line, the no-break ones included

_GZIP_MAGIC = b"\x1f\x8b"
_INVISIBLE = "\ufeff\u200b\u2060\u00ad"  # web pages put these into long lines so that they can wrap
_OPENING = re.compile(
    rf"^{BLANK}*+(?:(?:```++|~~~++){BLANK}*+[\w-]*+{BLANK}*+$|`++|(?![#!]).*?\[code(?:=[^\]\n]{{0,40}})?\])",
    re.IGNORECASE | re.MULTILINE,
)
_CLOSING = re.compile(rf"^(?!{BLANK}*+[#!]).*?(?=`|~~~|\[/code\])", re.IGNORECASE | re.MULTILINE)
_PATTERN_SEEN = re.compile(rf"^{BLANK}*+(?:x{BLANK}*=|\[M2\]|#Life|[\dbo$]++!)", re.MULTILINE)


def decode(data: bytes | str, max_bytes: int) -> str:
    """The text, with \\n for line ends and every character still on its own line and column."""
    _check_size(data, "is", max_bytes)
    if not isinstance(data, str):
        data = _gunzip(data, max_bytes) if data.startswith(_GZIP_MAGIC) else data
        data = data.decode(json.detect_encoding(data), errors="replace")  # spreadsheets and PowerShell save UTF-16
    text = data.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")  # DOS ended files with that
    for character in _INVISIBLE:
        text = text.replace(character, "")
    return text


def error_at(text: str, position: int, detail: str) -> UnreadablePattern:
    line, column = place(text, position)
    return UnreadablePattern(detail, line=line, column=column)


def place(text: str, position: int) -> tuple[int, int]:
    """The line and column of a position in the text."""
    return text.count("\n", 0, position) + 1, position - text.rfind("\n", 0, position)


def end_of(form: re.Pattern[str], text: str, start: int = 0) -> int:
    """How far the text keeps to a form."""
    match = form.match(text, start)
    return match.end() if match else start


def unexpected(text: str, position: int, expectation: str) -> UnreadablePattern:
    """The error for a character that has no place where it stands."""
    if "\0" in text[position : position + 1000]:
        return error_at(text, position, "This is not UTF-8 text. Unpack it, or save it again as plain UTF-8 text.")
    return error_at(text, position, f"Unexpected {text[position]!r}. {expectation}")


def _check_size(data: bytes | str, verb: str, max_bytes: int) -> None:
    if len(data) > max_bytes:
        raise PatternTooLarge(
            f"This file {verb} more than {max_bytes // 2**20} MiB. Saved as macrocell (.mc) it may be much smaller."
        )


def _gunzip(data: bytes, max_bytes: int) -> bytes:
    try:
        inflated = gzip.GzipFile(fileobj=io.BytesIO(data)).read(max_bytes + 1)
    except (OSError, EOFError, zlib.error):
        raise UnreadablePattern("This gzip file is damaged or cut short.", line=1, column=1) from None
    _check_size(inflated, "unpacks to", max_bytes)
    return inflated


def unwrap(text: str) -> tuple[str, str]:
    """What is in a forum's [code] tags or a Markdown fence, still in its place, and what follows them."""
    if not any(mark in text for mark in "`~["):
        return text, ""
    opening = _OPENING.search(text)
    if not opening or _PATTERN_SEEN.search(text, 0, opening.start()):
        return text, ""
    line, column = place(text, opening.end())
    text = "\n" * (line - 1) + " " * (column - 1) + text[opening.end() :]
    closing = _CLOSING.search(text)
    return (text[: closing.end()], text[closing.end() :]) if closing else (text, "")
