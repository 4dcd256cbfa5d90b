"""Who is at the other end of a socket, and closing their sockets when their login or token ends."""

from typing import Any

from django.conf import settings
from django.contrib import auth
from django.contrib.auth.models import AnonymousUser
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.db import Error as DatabaseError
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver
from django.http import HttpRequest, parse_cookie
from django.utils import timezone
from knox.auth import TokenAuthentication
from knox.models import AuthToken
from rest_framework.exceptions import AuthenticationFailed

from common.errors import Refusal
from lifeserver.accounts import guests
from lifeserver.accounts.models import User
from lifeserver.serving import Application, Receive, Scope, Send
from rooms.signals import review_person
from rooms.sockets.consumer import UNAVAILABLE, turn_away
from rooms.sockets.queries import database
from rooms.sockets.viewer import NO_CREDENTIAL, Credential


def authenticated(application: Application) -> Application:
    """Adds `user` and `credential` to a socket's scope, and turns away whoever has none."""

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
        try:
            user, credential = await database.run(by_token if "authorization" in headers else by_cookie, headers)
        except (Refusal, DatabaseError) as error:
            return await turn_away(error if isinstance(error, Refusal) else UNAVAILABLE, receive, send)
        return await application({**scope, "user": user, "credential": credential}, receive, send)

    return guard


def anonymous(application: Application) -> Application:
    """Whatever the request carries, its user is nobody. So a page of any origin may open it."""
    return lambda scope, receive, send: application(
        {**scope, "user": AnonymousUser(), "credential": NO_CREDENTIAL}, receive, send
    )


def by_token(headers: dict[str, str]) -> tuple[Any, Credential]:
    scheme, _, token = headers["authorization"].partition(" ")
    if scheme.lower() != "bearer":
        return by_cookie(headers)  # a proxy's own authentication
    try:
        user, stored = TokenAuthentication().authenticate_credentials(token.strip().encode())
    except AuthenticationFailed:
        raise Refusal("not_authenticated", "That token is not valid.") from None
    return user, Credential(stored.pk, is_token=True, still_valid=valid_tokens)


def by_cookie(headers: dict[str, str]) -> tuple[Any, Credential]:
    key = parse_cookie(headers.get("cookie", "")).get(settings.SESSION_COOKIE_NAME)
    if key and not is_own_origin(headers):
        raise Refusal("wrong_origin", "A session works only from this site's own pages. Use a token instead.")
    request = HttpRequest()
    request.session = SessionStore(key)
    user = guests.account_or_guest(auth.get_user(request), request.session)
    if not user.is_authenticated:
        raise Refusal("not_authenticated", "Send a token, or the session cookie. POST /api/v1/guests/ gives a token.")
    return user, Credential(str(key), is_token=False, still_valid=valid_sessions)


def is_own_origin(headers: dict[str, str]) -> bool:
    origin = headers.get("origin", "")
    own = (f"{scheme}://{headers.get('host')}" for scheme in ("http", "https"))
    return origin in own or origin in settings.CSRF_TRUSTED_ORIGINS


def valid_tokens(holders: dict[str, User]) -> set[str]:
    tokens = AuthToken.objects.filter(pk__in=holders).exclude(expiry__lte=timezone.now())
    return {key for key, owner in tokens.values_list("pk", "user") if owner == holders[key].pk}


def valid_sessions(holders: dict[str, User]) -> set[str]:
    sessions = Session.objects.filter(pk__in=holders, expire_date__gt=timezone.now())
    return {session.pk for session in sessions if stands_for(session.get_decoded(), holders[session.pk])}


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
    if created:
        return
    data = instance.get_decoded()
    if person := data.get(auth.SESSION_KEY) or data.get(guests.SESSION_KEY):
        review_person(person)
