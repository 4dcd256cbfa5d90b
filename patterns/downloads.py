"""A saved pattern as files."""

import hashlib
import json
import re
from typing import Any, cast

from engine import Rule
from engine.formats import FORMATS, LIGHT_CELLS
from engine.pictures.options import MEDIA_TYPES
from jobs import queue
from jobs.limits import BLOCKING_JOBS_PER_ASKER
from jobs.work import unwatched
from patterns.computing import work
from patterns.models import PatternFile, SavedPattern
from patterns.processing import KEPT_FILES, file_arguments
from patterns.sharing import Shareable

PICTURES = {"png": "Picture", "svg": "Vector picture", "gif": "Animation"}
LABELS = {**{extension: format.label for extension, format in FORMATS.items()}, **PICTURES}
CONTENT_TYPES = {name: MEDIA_TYPES.get(name, "text/plain; charset=utf-8") for name in LABELS}


def file_stem(shared: Shareable) -> str:
    """Letters, digits and hyphens, which mean nothing special in a header or on any disk."""
    return "-".join(re.findall(r"[^\W_]+", shared.name.replace("'", "")))[:60].strip("-") or shared.slug


def header_fields(pattern: SavedPattern) -> dict[str, str]:
    return {"name": pattern.name, "discoverer": pattern.discoverer, "description": pattern.description}


def etag(pattern: SavedPattern, format: str, options: dict[str, Any]) -> str:
    """Known without making the file."""
    parts = [pattern.digest, format, options or None if format in PICTURES else header_fields(pattern)]
    return f'"{hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]}"'


def light_rle(pattern: SavedPattern) -> str | None:
    cells = pattern.read_if_light()
    return work.clean_rle(cells) if cells else None


def made_file(pattern: SavedPattern, role: str, asker: str) -> bytes:
    """One of the KEPT_FILES, made now if nobody has asked for it before."""
    stored = pattern.files.filter(role=role).values_list("data", flat=True)
    if (data := stored.first()) is None:
        job = queue.demand(KEPT_FILES[role], pattern.subject, file_arguments(pattern), asker=asker)
        queue.outcome_of(queue.wait(job, seconds=queue.PATIENCE_SECONDS))
        data = stored.get()
    return bytes(data)


def playable(pattern: SavedPattern, asker: str) -> dict[str, Any]:
    """Its cells, if they are light, and its rule and space as data. No table is compiled here."""
    cells = pattern.read_if_light()
    if not pattern.grid and pattern.has_spelled_rule:
        setup = work.setup_of(Rule.parse(pattern.rule), None)
    elif cells and not cells.rule.needs_compiling:
        setup = work.setup_of(cells.rule, cells.grid)
    else:
        setup = json.loads(made_file(pattern, PatternFile.SETUP, asker))
    return {"rle": work.clean_rle(cells) if cells else None, **setup}


def picture(pattern: SavedPattern, kind: str, options: dict[str, Any], asker: str) -> bytes:
    """A card's picture is kept for good. Any other is shared by all who ask for it while its job is kept."""
    if kind in KEPT_FILES and not options:
        return made_file(pattern, kind, asker)
    arguments = {"kind": kind, **options, **(file_arguments(pattern) if kind == "gif" else {})}
    job = queue.demand(work.picture, pattern.subject, arguments, asker=asker, most=BLOCKING_JOBS_PER_ASKER)
    return cast(bytes, queue.outcome_of(queue.wait(job, seconds=queue.PATIENCE_SECONDS)))


def converted(pattern: SavedPattern, format: str, asker: str) -> bytes:
    arguments = {"format": format, **header_fields(pattern)}
    # RLE grows only with the cells, but other formats may grow with the area.
    is_quick = format == "rle" or pattern.width * pattern.height <= LIGHT_CELLS
    if is_quick and (cells := pattern.read_if_light()):
        return work.convert(cells, unwatched, **arguments)
    job = queue.demand(work.convert, pattern.subject, arguments, asker=asker)
    return cast(bytes, queue.outcome_of(queue.wait(job, seconds=queue.PATIENCE_SECONDS)))


def source_name(pattern: SavedPattern) -> str:
    return f"{file_stem(pattern)}.life"  # every Life program tells the format by the content
