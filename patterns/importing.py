"""Loading a folder or a zip of pattern files into the library."""

import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from io import FileIO
from pathlib import Path, PurePath
from typing import IO, Any, NamedTuple

from engine import LifeError
from engine.formats.source import decode
from engine.limits import MAX_BYTES
from patterns import services
from patterns.computing import work
from patterns.models import SavedPattern

# zipfile raises RuntimeError for an encrypted member, and NotImplementedError (one too) for an unknown compression.
REFUSALS = (LifeError, OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)


class Entry(NamedTuple):
    path: PurePath
    open: Callable[[], IO[bytes]]

    @property
    def is_table(self) -> bool:
        return self.path.suffix.lower() == ".rule"

    def read(self) -> bytes:
        with self.open() as file:
            return file.read(MAX_BYTES + 1)  # the reader refuses that much


def is_clutter(path: PurePath) -> bool:
    """What version control and file managers leave beside people's files."""
    return any(part.startswith(".") or part in ("__MACOSX", "Thumbs.db", "desktop.ini") for part in path.parts)


@contextmanager
def entries_in(path: Path) -> Iterator[list[Entry]]:
    """The files of a folder and its subfolders, those of a zip, or the one file itself."""
    if path.is_dir():
        files = {file.relative_to(path): file for file in sorted(path.rglob("*")) if file.is_file()}
        yield [Entry(name, partial(FileIO, file)) for name, file in files.items() if not is_clutter(name)]
    elif zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            members = {PurePath(member.filename): member for member in archive.infolist() if not member.is_dir()}
            yield [Entry(name, partial(archive.open, item)) for name, item in members.items() if not is_clutter(name)]
    else:
        yield [Entry(PurePath(path.name), partial(FileIO, path))]


def import_entry(entry: Entry, tables: Sequence[Entry] = (), **fields: Any) -> bool:
    """Save a file unless its owner has it, and say whether it was new. A table that it needs is put after it."""
    source = entry.read()
    try:
        return _save(source, file_name=entry.path.name, **fields)
    except LifeError as error:
        name = str(error.facts.get("missing_rule", "")).casefold()
        if not (named := [table for table in tables if table.path.stem.casefold() == name]):
            raise
    nearest = max(named, key=lambda table: (len({*table.path.parents} & {*entry.path.parents}), -len(table.path.parts)))
    both = "\n".join(decode(part, MAX_BYTES) for part in (source, nearest.read()))
    return _save(both.encode(), file_name=entry.path.name, **fields)


def _save(source: bytes, *, owner: Any, all_states: bool = False, **fields: Any) -> bool:
    if SavedPattern.objects.filter(digest=services.digest_of(source), owner=owner).exists():
        return False
    facts = work.describe(source, all_states=all_states)
    services.save_pattern(source, owner=owner, facts=facts, in_bulk=True, **fields)
    return True
