"""What stops a host that has lost its lease, even if it is frozen in the middle of a turn."""

import msgspec
import pytest
from django.utils import timezone

from engine import Grid
from lifeserver.accounts.guests import create_guest
from rooms import boards
from rooms.hosting import journal, leases
from rooms.machine.entries import Entry
from rooms.messages import Summary
from rooms.models import JournalEntry, Room

pytestmark = pytest.mark.django_db
EMPTY = Grid(8, 8).to_bytes()


@pytest.fixture
def room():
    return boards.create_room(create_guest(), boards.new_board(None, asker=""))


def row(seq, action, **fields):
    return journal.Row(Entry(seq=seq, action=action, left=0, generation=0, **fields), journal.Receipt(1, {"id": seq}))


def take_over(room, holder):
    Room.objects.update(leased_until=timezone.now().replace(year=2000))
    return leases.acquire([room.pk], holder)[0]


def test_a_lease_is_taken_only_once_it_has_run_out(room):
    [old] = leases.acquire([room.pk], "old")
    assert leases.acquire([room.pk], "new") == []
    new = take_over(room, "new")
    assert (new.epoch, old.follows_crash, new.follows_crash) == (old.epoch + 1, False, True)
    assert leases.renew("old", {room.pk}, {room.pk: old.summary}) == set()
    leases.release(old)
    assert leases.renew("new", {room.pk}, {}) == {room.pk}


def test_a_dead_workers_leases_end_and_nobody_elses_do(room):
    others = [boards.create_room(room.owner, boards.new_board(None, asker="")).pk for _ in range(2)]
    leases.acquire([room.pk], "dead")
    leases.acquire(others[:1], "alive")
    assert leases.revoke("dead") == [room.pk]
    taken = leases.acquire([room.pk, *others, 10**6], "new")
    assert {lease.room_id: (lease.epoch, lease.follows_crash) for lease in taken} == {
        room.pk: (2, True),
        others[1]: (1, False),
    }


def test_a_renewal_saves_each_rooms_own_summary(room):
    rooms = [room, *(boards.create_room(room.owner, boards.new_board(None, asker="")) for _ in range(2))]
    first, second, unchanged = held = leases.acquire([room.pk for room in rooms], "worker")
    news = {
        first.room_id: msgspec.structs.replace(first.summary, generation=2**53 - 1, rule='It\'s "100%" é'),
        second.room_id: msgspec.structs.replace(second.summary, running=True, width=None),
    }
    leases.renew("worker", {lease.room_id for lease in held}, news)
    saved = dict(Room.objects.values_list("pk", "summary"))
    assert msgspec.convert(saved, dict[int, Summary]) == {**news, unchanged.room_id: unchanged.summary}


@pytest.mark.parametrize("last", [2, 20], ids=["at once", "after history was trimmed"])
def test_after_a_takeover_none_of_the_old_hosts_batch_is_written(room, monkeypatch, last):
    monkeypatch.setattr(journal, "HISTORY_ENTRIES", 5)
    old, new = take_over(room, "old"), take_over(room, "new")
    journal.append(room.pk, new.epoch, [row(seq, "clear", board=EMPTY) for seq in range(2, last + 1)])
    journal.forget(room.pk, first_kept=last, last=last)
    for seq in (2, last + 1):
        with pytest.raises(journal.Replaced):
            journal.append(room.pk, old.epoch, [row(seq, "play"), row(seq + 1, "pause")])
    assert [entry.seq for entry in journal.load(room.pk)[0].entries] == [last]


def test_storage_is_bounded_and_receipts_outlive_their_entries(room, monkeypatch):
    monkeypatch.setattr(journal, "HISTORY_ENTRIES", 5)
    journal.append(room.pk, room.epoch, [row(seq, "clear", board=EMPTY) for seq in range(2, 21)])
    journal.forget(room.pk, first_kept=19, last=20)
    history, receipts = journal.load(room.pk)
    assert [entry.seq for entry in history.entries] == [19, 20]
    assert len(receipts) == JournalEntry.objects.count() == 6
