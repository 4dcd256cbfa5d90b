"""Undoing what mail, chat and web pages do to a pasted pattern. It is tried only on a text that cannot be read."""

import html
import quopri
import re
import unicodedata

from engine.formats.source import BLANK

LONGEST = 2**21  # characters; a longer text was no message

_HEADER = r"[xX]\s*+=\s*+\d++\s*+,?\s*+[yY]\s*+=\s*+\d++"
_RUNS = r"(?<![\w$.])(?=[\dbo]*+[$!])[\dbo$]*?(?:[\db$]o|o[\db$])"
_HEADER_AND_RULE = re.compile(
    rf"(?<!\w){_HEADER}(?:\s*+,?\s*+rule\s*+=\s*+(?:\S++(?:(?<=[/,:])\n\S++)?(?={BLANK}++[\dbo$]++(?:[\s!]|$))"
    r"|.*+(?:(?<=[/,:])\n\S++)?))?",
    re.IGNORECASE,
)
_FIRST_RUNS = re.compile(_RUNS)
_QUOTED_PRINTABLE = re.compile(r"=3D|=20$|[\dbo$.A-XO]=$", re.MULTILINE)
_HTML_BREAK = re.compile(r"<br\s*/?>\n?|</(?:p|div|li)>\n?", re.IGNORECASE)
_HTML_TAG = re.compile(r"</?(?:a|b|code|div|font|i|p|pre|span|tt|wbr|blockquote)\b[^<>]{0,300}>", re.IGNORECASE)
_ESCAPE = re.compile(r"\\([$#!*._=/>-])|\\$", re.MULTILINE)
_QUOTE_MARKS = re.compile(rf"^(?>{BLANK}*+>)++", re.MULTILINE)
_COMMENT_IN_A_LINE = re.compile(r" (?=#(?:[CNOcr]|CXRLE) )")
_LOOKALIKES = str.maketrans("\u2010\u2011\u2012\u2013\u2014\u2212\u2028\u2029\x85\v\f", "------\n\n\n\n\n")


def unmangle(text: str) -> str:
    """The text as it may have been before. Lines keep their numbers, unless their breaks had been lost."""
    text = _unescaped(text)
    text = _QUOTE_MARKS.sub(lambda marks: " " * len(marks[0]), text)
    if header := _HEADER_AND_RULE.search(text):
        return _header_on_its_own_line(text, header)
    if runs := _FIRST_RUNS.search(text):
        return _without_speaker(text, runs.start(), runs.start(), "")
    return text


def _unescaped(text: str) -> str:
    if _QUOTED_PRINTABLE.search(text):
        text = quopri.decodestring(text.encode(errors="replace")).decode(errors="replace")
    text = html.unescape(_HTML_TAG.sub("", _HTML_BREAK.sub("\n", re.sub(r"&#\d{9,}", "", text))))
    if "\n" not in text.strip():  # a string from a program
        text = re.sub(r"(?:\\r)?\\n", "\n", text)
    text = _ESCAPE.sub(lambda escape: escape[1] or "", text)
    text = unicodedata.normalize("NFKC", text).translate(_LOOKALIKES)
    return "".join(character for character in text if unicodedata.category(character) != "Cf").strip('"\u201c\u201d')


def _header_on_its_own_line(text: str, header: re.Match[str]) -> str:
    whole = re.sub(r"(?<=[/,:])\n(?!rule|y)", "", header[0]).replace("\n", " ")
    ends_line = not text[header.end() :].partition("\n")[0].strip()
    return _without_speaker(text, header.start(), header.end(), whole + "\n" * (not ends_line))


def _without_speaker(text: str, start: int, end: int, header: str) -> str:
    """What stands before the pattern on its first line is comments, or else a speaker's name, which may recur."""
    line_start = text.rfind("\n", 0, start) + 1
    above, before, rest = text[:line_start], text[line_start:start], text[end:]
    if before.lstrip().startswith("#") and before.strip() != "#" and header:
        return above + _COMMENT_IN_A_LINE.sub("\n", before) + "\n" + header + rest
    if before.strip() and len(before) < 100:
        speaker = re.compile("^" + re.sub(r"\d", r"\\d", re.escape(before.rstrip())), re.MULTILINE)
        above, rest = (speaker.sub(lambda name: " " * len(name[0]), part) for part in (above, rest))
    if not header:
        if re.search(r"[\dbo]\$|o!", above + before) or not re.match(r"[\dbo$\s]*+!", rest):
            return text  # the words may be a damaged part of the runs
        above = re.sub(r"(?m)^(?!#).+", "", above)
    return above + " " * len(before) + header + rest
