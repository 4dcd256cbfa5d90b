"""Rate limits. They attach to the person; those on an address leave room for a school behind it."""

import time
from contextlib import suppress
from typing import TYPE_CHECKING

from django.conf import settings
from django.core.cache import cache
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

if TYPE_CHECKING:
    from rest_framework.views import APIView

WINDOW_SECONDS = 60


def address_of(request: Request) -> str:
    return f"address:{BaseThrottle().get_ident(request)}"


def asker_of(request: Request) -> str:
    """Whom a limit attaches to: the person, or for want of one, the address."""
    return f"person:{request.user.pk}" if request.user.is_authenticated else address_of(request)


def count(key: str) -> int:
    """Count one more in this window."""
    key = f"rate:{key}:{time.time() // WINDOW_SECONDS}"
    while True:
        with suppress(ValueError):  # there is no count yet
            return cache.incr(key)
        if cache.add(key, 1, 2 * WINDOW_SECONDS):
            return 1


class Throttle(BaseThrottle):
    """Counts each request under "requests" in settings.RATES, and a write also under its view's `throttle_scope`."""

    def allow_request(self, request: Request, view: "APIView") -> bool:
        if not settings.RATE_LIMITS:
            return True
        scope = None if request.method in SAFE_METHODS else getattr(view, "throttle_scope", None)
        return all(self.allows(request, name) for name in ("requests", scope) if name)

    def allows(self, request: Request, scope: str) -> bool:
        per_person, per_address = settings.RATES[scope]
        # The person is counted first, so that one who floods does not use up the classmates' share.
        if request.user.is_authenticated and count(f"{scope}:{asker_of(request)}") > per_person:
            return False
        return count(f"{scope}:{address_of(request)}") <= per_address

    def wait(self) -> float:
        return WINDOW_SECONDS - time.time() % WINDOW_SECONDS
