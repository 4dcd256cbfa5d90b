from datetime import timedelta

import numpy as np
import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone
from knox.models import AuthToken

from common import storage
from engine import Grid
from lifeserver.accounts.guests import create_guest
from lifeserver.accounts.models import User
from lifeserver.expiry import ABANDONED_AFTER, expire
from patterns.models import Like
from patterns.services import save_pattern
from rooms.boards import create_room, new_board
from rooms.hosting import journal
from rooms.machine.entries import Entry
from rooms.machine.patches import CellPatch
from rooms.models import Room
from tests.support.people import guest_client, saved
from tests.support.samples import GLIDER

pytestmark = pytest.mark.django_db


def age_everything(by=ABANDONED_AFTER + timedelta(hours=1)):
    then = timezone.now() - by
    User.objects.update(date_joined=then)
    Room.objects.update(leased_until=then)


def empty_room(owner):
    return create_room(owner, new_board(None, asker=""))


def glider_room(owner):
    return create_room(owner, new_board(GLIDER.encode(), asker=""))


def room_that_was_drawn_in(owner):
    patch = CellPatch.setting(Grid(8, 8), np.array([[1, 1]]), True)
    room = empty_room(owner)
    last = room.journal.get().seq
    journal.append(
        room.pk, room.epoch, [journal.Row(Entry(seq=last + 1, action="paint", left=0, generation=0, cells=patch))]
    )


def room_that_died_out(owner):
    room = glider_room(owner)
    Room.objects.filter(pk=room.pk).update(summary={**room.summary, "population": 0})


def someone():
    return User.objects.create_user("ada")


CONTENT = {
    "a board": glider_room,
    "a drawing to rewind to": room_that_was_drawn_in,
    "a pattern to rewind to": room_that_died_out,
    "a snapshot": lambda guest: empty_room(guest).snapshots.create(generation=0, population=0, board=b""),
    "another's chat": lambda guest: empty_room(guest).chat.create(author=someone(), text="Hello"),
    "chat elsewhere": lambda guest: empty_room(someone()).chat.create(author=guest, text="Hello"),
    "a saved pattern": lambda guest: save_pattern(GLIDER.encode(), owner=guest),
    "a like": lambda guest: Like.objects.create(pattern=saved("Glider"), person=guest),
}


def test_an_abandoned_guest_goes_with_their_token_and_empty_rooms():
    guest, kept = create_guest(), empty_room(someone())
    AuthToken.objects.create(guest), empty_room(guest), kept.members.create(user=guest)
    age_everything()
    expire()
    assert ([*User.objects.all()], [*Room.objects.all()], AuthToken.objects.count()) == ([kept.owner], [kept], 0)


@pytest.mark.parametrize("leave", CONTENT.values(), ids=CONTENT)
def test_content_stays_and_so_does_its_guest(leave):
    leave(guest := create_guest())
    rooms = set(Room.objects.all())
    empty_room(guest)
    age_everything()
    expire()
    assert User.objects.filter(pk=guest.pk).exists()
    assert set(Room.objects.all()) == rooms


def test_nothing_goes_early():
    empty_room(create_guest()), create_guest()
    age_everything(ABANDONED_AFTER - timedelta(hours=1))
    expire()
    assert (User.objects.count(), Room.objects.count()) == (2, 1)


def test_an_empty_room_that_others_still_visit_stays():
    empty_room(create_guest())
    age_everything()
    Room.objects.update(leased_until=timezone.now())
    expire()
    assert (User.objects.count(), Room.objects.count()) == (1, 1)


def test_a_guest_who_still_calls_stays_and_has_their_cookie_renewed(client):
    browser, script = guest_client(), create_guest()
    token = AuthToken.objects.create(script)[1]
    age_everything()
    assert "sessionid" in browser.get("/api/v1/me/").cookies
    assert "sessionid" not in browser.get("/api/v1/me/").cookies
    client.get("/api/v1/patterns/", headers={"Authorization": f"Bearer {token}"})
    expire()
    assert set(User.objects.all()) == {browser.person, script}


def test_expired_sessions_go():
    guest_client()
    Session.objects.update(expire_date=timezone.now())
    current = guest_client()
    expire()
    assert [session.pk for session in Session.objects.all()] == [current.session.session_key]


def test_the_row_that_probes_the_disk_is_not_taken_for_a_corrupt_session(caplog):
    assert [storage._probe(second) for second in (-1, -2)] == [None, None]
    expire()
    assert (Session.objects.count(), caplog.messages) == (0, [])
