"""Guests: people who have not signed up.

A guest is kept under a session key of its own and is never logged in, since allauth would take it for someone
who already has an account.
"""

import secrets

from django.contrib.auth.models import AnonymousUser
from django.contrib.sessions.backends.base import SessionBase
from django.http import HttpRequest
from django.utils.deprecation import MiddlewareMixin
from django.utils.functional import SimpleLazyObject

from lifeserver.accounts.models import User

SESSION_KEY = "guest"
ACCOUNTS_ONLY = ("/accounts/", "/admin/")

MOODS = "Amber Bold Brisk Calm Clever Eager Gentle Jolly Keen Lucky Merry Nimble Quiet Sunny Swift Witty"
OBJECTS = "Acorn Barge Beacon Beehive Blinker Boat Canoe Clock Glider Loaf Mango Pond Pulsar Ship Toad Tub"


def create_guest(name: str = "") -> User:
    return User.objects.create_user(
        username=f"guest-{secrets.token_hex(12)}",
        display_name=name or f"{secrets.choice(MOODS.split())} {secrets.choice(OBJECTS.split())}",
        is_guest=True,
    )


def session_guest(session: SessionBase) -> User | None:
    pk = session.get(SESSION_KEY)
    return User.objects.filter(pk=pk, is_guest=True, is_active=True).first() if pk else None


def account_or_guest(user: User | AnonymousUser, session: SessionBase) -> User | AnonymousUser:
    return user if user.is_authenticated else session_guest(session) or user


class GuestMiddleware(MiddlewareMixin):
    """Makes the session's guest `request.user`, except on the pages that deal in accounts."""

    def process_request(self, request: HttpRequest) -> None:
        if not request.path.startswith(ACCOUNTS_ONLY):
            user = request.user
            request.user = SimpleLazyObject(lambda: account_or_guest(user, request.session))  # type: ignore[assignment]
