"""Making and changing collections. An unavailable entry keeps its note and its place until its owner removes it."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NotRequired, TypedDict

from django.contrib.auth import get_user_model
from django.db import transaction
from django.db.models import Sum
from django.shortcuts import get_object_or_404

from common.accounts import invitation
from common.errors import Refusal
from engine.errors import quoted
from patterns.collections import limits
from patterns.collections.models import Collection, Entry
from patterns.models import SavedPattern
from patterns.services import submission_time
from patterns.sharing import Visibility


class Item(TypedDict):
    """A pattern as it is asked for. Without a note, it keeps the one that it has."""

    slug: str
    note: NotRequired[str]


@transaction.atomic
def create_collection(owner: Any, *, patterns: Sequence[Item] = (), **fields: Any) -> Collection:
    _check_allowance(owner)
    collection = Collection(owner=owner, **fields)
    _submit(collection)
    _arrange(collection, patterns)
    return collection


@transaction.atomic
def update_collection(
    collection: Collection,
    *,
    patterns: Sequence[Item] | None = None,
    unavailable: Sequence[int] | None = None,
    **fields: Any,
) -> None:
    collection = _locked(collection)
    before = _contents(collection)
    for name, value in fields.items():
        setattr(collection, name, value)
    if patterns is not None or unavailable is not None:
        _arrange(collection, _items_of(collection) if patterns is None else patterns, unavailable)
    if _contents(collection) - before:
        _submit(collection)


@transaction.atomic
def put_pattern(collection: Collection, slug: str, *, position: int | None = None, note: str | None = None) -> None:
    """Add it at the end, unless it is there already or a position is given."""
    items = _items_of(_locked(collection))
    place = next((place for place, item in enumerate(items) if item["slug"] == slug), len(items))
    del items[place : place + 1]
    items.insert(
        place if position is None else position, Item(slug=slug) if note is None else Item(slug=slug, note=note)
    )
    update_collection(collection, patterns=items)


@transaction.atomic
def remove_pattern(collection: Collection, slug: str) -> None:
    _locked(collection).entries.filter(pattern__slug=slug).delete()


def transfer(guest: Any, account: Any) -> None:
    """Even beyond the account's allowance: nothing is lost by logging in."""
    Collection.objects.filter(owner=guest).update(owner=account)


def _check_allowance(owner: Any) -> None:
    """This locks the person, so that collections made at the same moment are counted in turn."""
    get_user_model().objects.select_for_update(no_key=True).filter(pk=owner.pk).first()
    most = limits.GUEST_COLLECTIONS if owner.is_guest else limits.ACCOUNT_COLLECTIONS
    if Collection.objects.filter(owner=owner).count() >= most:
        remedy = f"{invitation()} for more room, or delete one." if owner.is_guest else "Delete one to make room."
        raise Refusal("too_many_collections", f"You may keep {most} collections. {remedy}")


def _locked(collection: Collection) -> Collection:
    """As it is now. Changes from two tabs take turns."""
    return get_object_or_404(Collection.objects.select_for_update(), pk=collection.pk)


def _contents(collection: Collection) -> set[tuple[Any, ...]]:
    """What staff approve. Another order, or an entry less, shows nothing that they have not seen."""
    about = collection.name, collection.description, collection.visibility
    return {about, *collection.entries.values_list("pattern", "note")}


def _submit(collection: Collection) -> None:
    if collection.visibility == Visibility.PUBLIC and collection.owner.is_guest:
        detail = f"A public collection needs an account. {invitation()}, or share it as unlisted."
        raise Refusal("account_needed", detail)
    collection.submitted = submission_time(collection.owner, collection.visibility)
    collection.save()


def _items_of(collection: Collection) -> list[Item]:
    slugs = collection.entries.visible_to(collection.owner).values_list("pattern__slug", flat=True)
    return [Item(slug=slug) for slug in slugs]


def _arrange(collection: Collection, items: Sequence[Item], unavailable: Sequence[int] | None = None) -> None:
    """Make these its entries. The unavailable ones stay where they are: all of them, or those with these ids."""
    before = collection.entries.select_related("pattern")
    entries = _entries_for(collection, items, {entry.pattern.slug: entry for entry in before if entry.pattern})
    staying = {*(collection.unavailable_entries().values_list("pk", flat=True) if unavailable is None else unavailable)}
    staying -= {entry.pk for entry in entries}
    for place, entry in enumerate(before):
        if entry.pk in staying:
            entries.insert(place, entry)
    _check_size(entries)
    for position, each in enumerate(entries):
        each.position = position
    collection.entries.all().delete()
    Entry.objects.bulk_create(entries)  # under the ids that they had


def _entries_for(collection: Collection, items: Sequence[Item], present: dict[str, Entry]) -> list[Entry]:
    """A pattern that is present may be named although it is closed, as it may be by the time that a list comes back."""
    slugs = [item["slug"] for item in items]
    if twice := [slug for slug, count in Counter(slugs).items() if count > 1]:
        raise _invalid(f"The pattern {quoted(twice[0])} is named twice. A collection holds each pattern once.")
    new = SavedPattern.objects.visible_to(collection.owner).filter(slug__in={*slugs} - {*present})
    entries = present | {
        slug: Entry(collection=collection, pattern_id=pk) for slug, pk in new.values_list("slug", "pk")
    }
    for item in items:
        if not (entry := entries.get(item["slug"])):
            raise _invalid(f"There is no pattern {quoted(item['slug'])}, or it is private.")
        entry.note = item.get("note", entry.note)
    return [entries[slug] for slug in slugs]


def _check_size(entries: Sequence[Entry]) -> None:
    if len(entries) > limits.MAX_PATTERNS:
        raise _invalid(f"A collection holds up to {limits.MAX_PATTERNS} patterns. Start another.")
    patterns = SavedPattern.objects.filter(pk__in=[entry.pattern_id for entry in entries])
    if patterns.aggregate(size=Sum("source_bytes", default=0))["size"] > limits.MAX_MEGABYTES * 2**20:
        raise _invalid(f"A collection's patterns may have {limits.MAX_MEGABYTES} MB in all. Start another.")


def _invalid(detail: str) -> Refusal:
    return Refusal("invalid", detail, fields={"patterns": [detail]})
