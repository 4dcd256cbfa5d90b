"""Sockets that arrive together share their queries, and each still gets its own answer."""

import asyncio
from datetime import timedelta

import pytest
from asgiref.sync import async_to_sync, sync_to_async
from django.contrib.sessions.backends.db import SessionStore
from django.test import Client
from knox.models import AuthToken

from common.errors import Refusal
from lifeserver.accounts import guests, sockets
from lifeserver.accounts.models import User


@pytest.fixture
def identify_all(db, monkeypatch):
    """Gives each one's user, or the code of the refusal. The queries run in the test's own transaction."""

    async def all_at_once(headers):
        scopes = [{"type": "http", "headers": [header]} for header in headers]
        answers = await asyncio.gather(*map(sockets.identify, scopes), return_exceptions=True)
        return [answer.code if isinstance(answer, Refusal) else answer[0] for answer in answers]

    monkeypatch.setattr(sockets.database, "run", lambda function, batch: sync_to_async(function)(batch))
    return async_to_sync(all_at_once)


def cookie(key):
    return b"cookie", f"theme=dark; sessionid={key}".encode()


def token_of(user, **options):
    return b"authorization", f"Bearer {AuthToken.objects.create(user, **options)[1]}".encode()


def visit_of(guest, seconds=60):
    session = SessionStore()
    session[guests.SESSION_KEY] = guest.pk
    session.set_expiry(seconds)
    session.create()
    return cookie(session.session_key)


def login_of(account):
    (client := Client()).force_login(account)
    return cookie(client.session.session_key)


def test_the_good_are_let_in_among_the_bad_in_four_queries(identify_all, django_assert_num_queries):
    ada, bob, suspended = (guests.create_guest() for _ in range(3))
    account, changed = (User.objects.create_user(name) for name in ("account", "changed"))
    good = {visit_of(ada): ada, visit_of(bob): bob, login_of(account): account, token_of(ada): ada, token_of(bob): bob}
    bad = [
        *(visit_of(suspended), token_of(suspended), login_of(changed)),
        *(visit_of(ada, seconds=-1), token_of(ada, expiry=timedelta(seconds=-1))),
        *(cookie("a" * 32), cookie(r'"abcd\000efgh"'), cookie(""), (b"authorization", b"Bearer \xe9")),
    ]
    User.objects.filter(pk=suspended.pk).update(is_active=False)
    User.objects.filter(pk=changed.pk).update(password="another")
    with django_assert_num_queries(4):
        assert identify_all([*bad, *good]) == ["not_authenticated"] * len(bad) + list(good.values())
