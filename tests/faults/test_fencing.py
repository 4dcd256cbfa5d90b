"""What stops a host that has lost its lease, even if it is frozen in the middle of a turn."""

import pytest
from django.db import IntegrityError, transaction
from django.utils import timezone

from engine import Grid
from lifeserver.accounts.guests import create_guest
from rooms import services
from rooms.hosting import journal, leases
from rooms.machine.entries import Entry
from rooms.models import JournalEntry, Room

pytestmark = pytest.mark.django_db


@pytest.fixture
def room():
    return services.create_room(create_guest(), Grid(8, 8))


def row(seq, action, **fields):
    return journal.Row(Entry(seq=seq, action=action, left=0, generation=0, **fields), journal.Receipt(1, {"id": seq}))


def test_a_lease_is_taken_only_once_it_has_run_out(room):
    epoch, summary = leases.acquire(room.pk, "old")
    assert leases.acquire(room.pk, "new") is None
    Room.objects.update(leased_until=timezone.now().replace(year=2000))
    assert leases.acquire(room.pk, "new")[0] == epoch + 1
    assert leases.renew("old", {room.pk}, {room.pk: summary}) == set()
    leases.release(room.pk, "old", summary)
    assert leases.renew("new", {room.pk}, {}) == {room.pk}


def test_after_a_takeover_none_of_the_old_hosts_batch_is_written(room):
    journal.append(room.pk, [row(2, "takeover")])
    with pytest.raises(IntegrityError), transaction.atomic():
        journal.append(room.pk, [row(2, "play"), row(3, "pause")])
    assert [entry.action for entry in journal.load(room.pk)[0].entries] == ["create", "takeover"]


def test_storage_is_bounded_and_receipts_outlive_their_entries(room, monkeypatch):
    monkeypatch.setattr(journal, "HISTORY_ENTRIES", 5)
    journal.append(room.pk, [row(seq, "clear", board=Grid(8, 8).to_bytes()) for seq in range(2, 21)])
    journal.forget(room.pk, first_kept=19, last=20)
    history, receipts = journal.load(room.pk)
    assert [entry.seq for entry in history.entries] == [19, 20]
    assert len(receipts) == JournalEntry.objects.count() == 6
