"""Leases on rooms, by the database's clock. Every write is a single statement."""

import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import msgspec
from django.db.models import F, Func, JSONField, Q, Value
from django.db.models.functions import Coalesce, Now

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


class ForThisRow(Func):
    """What a dictionary has under the row's id. It travels as one JSON object, however many rows there are."""

    output_field = JSONField()
    template, arg_joiner = "(%(expressions)s::text)", "::jsonb -> "

    def __init__(self, by_id: Mapping[int, object]) -> None:
        super().__init__(Value(msgspec.json.encode(by_id).decode()), F("pk"))

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, template="JSON_EXTRACT(%(expressions)s)", arg_joiner=", '$.' || ")


def acquire(room_ids: Collection[int], holder: str) -> list[Lease]:
    """Leases on those of the rooms that are neither taken nor gone."""
    free, until = Room.objects.filter(Q(holder="") | Q(leased_until__lt=Now())), time.monotonic() + LEASE_SECONDS
    last_holders = dict(free.filter(pk__in=room_ids).values_list("pk", "holder"))
    if not free.filter(pk__in=last_holders).update(holder=holder, epoch=F("epoch") + 1, leased_until=EXPIRY):
        return []
    taken = Room.objects.filter(pk__in=last_holders, holder=holder)
    return [
        Lease(pk, epoch, msgspec.convert(summary, Summary), attempts, bool(last_holders[pk]), until)
        for pk, epoch, summary, attempts in taken.values_list("pk", "epoch", "summary", "attempts")
    ]


def revoke(holder: str) -> list[int]:
    """End the leases of a worker that has died. Return the rooms."""
    held = Room.objects.filter(holder=holder, leased_until__gte=Now())
    room_ids = list(held.values_list("pk", flat=True))
    held.update(leased_until=Now() - timedelta(seconds=1))
    return room_ids


def note_attempts(lease: Lease, attempts: Attempts) -> None:
    Room.objects.filter(pk=lease.room_id, epoch=lease.epoch).update(attempts=attempts)


def renew(holder: str, room_ids: set[int], news: dict[int, Summary]) -> set[int]:
    """Extend the holder's leases, saving the summaries that have changed. Return the rooms that it still holds."""
    held = Room.objects.filter(holder=holder, pk__in=room_ids)
    if held.update(leased_until=EXPIRY, summary=Coalesce(ForThisRow(news), "summary")) == len(room_ids):
        return room_ids
    return set(held.values_list("pk", flat=True))


def release(lease: Lease) -> None:
    held = Room.objects.filter(pk=lease.room_id, epoch=lease.epoch)
    held.update(holder="", leased_until=Now(), summary=msgspec.to_builtins(lease.summary))
