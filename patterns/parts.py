"""The index of the pieces in each pattern: which patterns use an object, and which known objects a pattern uses."""

import base64
import json
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple
from urllib.parse import urlencode

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from engine.analysis.copies import PLACE, Forms, anchors_of, match
from patterns.models import PatternFile, Piece, SavedPattern

EFFORT_A_PAGE, ROW_EFFORT = 500_000, 50  # in places that are checked; reading a pattern's rows is as slow as 50
FIRST_BATCH, BATCH_BYTES = 64, 2**21
IDS_A_QUERY, ROWS_A_FETCH = 500, 200
FEW_KEYS = 40  # beyond these, it is quicker to read all of a pattern's pieces than to look each one up


def piece_rows(pattern: SavedPattern, study: dict[str, Any]) -> list[Piece]:
    pieces = study.get("pieces", {})
    return [Piece(pattern=pattern, key=int(key), places=base64.b64decode(places)) for key, places in pieces.items()]


def made_of_files(pattern: SavedPattern, study: dict[str, Any]) -> list[PatternFile]:
    objects = study.get("made_of")
    return [PatternFile(pattern=pattern, role=PatternFile.MADE_OF, data=json.dumps(objects).encode())] * bool(objects)


def keep_parts(pattern: SavedPattern, study: dict[str, Any]) -> None:
    pattern.pieces.all().delete()
    pattern.files.filter(role=PatternFile.MADE_OF).delete()
    Piece.objects.bulk_create(piece_rows(pattern, study))
    PatternFile.objects.bulk_create(made_of_files(pattern, study))


class Uses(NamedTuple):
    """The outcome of a search, which goes through the patterns in order of id."""

    boxes: dict[int, NDArray[np.int64]]  # by the pattern's id, in the order of the search
    paused_at: int | None = None  # the last id that it checked, if it gave up before it had enough


def find_uses(forms: Forms, among: QuerySet[SavedPattern], count: int, *, edge: int | None, rising: bool) -> Uses:
    """The first `count` of those patterns, beyond the id `edge`, that contain the object."""
    boxes, effort = dict[int, NDArray[np.int64]](), 0
    for batch in _batches(_candidates(forms, among, edge, rising=rising)):
        places = np.frombuffer(b"".join(batch.values()), PLACE)
        found = match(forms, places, np.repeat(list(batch), [len(each) // PLACE.itemsize for each in batch.values()]))
        hits, starts = np.unique(found[:, 0], return_index=True)
        by_id = dict(zip(hits.tolist(), np.split(found[:, 1:], starts)[1:], strict=True))
        boxes |= {pk: by_id[pk] for pk in batch if pk in by_id}
        if len(boxes) >= count:
            break
        if (effort := effort + len(places) + ROW_EFFORT * len(batch)) > EFFORT_A_PAGE:
            return Uses(boxes, list(batch)[-1])
    return Uses(dict(list(boxes.items())[:count]))


def _candidates(
    forms: Forms, among: QuerySet[SavedPattern], edge: int | None, *, rising: bool
) -> Iterator[tuple[int, bytes]]:
    """Each pattern that has an anchor of the object, with the places of the pieces that may be part of a copy."""
    anchored = Piece.objects.filter(key__in=anchors_of(forms))
    if edge is not None:
        anchored = anchored.filter(**{"pattern__gt" if rising else "pattern__lt": edge})
    ids, keys = sorted(set(anchored.values_list("pattern", flat=True)), reverse=not rising), np.unique(forms["key"])
    pieces = Piece.objects.filter(key__in=keys.tolist()) if len(keys) <= FEW_KEYS else Piece.objects.all()
    pieces = pieces.order_by("pattern_id" if rising else "-pattern_id")
    for start in range(0, len(ids), IDS_A_QUERY):
        allowed = list(among.filter(pk__in=ids[start : start + IDS_A_QUERY]).order_by().values_list("pk", flat=True))
        rows = pieces.filter(pattern__in=allowed).values_list("pattern", "places").iterator(ROWS_A_FETCH)
        for pk, own in groupby(rows, itemgetter(0)):
            yield pk, b"".join(places for _, places in own)


def _batches(candidates: Iterator[tuple[int, bytes]]) -> Iterator[dict[int, bytes]]:
    """A small one first, which is enough for a common object, and then larger ones, which are quicker to check."""
    batch, size, most = dict[int, bytes](), 0, FIRST_BATCH
    for pk, places in candidates:
        batch[pk], size = places, size + len(places)
        if len(batch) == most or size > BATCH_BYTES:
            yield batch
            batch, size, most = {}, 0, 2 * len(batch)
    if batch:
        yield batch


class Ingredient(NamedTuple):
    name: str
    count: int  # type: ignore[assignment]
    url: str


def made_of(pattern: SavedPattern) -> list[Ingredient]:
    """The known objects in it, the commonest first. Each links to the public gallery, and to a classic if it is one."""
    file = pattern.files.filter(role=PatternFile.MADE_OF).first()
    entries = json.loads(bytes(file.data)) if file else []
    gallery = SavedPattern.objects.listed().only("slug", "name", "apgcode", "owner")
    classics = gallery.filter(is_preset=True, slug__in=[entry["slug"] for entry in entries if "slug" in entry])
    others = gallery.filter(apgcode__in=[entry["apgcode"] for entry in entries if "apgcode" in entry])
    # The last of a code wins: one that has no owner, as an import has not, or else the first that was saved.
    ranked = sorted(others.filter(rule_key=pattern.rule_key), key=lambda each: (not each.owner_id, -each.pk))
    known = {each.slug: each for each in classics} | {each.apgcode: each for each in ranked}

    found = []
    for entry in entries:
        if saved := known.get(entry.get("slug") or entry["apgcode"]):
            found.append(Ingredient(entry.get("name", saved.name), entry["count"], saved.get_absolute_url()))
        elif "name" in entry:
            found.append(
                Ingredient(entry["name"], entry["count"], "/gallery/uses#" + urlencode({"part": entry["rle"]}))
            )
    return sorted(found, key=lambda each: -each.count)
