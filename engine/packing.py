"""How boards and patterns are stored: a letter for the kind, a version, then, compressed, a line of JSON and arrays.

Version 2 may hold more than one plane of cells. Version 1 is the same with only one, so one reader serves both.
"""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from engine.errors import LifeError

VERSION = 2


def pack(kind: bytes, facts: Any, arrays: bytes) -> bytes:
    return kind + bytes([VERSION]) + zlib.compress(b"".join([json.dumps(facts).encode(), b"\n", arrays]), 1)


@contextmanager
def unpacked(kind: bytes, data: bytes) -> Iterator[tuple[Any, bytes]]:
    """The facts and the arrays. If the block can make no sense of them, the data is called damaged."""
    if data[:2] not in [kind + bytes([version]) for version in range(1, VERSION + 1)]:
        raise LifeError("This board was not saved by this version of Lifeserver.", code="unreadable_board")
    try:
        facts, _, arrays = zlib.decompress(data[2:]).partition(b"\n")
        yield json.loads(facts), arrays
    except (zlib.error, ValueError, TypeError, LookupError):
        raise LifeError("This saved board is damaged.", code="unreadable_board") from None
