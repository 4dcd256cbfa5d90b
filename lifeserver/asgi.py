"""The ASGI application. `lifeserver serve` runs it on Daphne; any server that sends lifespan events will do."""

import os
from typing import Any

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "lifeserver.settings")
http = get_asgi_application()  # sets Django up, which the imports below need

from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402
from django.urls import path, re_path  # noqa: E402

from lifeserver.accounts.sockets import authenticated  # noqa: E402
from lifeserver.working import beside_web  # noqa: E402
from rooms.access import no_such_room  # noqa: E402
from rooms.sockets.consumer import Receive, Send, room_socket, turn_away  # noqa: E402


async def lifespan(scope: dict[str, Any], receive: Receive, send: Send) -> None:
    await receive()
    async with beside_web():
        await send({"type": "lifespan.startup.complete"})
        await receive()
    await send({"type": "lifespan.shutdown.complete"})


async def nowhere(scope: dict[str, Any], receive: Receive, send: Send) -> None:
    await turn_away(no_such_room(), receive, send)


sockets = URLRouter([path("ws/rooms/<slug:slug>/", authenticated(room_socket)), re_path("", nowhere)])  # type: ignore[arg-type]
application = ProtocolTypeRouter({"http": http, "websocket": sockets, "lifespan": lifespan})
