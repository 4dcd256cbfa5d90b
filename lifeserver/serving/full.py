"""Turning newcomers away while the server is full, ahead of Django, so that those who wait cost almost nothing."""

import logging
import re
import time
from functools import cache, lru_cache

from django.db import Error as DatabaseError
from django.template.loader import render_to_string
from prometheus_client import Counter

from common.database import Batches
from common.errors import Refusal
from lifeserver.accounts.sockets import identify
from lifeserver.serving import Application, Receive, Scope, Send
from lifeserver.serving.capacity import occupancy
from rooms.models import Room
from rooms.sockets.consumer import turn_away
from rooms.sockets.queries import database

logger = logging.getLogger(__name__)

RETRY_SECONDS = 15
FOR_OWNERS = 20  # sockets past the limit, so that whoever drew the crowd can reload the page
ROOM = re.compile(r"/(?:r|ws/rooms)/([\w-]+)/?", re.ASCII)

TURNED_AWAY = Counter("lifeserver_turned_away", "Pages and sockets refused because the server was full")


def sockets_within_capacity(application: Application) -> Application:
    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        if not await may_enter(scope):
            full = Refusal("full", "This server is full. Try again in a little while.", retry_after=RETRY_SECONDS)
            return await turn_away(full, receive, send)
        occupancy.add(1)
        try:
            return await application(scope, receive, send)
        finally:
            occupancy.add(-1)

    return guard


def pages_within_capacity(application: Application) -> Application:
    """Only a room's page is refused, since only that is of no use without a socket."""

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        if not ROOM.fullmatch(scope["path"]) or await may_enter(scope):
            return await application(scope, receive, send)
        headers = [
            (b"content-type", b"text/html; charset=utf-8"),
            (b"content-length", b"%d" % len(page())),
            (b"cache-control", b"no-store"),
            (b"retry-after", b"%d" % RETRY_SECONDS),
        ]
        await send({"type": "http.response.start", "status": 503, "headers": headers})
        return await send({"type": "http.response.body", "body": page()})

    return guard


async def may_enter(scope: Scope) -> bool:
    if occupancy.has_room() or (await is_owner(scope) and occupancy.has_room(reserve=FOR_OWNERS)):
        return True
    TURNED_AWAY.inc()
    _warn_once_a(minute=time.monotonic() // 60)
    return False


async def is_owner(scope: Scope) -> bool:
    if not (room := ROOM.fullmatch(scope["path"])):
        return False
    try:
        user, _ = await identify(scope)
        return bool(user.pk == await _owners.ask(room[1]))
    except (Refusal, DatabaseError):
        return False


def owners_of(slugs: list[str]) -> list[int | None]:
    owners = dict(Room.objects.filter(slug__in=slugs).values_list("slug", "owner"))
    return [owners.get(slug) for slug in slugs]


_owners = Batches(database, owners_of)


@cache
def page() -> bytes:
    return render_to_string("full.html", {"seconds": RETRY_SECONDS}).encode()


@lru_cache(1)
def _warn_once_a(minute: float) -> None:
    logger.warning("Full, and turning newcomers away. Open sockets: %d", sum(occupancy.counts))
