"""Forgetting guests who have gone and left nothing. Whatever has content stays, and so does the guest who made it."""

import logging
from datetime import datetime, timedelta
from typing import Any

from django.contrib.sessions.backends.db import SessionStore
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin
from knox.models import AuthToken

from engine import universe_from_bytes
from jobs.models import Job
from lifeserver.accounts import guests
from lifeserver.accounts.models import User
from patterns.searches.services import expire_searches
from rooms.hosting import journal
from rooms.models import Member, Room

logger = logging.getLogger(__name__)

ABANDONED_AFTER = timedelta(days=30)
VISIT_PRECISION = timedelta(days=1)
SWEEP_SECONDS = 6 * 3600
BATCH = 200  # so that no delete holds SQLite's write lock for long
NOT_CONTENT = (AuthToken, Job, Member)  # a row of any other table that names a guest keeps that guest


def is_new_visit(person: Any) -> bool:
    """A guest never logs in, so `last_login` is free to say when they were last here."""
    is_guest = getattr(person, "is_guest", False)
    return is_guest and timezone.now() - (person.last_login or person.date_joined) > VISIT_PRECISION


def note_visits(people: list[Any]) -> list[Any]:
    User.objects.filter(pk__in=[person.pk for person in people]).update(last_login=timezone.now())
    return people


class VisitMiddleware(MiddlewareMixin):
    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        # The API sets `auth` once it knows who is asking. Elsewhere, finding out would cost a query.
        if hasattr(request, "auth") and response.status_code < 400 and is_new_visit(request.user):
            note_visits([request.user])
            if guests.SESSION_KEY in request.session:
                request.session.modified = True  # which renews the cookie
        return response


def _absent_guests(since: datetime) -> QuerySet[User]:
    return User.objects.alias(seen=Coalesce("last_login", "date_joined")).filter(is_guest=True, seen__lt=since)


def _has_had_cells(room_id: int) -> bool:
    """A board that is empty now may still be rewound to something."""
    history, _ = journal.load(room_id)
    return any(
        entry.patch or (entry.board and universe_from_bytes(entry.board).population) for entry in history.entries
    )


def _expire_rooms(since: datetime) -> int:
    unused = Room.objects.filter(owner__in=_absent_guests(since), leased_until__lt=since)
    bare = unused.filter(summary__population=0, snapshots=None, chat=None)
    empty = (room_id for room_id in list(bare.values_list("pk", flat=True)) if not _has_had_cells(room_id))
    return sum(bare.filter(pk=room_id).delete()[1].get(Room._meta.label, 0) for room_id in empty)


def _expire_guests(since: datetime) -> int:
    bare, count = _absent_guests(since), 0
    for relation in User._meta.get_fields(include_hidden=True):
        table: Any = relation.related_model
        if (relation.one_to_many or relation.one_to_one) and table not in NOT_CONTENT:
            bare = bare.exclude(Exists(table._base_manager.filter(**{relation.remote_field.name: OuterRef("pk")})))  # type: ignore[union-attr]
    while batch := list(bare.values_list("pk", flat=True)[:BATCH]):
        count += bare.filter(pk__in=batch).delete()[1].get(User._meta.label, 0)
    return count


def expire() -> None:
    SessionStore.clear_expired()
    expire_searches()
    since = timezone.now() - ABANDONED_AFTER
    rooms, people = _expire_rooms(since), _expire_guests(since)
    if rooms or people:
        logger.info("Expired %d empty rooms and %d abandoned guests", rooms, people)
