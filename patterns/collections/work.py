"""Writing a collection's zip, which a job does."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec

from common.archives import write_zip
from common.errors import Refusal
from engine.errors import PatternTooLarge
from jobs.work import Progress, unwatched
from patterns.computing import work

MOST_CELLS_AS_RLE = 1_000_000


def pack(files: dict[str, bytes]) -> bytes:
    """Patterns' cells by slug, as one source."""
    return msgspec.msgpack.encode({slug: (isinstance(data, work.Parsed), bytes(data)) for slug, data in files.items()})


def file_of(source: bytes, header: dict[str, str]) -> tuple[str, bytes]:
    """The extension and the text: RLE, or macrocell for what is too large for that."""
    pattern = work.load(source)
    if pattern.population <= MOST_CELLS_AS_RLE:
        with suppress(PatternTooLarge):
            return "rle", work.convert(pattern, unwatched, "rle", **header)
    return "mc", work.convert(pattern, unwatched, "mc", **header)


def write_collection(source: bytes, progress: Progress, heading: str, entries: list[dict[str, Any]]) -> bytes:
    """A file for each entry, and README.txt with the heading and the notes."""
    cells = msgspec.msgpack.decode(source)

    def files() -> Iterator[tuple[str, bytes]]:
        paragraphs = [heading]
        for entry in entries:
            if entry["slug"] not in cells:
                raise Refusal("unavailable", "The collection has just changed. Try again.")
            is_parsed, data = cells[entry["slug"]]
            extension, text = file_of(work.Parsed(data) if is_parsed else data, entry["header"])
            name = f"{entry['stem']}.{extension}"
            paragraphs.append(f"{name}\n{entry['about']}")
            yield name, text
        yield "README.txt", ("\n\n".join(paragraphs) + "\n").encode()

    with write_zip(files()) as file:
        return file.read()
