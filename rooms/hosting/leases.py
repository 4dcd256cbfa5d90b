"""Leases on rooms, by the database's clock. Every write is a single statement."""

import time
from dataclasses import dataclass
from datetime import timedelta

import msgspec
from django.db.models import Case, F, JSONField, Value, When
from django.db.models.functions import Now

from rooms.hosting.crashes import Attempts
from rooms.messages import Summary
from rooms.models import Room

LEASE_SECONDS = 3.0
EXPIRY = Now() + timedelta(seconds=LEASE_SECONDS)


@dataclass
class Lease:
    room_id: int
    epoch: int
    summary: Summary  # how far the room has got, which each renewal saves
    attempts: Attempts
    follows_crash: bool
    until: float  # by this process's clock, counted from before it was asked for

    @property
    def is_held(self) -> bool:
        """Past its lease a host may have been replaced, and what it says may be stale."""
        return time.monotonic() < self.until


def acquire(room_id: int, holder: str) -> Lease | None:
    """None if the room is taken or gone."""
    room, until = Room.objects.filter(pk=room_id), time.monotonic() + LEASE_SECONDS
    taking = {"holder": holder, "epoch": F("epoch") + 1, "leased_until": EXPIRY}
    was_released = room.filter(holder="").update(**taking)
    if not was_released and not room.filter(leased_until__lt=Now()).update(**taking):
        return None
    for epoch, summary, attempts in room.filter(holder=holder).values_list("epoch", "summary", "attempts"):
        return Lease(room_id, epoch, msgspec.convert(summary, Summary), attempts, not was_released, until)
    return None


def note_attempts(lease: Lease, attempts: Attempts) -> None:
    Room.objects.filter(pk=lease.room_id, epoch=lease.epoch).update(attempts=attempts)


def renew(holder: str, room_ids: set[int], news: dict[int, Summary]) -> set[int]:
    """Extend the holder's leases, saving the summaries that have changed. Return the rooms that it still holds."""
    held = Room.objects.filter(holder=holder, pk__in=room_ids)
    summaries = [When(pk=pk, then=Value(msgspec.to_builtins(summary), JSONField())) for pk, summary in news.items()]
    if held.update(leased_until=EXPIRY, summary=Case(*summaries, default=F("summary"))) == len(room_ids):
        return room_ids
    return set(held.values_list("pk", flat=True))


def release(lease: Lease) -> None:
    held = Room.objects.filter(pk=lease.room_id, epoch=lease.epoch)
    held.update(holder="", leased_until=Now(), summary=msgspec.to_builtins(lease.summary))
