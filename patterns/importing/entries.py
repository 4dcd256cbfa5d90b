"""The files in a folder or a zip, and in the zips within it."""

import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from io import BytesIO, FileIO
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, NamedTuple

from engine import LifeError
from engine.limits import MAX_BYTES

# zipfile raises RuntimeError for an encrypted member, and NotImplementedError (one too) for an unknown compression.
REFUSALS = (LifeError, OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)
MAX_INNER_ZIP_BYTES = 256 * 2**20  # it is read into memory
MAX_INNER_ZIPS = 3  # one within another

_UTF8_NAME = 0x800  # a member's flag


class Entry(NamedTuple):
    path: PurePath  # from what is imported, with a zip as if it were a folder
    open: Callable[[], IO[bytes]]
    folders: tuple[str, ...] = ()  # the real ones on that path

    def read(self, limit: int = MAX_BYTES) -> bytes:
        """A byte more than the limit, if there is more, so that whoever reads it can refuse it."""
        with self.open() as file:
            return file.read(limit + 1)


@contextmanager
def entries_in(path: Path) -> Iterator[list[Entry]]:
    """The files of a folder and its subfolders, those of a zip, or the one file itself."""
    if path.is_dir():
        files = {file.relative_to(path): file for file in sorted(path.rglob("*")) if file.is_file()}
        yield list(_unpacked(Entry(name, partial(FileIO, file), name.parent.parts) for name, file in files.items()))
    elif zipfile.is_zipfile(path) or path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive:
            members = _members(archive).items()
            entries = list(_unpacked(Entry(name, partial(archive.open, at), name.parent.parts) for name, at in members))
            # File managers put the folder itself into its zip.
            is_wrapped = all(entry.folders[:1] == (_composed(path.stem),) for entry in entries)
            yield [entry._replace(folders=entry.folders[is_wrapped:]) for entry in entries]
    else:
        yield [Entry(PurePath(path.name), partial(FileIO, path))]


def _is_clutter(path: PurePath) -> bool:
    """What version control and file managers leave beside people's files, and notes such as a collection's zip has."""
    if path.name.lower() in ("readme", "readme.txt", "readme.md"):
        return True
    return any(part.startswith(".") or part in ("__MACOSX", "Thumbs.db", "desktop.ini") for part in path.parts)


def _unpacked(entries: Iterable[Entry], depth: int = 0) -> Iterator[Entry]:
    """Each zip gives way to its files. One that cannot be opened stays, and raises its error when it is read."""
    for entry in entries:
        if _is_clutter(entry.path):
            continue
        if entry.path.suffix.lower() != ".zip":
            yield entry._replace(path=PurePath(_composed(str(entry.path))), folders=(*map(_composed, entry.folders),))
            continue
        try:
            if depth == MAX_INNER_ZIPS:
                raise LifeError(f"This zip lies within {depth} others. Unpack it, and import it by itself.")
            members = _members(_inner_zip(entry)).items()
        except REFUSALS as error:
            yield entry._replace(open=partial(_refuse, error))
            continue
        inner = (
            Entry(entry.path / name, partial(_open_member, entry, at), entry.folders + name.parent.parts)
            for name, at in members
        )
        yield from _unpacked(inner, depth + 1)


@lru_cache(maxsize=MAX_INNER_ZIPS)  # a folder may have more zips than a process may hold open
def _inner_zip(entry: Entry) -> zipfile.ZipFile:
    if len(data := entry.read(MAX_INNER_ZIP_BYTES)) > MAX_INNER_ZIP_BYTES:
        raise LifeError(f"This zip is more than {MAX_INNER_ZIP_BYTES // 2**20} MiB. Import it by itself.")
    return zipfile.ZipFile(BytesIO(data))


def _open_member(entry: Entry, member: zipfile.ZipInfo) -> IO[bytes]:
    return _inner_zip(entry).open(member)


def _refuse(error: Exception) -> IO[bytes]:
    raise error


def _members(archive: zipfile.ZipFile) -> dict[PurePath, zipfile.ZipInfo]:
    names = {_name_of(member): member for member in archive.infolist()}
    return {PurePosixPath(name.lstrip("/")): member for name, member in names.items() if not name.endswith("/")}


def _name_of(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 without saying so, and PowerShell writes backslashes."""
    name = member.filename
    if not member.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")


def _composed(name: str) -> str:
    """macOS parts a letter from its accent."""
    return unicodedata.normalize("NFC", name)
