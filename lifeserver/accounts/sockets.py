"""Who is at the other end of a socket, and closing their sockets when their login or token ends."""

import re
from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.contrib import auth
from django.contrib.auth.models import AnonymousUser
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.db import Error as DatabaseError
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver
from django.http import parse_cookie
from django.utils import timezone
from knox.crypto import hash_token
from knox.models import AuthToken

from common.database import Batches
from common.errors import Refusal
from lifeserver.accounts import guests
from lifeserver.accounts.models import User
from lifeserver.serving import Application, Receive, Scope, Send
from rooms.signals import review_person
from rooms.sockets.consumer import UNAVAILABLE, turn_away
from rooms.sockets.queries import database
from rooms.sockets.viewer import NO_CREDENTIAL, Credential

WELL_FORMED_KEY = re.compile("[a-z0-9]{8,40}")  # anything else might fail a query that others share


def authenticated(application: Application) -> Application:
    """Adds `user` and `credential` to a socket's scope, and turns away whoever has none."""

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            user, credential = await identify(scope)
        except (Refusal, DatabaseError) as error:
            return await turn_away(error if isinstance(error, Refusal) else UNAVAILABLE, receive, send)
        scope["headers"].clear()  # a browser's take 2 kB, for as long as the socket is open
        return await application({**scope, "user": user, "credential": credential}, receive, send)

    return guard


def anonymous(application: Application) -> Application:
    """Whatever the request carries, its user is nobody. So a page of any origin may open it."""
    return lambda scope, receive, send: application(
        {**scope, "user": AnonymousUser(), "credential": NO_CREDENTIAL}, receive, send
    )


async def identify(scope: Scope) -> tuple[User, Credential]:
    headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
    scheme, _, token = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":  # any other is a proxy's own authentication
        if user := await _token_holders.ask(digest := hash_token(token.strip())):
            return user, Credential(digest, is_token=True, still_valid=valid_tokens)
        raise Refusal("not_authenticated", "That token is not valid.")
    key = parse_cookie(headers.get("cookie", "")).get(settings.SESSION_COOKIE_NAME, "")
    if key and scope["type"] == "websocket" and not is_own_origin(headers):
        raise Refusal("wrong_origin", "A session works only from this site's own pages. Use a token instead.")
    if WELL_FORMED_KEY.fullmatch(key) and (user := await _session_holders.ask(key)):
        return user, Credential(key, is_token=False, still_valid=valid_sessions)
    raise Refusal("not_authenticated", "Send a token, or the session cookie. POST /api/v1/guests/ gives a token.")


def token_holders(digests: list[str]) -> list[User | None]:
    owners = token_owners(digests)
    people = User.objects.filter(is_active=True).in_bulk(set(owners.values()))
    return [people.get(owners.get(digest)) for digest in digests]


def session_holders(keys: list[str]) -> list[User | None]:
    """As for a request: the account that is logged in, or else the session's guest."""
    sessions = live_sessions(keys)
    named = {key: people_in(session) for key, session in sessions.items()}
    people = User.objects.filter(is_active=True).in_bulk({pk for pks in named.values() for pk in pks})

    def holder(key: str) -> User | None:
        user = next((people[pk] for pk in named.get(key, ()) if pk in people), None)
        return user if user and stands_for(sessions[key], user) else None

    return [holder(key) for key in keys]


_token_holders, _session_holders = Batches(database, token_holders), Batches(database, session_holders)


def is_own_origin(headers: dict[str, str]) -> bool:
    origin = headers.get("origin", "")
    own = (f"{scheme}://{headers.get('host')}" for scheme in ("http", "https"))
    return origin in own or origin in settings.CSRF_TRUSTED_ORIGINS


def token_owners(digests: Iterable[str]) -> dict[str, int]:
    return dict(AuthToken.objects.filter(pk__in=digests).exclude(expiry__lte=timezone.now()).values_list("pk", "user"))


def live_sessions(keys: Iterable[str]) -> dict[str, dict[str, Any]]:
    rows, store = Session.objects.filter(pk__in=keys, expire_date__gt=timezone.now()), SessionStore()
    return {key: store.decode(data) for key, data in rows.values_list("pk", "session_data")}


def people_in(session: dict[str, Any]) -> list[int]:
    return [int(session[key]) for key in (auth.SESSION_KEY, guests.SESSION_KEY) if session.get(key)]


def valid_tokens(holders: dict[str, User]) -> set[str]:
    return {digest for digest, owner in token_owners(holders).items() if owner == holders[digest].pk}


def valid_sessions(holders: dict[str, User]) -> set[str]:
    return {key for key, session in live_sessions(holders).items() if stands_for(session, holders[key])}


def stands_for(session: dict[str, Any], user: User) -> bool:
    """A change of password deletes no session. Django ends logins by keeping a hash of the password in each."""
    if user.is_guest:
        return bool(session.get(guests.SESSION_KEY) == user.pk)
    return session.get(auth.HASH_SESSION_KEY) == user.get_session_auth_hash()


@receiver([post_save, post_delete], sender=AuthToken)
def token_changed(instance: AuthToken, created: bool = False, **_: Any) -> None:
    if not created:
        review_person(instance.user_id)


@receiver([post_save, post_delete], sender=Session)
def session_changed(instance: Session, created: bool = False, **_: Any) -> None:
    if not created and instance.session_data and (people := people_in(instance.get_decoded())):
        review_person(people[0])
