"""A collection as a zip. All who see the same entries share one job, so a class costs what one pupil does."""

from typing import cast

from django.db.models import Exists, OuterRef, Q

from jobs import queue, registry
from jobs.limits import BLOCKING_JOBS_PER_ASKER
from patterns.collections import work
from patterns.collections.models import Collection
from patterns.computing.work import Parsed
from patterns.downloads import file_stem, header_fields
from patterns.models import PatternFile
from patterns.sharing import Viewer

SUBJECT_PREFIX = "collection:"


def register_work() -> None:
    registry.register(work.write_collection, source_of=source_of)


def source_of(subject: str) -> bytes:
    """The cells of all its patterns. A job's arguments say which of them go into its zip."""
    parsed = PatternFile.objects.filter(pattern=OuterRef("pattern"), role=PatternFile.PARSED)
    files = PatternFile.objects.filter(
        Q(role=PatternFile.PARSED) | Q(~Exists(parsed), role=PatternFile.SOURCE),
        pattern__entries__collection=int(subject.removeprefix(SUBJECT_PREFIX)),
    )
    rows = files.values_list("pattern__slug", "role", "data")
    return work.pack({slug: (Parsed if role == PatternFile.PARSED else bytes)(data) for slug, role, data in rows})


def lines(*texts: str) -> str:
    return "\n".join(filter(None, texts))


def zip_of(collection: Collection, user: Viewer, origin: str, asker: str) -> bytes:
    """Its files are numbered, so that a folder shows them in order."""
    entries = collection.entries_for(user)
    digits, described = max(2, len(str(len(entries)))), []
    for number, (pattern, note, _) in enumerate(entries, 1):
        about = lines(pattern.name, origin + pattern.get_absolute_url(), note)
        stem = f"{number:0{digits}}-{file_stem(pattern)}"
        described.append({"slug": pattern.slug, "stem": stem, "header": header_fields(pattern), "about": about})
    heading = lines(collection.name, origin + collection.get_absolute_url(), collection.description)
    arguments = {"heading": heading, "entries": described}
    subject = f"{SUBJECT_PREFIX}{collection.pk}"
    job = queue.demand(work.write_collection, subject, arguments, asker=asker, most=BLOCKING_JOBS_PER_ASKER)
    return cast(bytes, queue.outcome_of(queue.wait(job, seconds=queue.PATIENCE_SECONDS)))
