"""The ASGI application. `lifeserver serve` runs it on Daphne; any server that sends lifespan events will do."""

import asyncio
import os
from contextlib import suppress
from typing import Any

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "lifeserver.settings")
django.setup(set_prefix=False)  # which the imports below need

from channels.routing import ProtocolTypeRouter, URLRouter
from django.conf import settings
from django.db import Error as DatabaseError
from django.urls import path, re_path

from common.database import Batches
from common.errors import Refusal
from lifeserver import expiry, startup
from lifeserver.accounts.sockets import anonymous, authenticated
from lifeserver.metrics import serve_metrics
from lifeserver.serving import Receive, Scope, Send, capacity
from lifeserver.serving.bodies import with_body_limit
from lifeserver.serving.full import pages_within_capacity, sockets_within_capacity
from lifeserver.serving.handler import Handler
from lifeserver.serving.proxies import behind_proxies
from lifeserver.serving.static import with_static_files
from lifeserver.serving.traffic import recorded
from lifeserver.working import beside_web
from play.challenges.wall import wall_socket
from rooms.sockets.consumer import room_socket, turn_away
from rooms.sockets.queries import database

visits = Batches(database, expiry.note_visits)


async def lifespan(scope: Scope, receive: Receive, send: Send) -> None:
    """What `serve` does around Daphne, for another server."""
    await receive()
    try:
        capacity.raise_open_file_limit()
        capacity.report_shortfall()
        serve_metrics(settings.METRICS_ADDRESS)
        await asyncio.to_thread(startup.prepare_database)
        await asyncio.to_thread(startup.load_engine)
    except Exception as error:  # were it raised, the server would take it that there is no lifespan, and go on
        return await send({"type": "lifespan.startup.failed", "message": str(error)})
    async with beside_web():
        await send({"type": "lifespan.startup.complete"})
        await receive()
    return await send({"type": "lifespan.shutdown.complete"})


async def room(scope: Scope, receive: Receive, send: Send) -> None:
    if expiry.is_new_visit(scope["user"]):
        with suppress(DatabaseError):  # the room tells the client of an outage
            await visits.ask(scope["user"])
    await room_socket(scope, receive, send)


async def nowhere(scope: Scope, receive: Receive, send: Send) -> None:
    await turn_away(
        Refusal("not_found", "A room's socket is at /ws/rooms/{slug}/, with the last slash."), receive, send
    )


pages_and_api: Any = Handler()
site = with_static_files(pages_within_capacity(with_body_limit(pages_and_api)))
http = behind_proxies(recorded(site), settings.TRUSTED_PROXIES)
sockets = URLRouter(
    [
        path("ws/rooms/<slug:slug>/", authenticated(room)),  # type: ignore[arg-type]
        path("ws/rooms/<slug:slug>/embed/", anonymous(room_socket)),  # type: ignore[arg-type]
        path("ws/challenges/<slug:slug>/", authenticated(wall_socket)),  # type: ignore[arg-type]
        re_path("", nowhere),  # type: ignore[arg-type]
    ]
)
application = ProtocolTypeRouter({"http": http, "websocket": sockets_within_capacity(sockets), "lifespan": lifespan})
