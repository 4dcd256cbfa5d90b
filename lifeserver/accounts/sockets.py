"""Who is at the other end of a socket, and closing their sockets when they sign out."""

from typing import Any

from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.db import Error as DatabaseError
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.http import HttpRequest, parse_cookie
from knox.auth import TokenAuthentication
from knox.models import AuthToken
from rest_framework.exceptions import AuthenticationFailed

from lifeserver.accounts import guests
from lifeserver.serving import Application, Receive, Scope, Send
from rooms.refusal import Refusal
from rooms.signals import review_person
from rooms.sockets.consumer import UNAVAILABLE, turn_away
from rooms.sockets.queries import database
from rooms.sockets.viewer import Credential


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


def by_token(headers: dict[str, str]) -> tuple[Any, Credential]:
    scheme, _, token = headers["authorization"].partition(" ")
    if scheme.lower() != "bearer":
        return by_cookie(headers)  # a proxy's own authentication
    try:
        user, stored = TokenAuthentication().authenticate_credentials(token.strip().encode())
    except AuthenticationFailed:
        raise Refusal("not_authenticated", "That token is not valid.") from None
    return user, Credential(AuthToken, stored.pk, is_token=True)


def by_cookie(headers: dict[str, str]) -> tuple[Any, Credential]:
    key = parse_cookie(headers.get("cookie", "")).get(settings.SESSION_COOKIE_NAME)
    if key and not is_own_origin(headers):
        raise Refusal("wrong_origin", "A session works only from this site's own pages. Use a token instead.")
    request = HttpRequest()
    request.session = SessionStore(key)
    user = guests.account_or_guest(auth.get_user(request), request.session)
    if not user.is_authenticated:
        raise Refusal("not_authenticated", "Send a token, or the session cookie. POST /api/v1/guests/ gives a token.")
    return user, Credential(Session, str(key), is_token=False)


def is_own_origin(headers: dict[str, str]) -> bool:
    origin = headers.get("origin", "")
    own = (f"{scheme}://{headers.get('host')}" for scheme in ("http", "https"))
    return origin in own or origin in settings.CSRF_TRUSTED_ORIGINS


@receiver(post_delete, sender=AuthToken)
def token_revoked(instance: AuthToken, **_: Any) -> None:
    review_person(instance.user_id)


@receiver(post_delete, sender=Session)
def session_ended(instance: Session, **_: Any) -> None:
    data = instance.get_decoded()
    if person := data.get(auth.SESSION_KEY) or data.get(guests.SESSION_KEY):
        review_person(person)
