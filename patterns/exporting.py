"""All that an account has saved, as a zip that `import_patterns` puts back."""

import json
from collections.abc import Iterator
from typing import IO, Any

from common.archives import write_zip
from patterns.collections.models import Collection
from patterns.downloads import source_name
from patterns.models import SavedPattern

INDEX, FOLDER = "patterns.json", "patterns"
VERSION = 1  # raised only by a change that an earlier release would misread

SHARED_FIELDS = ("slug", "name", "description", "visibility", "hidden", "awaits_approval")
PATTERN_FIELDS = ("discoverer", "tags", "rule", "kind", "apgcode")


def export_zip(owner: Any) -> IO[bytes]:
    """Each file as it was uploaded, and an index with what was said of it."""
    return write_zip(_files(owner))


def _files(owner: Any) -> Iterator[tuple[str, bytes | str]]:
    patterns = []
    for pattern in SavedPattern.objects.filter(owner=owner).select_related("parent").order_by("id"):
        path, parent = f"{FOLDER}/{pattern.slug}-{source_name(pattern)}", pattern.linked_parent(owner)
        patterns.append({"file": path, **_record(pattern, *PATTERN_FIELDS), "parent": parent and parent.slug})
        yield path, pattern.source
    collections = [
        {**_record(collection), "patterns": _entries(collection)}
        for collection in Collection.objects.filter(owner=owner).order_by("id")
    ]
    index = {"version": VERSION, "patterns": patterns, "collections": collections}
    yield INDEX, json.dumps(index, indent=2, ensure_ascii=False)


def _record(shared: SavedPattern | Collection, *fields: str) -> dict[str, Any]:
    return {
        **{name: getattr(shared, name) for name in (*SHARED_FIELDS, *fields)},
        "created": shared.created.isoformat(),
    }


def _entries(collection: Collection) -> list[dict[str, str | None]]:
    """The slug is null where the pattern is deleted, or closed to the collection's owner."""
    slugs = dict(collection.entries.visible_to(collection.owner).values_list("pk", "pattern__slug"))
    return [{"slug": slugs.get(entry.pk), "note": entry.note} for entry in collection.entries.all()]
