"""Rule tables that come with a pattern: the text of a .rule file after it, or a folder of such files."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from engine.errors import LifeError, UnsupportedRule
from engine.formats.source import BLANK, decode, error_at, place
from engine.limits import MAX_BYTES
from engine.rule import Rule

_START = re.compile(rf"(?:^|(?<=!)|(?<=\[code\])){BLANK}*+(@RULE{BLANK}++(\S++))", re.MULTILINE)
_BODY = re.compile(rf"^{BLANK}*+@(?:TABLE|TREE)\b", re.MULTILINE)
_END = re.compile(rf"^{BLANK}*+(?:```|~~~|x{BLANK}*+={BLANK}*+\d)|\[/code\]", re.MULTILINE)
_RLE_HEADER = re.compile(rf"^{BLANK}*+(?:\[code\])?x{BLANK}*+=", re.MULTILINE)


class RuleFile(NamedTuple):
    name: str
    text: str
    line: int  # of the pattern's file, on which it starts

    def is_named(self, name: str) -> bool:
        return self.name.casefold() == name.casefold()

    def rule(self) -> Rule:
        try:
            return Rule.parse(self.text)
        except LifeError as error:
            error.line = self.line - 1 + (error.line or 1)
            raise


def detach(text: str) -> tuple[str, RuleFile | None]:
    """The pattern's text, with all of it still in its place, and the .rule file that stood after or before it."""
    starts = _START.finditer(text) if "@" in text else iter(())
    start = next((match for match in starts if not _is_in_comment(text, match.start())), None)
    if not start:
        return text, None
    before, line = text[: start.start(1)], place(text, start.start(1))[0]
    body = _BODY.search(text, start.end())
    end = found.start() if body and (found := _END.search(text, body.end())) else len(text)
    table = RuleFile(start[2], text[start.start(1) : end], line)
    if _RLE_HEADER.search(before) or (before.strip() and not _RLE_HEADER.search(text, end)):
        return before, table
    if not text[end:].strip():
        raise error_at(text, start.start(1), "This is a rule table, and no pattern. Put it after a pattern's '!'.")
    return "\n" * text.count("\n", 0, end) + text[end:].removeprefix("[/code]").lstrip("`~"), table


def _is_in_comment(text: str, position: int) -> bool:
    line = text[text.rfind("\n", 0, position) + 1 : position].strip()
    return line.startswith(("#", "!"))


def rule_named(name: str, folder: Path | None) -> Rule:
    """The rule that is so spelled. The folder's table of that name comes before a built-in table, but no other rule."""
    # The name comes from a file, so it is looked for among the folder's own, and never made into a path.
    path = next((path for path in folder.glob("*.rule") if path.stem == name), None) if folder else None
    if not path:
        return Rule.parse(name)
    with suppress(UnsupportedRule):
        if not (rule := Rule.parse(name)).has_files:
            return rule
    try:
        with path.open("rb") as stream:
            return Rule.parse(decode(stream.read(MAX_BYTES + 1), MAX_BYTES))
    except LifeError as error:
        raise UnsupportedRule(f"{path.name} cannot be used. {error}") from error


def table_lines(rule: Rule) -> list[str]:
    """What follows a pattern, if its rule's name is not enough."""
    return ["", rule.text.strip()] if rule.text != str(rule) else []
