"""Zips to download. Nothing here knows Django."""

import tempfile
import zipfile
from collections.abc import Iterable
from typing import IO


def write_zip(files: Iterable[tuple[str, bytes | str]]) -> IO[bytes]:
    """A temporary file at its start, for the caller to close. Only one of `files` need be in memory at a time."""
    file = tempfile.TemporaryFile()  # noqa: SIM115
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files:
            archive.writestr(name, content)
    file.seek(0)
    return file
