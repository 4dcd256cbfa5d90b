"""Whether the server can store anything, so that a full disk is not taken for another fault."""

import errno
import shutil
import sqlite3
import tempfile
import time
from functools import lru_cache

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import Error as DatabaseError
from django.db import connection
from django.utils import timezone
from psycopg.errors import DiskFull

from common.errors import Refusal

LEAST_FREE_BYTES = 2**20
PROBE_KEY = "write-probe"


def full_disk() -> Refusal:
    return Refusal("unavailable", "The server's disk is full, so nothing can be saved for now.", retry_after=30)


def disk_fault(error: BaseException) -> Refusal | None:
    """What to say, if a disk is the cause of this error."""
    match error.__cause__ if isinstance(error, DatabaseError) else error:
        case DiskFull() | OSError(errno=errno.ENOSPC | errno.EDQUOT | errno.EFBIG):
            return full_disk()
        case sqlite3.Error(sqlite_errorcode=sqlite3.SQLITE_FULL):
            return full_disk()
        case sqlite3.Error(sqlite_errorcode=code) if code & 0xFF in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY):
            return Refusal("unavailable", "The server cannot write to its disk, which may be full.", retry_after=30)
    return full_disk() if isinstance(error, DatabaseError | OSError) and _is_out_of_space() else None


def storage_fault() -> Refusal | None:
    """What to say, if nothing can be stored just now. It looks at most once a second."""
    return _probe(int(time.monotonic()))


@lru_cache(maxsize=1)
def _probe(second: int) -> Refusal | None:
    if _is_out_of_space():
        return full_disk()
    try:
        # Only a write tells of PostgreSQL's disk, or of a quota. An expired session is a row that means nothing.
        Session(PROBE_KEY, "", timezone.now()).save()
    except DatabaseError as error:
        return disk_fault(error)
    return None


def _is_out_of_space() -> bool:
    """SQLite's log has room for a few more small writes on a full disk. Uploads pass through temporary files."""
    try:
        folders = [tempfile.gettempdir(), *([str(settings.DATA_DIR)] if connection.vendor == "sqlite" else [])]
    except FileNotFoundError:  # no folder would take a file
        return True
    return any(shutil.disk_usage(folder).free < LEAST_FREE_BYTES for folder in folders)
