"""Saving pattern files, which say all that is known of them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from common import text
from engine import LifeError
from engine.formats.source import decode
from engine.limits import MAX_BYTES
from patterns import limits, services
from patterns.computing import work
from patterns.importing.entries import Entry
from patterns.models import SavedPattern
from patterns.sharing import Visibility


class Choices(NamedTuple):
    """What is asked for all that one import loads."""

    owner: Any = None
    visibility: str | None = None
    tags: Sequence[str] = ()
    all_states: bool = False


def is_table(entry: Entry) -> bool:
    return entry.path.suffix.lower() == ".rule"


def tags_from(*names: str) -> list[str]:
    """As many as fit, and as much of each. A comma would part a tag when its pattern is next edited."""
    tags = (text.tag(name.replace(",", " "))[: limits.MAX_TAG].strip() for name in names)
    return list(dict.fromkeys(filter(None, tags)))[: limits.MAX_TAGS]


def import_file(entry: Entry, tables: Sequence[Entry], choices: Choices) -> tuple[SavedPattern, bool]:
    """Save a file unless its owner has it, and say whether it was new. A table that it needs is put after it."""
    source = entry.read()
    try:
        return _save(source, entry, choices)
    except LifeError as error:
        name = str(error.facts.get("missing_rule", "")).casefold()
        if not (named := [table for table in tables if table.path.stem.casefold() == name]):
            raise
    nearest = max(named, key=lambda table: (len({*table.path.parents} & {*entry.path.parents}), -len(table.path.parts)))
    return _save("\n".join(decode(part, MAX_BYTES) for part in (source, nearest.read())).encode(), entry, choices)


def _save(source: bytes, entry: Entry, choices: Choices) -> tuple[SavedPattern, bool]:
    if same := SavedPattern.objects.filter(digest=services.digest_of(source), owner=choices.owner).last():
        return same, False
    pattern = services.save_pattern(
        source,
        owner=choices.owner,
        facts=work.describe(source, all_states=choices.all_states),
        in_bulk=True,
        file_name=entry.path.name,
        visibility=choices.visibility or Visibility.PUBLIC,
        tags=tags_from(*choices.tags, *entry.folders),
    )
    return pattern, True
