"""Leases on rooms, by the database's clock. Every write is a single statement."""

from datetime import timedelta

import msgspec
from django.db.models import Case, F, JSONField, Value, When
from django.db.models.functions import Now

from rooms.messages import Summary
from rooms.models import Room

LEASE_SECONDS = 3.0
EXPIRY = Now() + timedelta(seconds=LEASE_SECONDS)


def acquire(room_id: int, holder: str) -> tuple[int, Summary] | None:
    """The new epoch and how far the last host got, or None if the room is taken or gone."""
    room = Room.objects.filter(pk=room_id)
    is_free = room.filter(holder="") | room.filter(leased_until__lt=Now())
    if not is_free.update(holder=holder, epoch=F("epoch") + 1, leased_until=EXPIRY):
        return None
    for epoch, summary in room.filter(holder=holder).values_list("epoch", "summary"):
        return epoch, msgspec.convert(summary, Summary)
    return None


def renew(holder: str, room_ids: set[int], news: dict[int, Summary]) -> set[int]:
    """Extend the holder's leases, saving the summaries that have changed. Return the rooms that it still holds."""
    held = Room.objects.filter(holder=holder, pk__in=room_ids)
    summaries = [When(pk=pk, then=Value(msgspec.to_builtins(summary), JSONField())) for pk, summary in news.items()]
    if held.update(leased_until=EXPIRY, summary=Case(*summaries, default=F("summary"))) == len(room_ids):
        return room_ids
    return set(held.values_list("pk", flat=True))


def release(room_id: int, holder: str, summary: Summary) -> None:
    held = Room.objects.filter(pk=room_id, holder=holder)
    held.update(holder="", leased_until=Now(), summary=msgspec.to_builtins(summary))
