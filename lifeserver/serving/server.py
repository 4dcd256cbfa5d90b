"""Daphne with a lifespan. Importing this installs Twisted's reactor."""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack
from typing import Any

from daphne.endpoints import build_endpoint_description_strings
from daphne.server import Server as Daphne
from twisted.internet import defer, reactor

from lifeserver.asgi import application
from lifeserver.working import beside_web
from rooms.limits import MAX_MESSAGE_BYTES


class Server(Daphne):  # type: ignore[misc]
    def __init__(self, host: str, port: int, on_listening: Callable[[int], None]) -> None:
        endpoint = f"{build_endpoint_description_strings(host=host, port=port)[0]}:backlog=2048"
        super().__init__(
            application,
            [endpoint],
            websocket_timeout=-1,  # by default it closes every socket after a day
            websocket_connect_timeout=30,
            websocket_handshake_timeout=30,
            websocket_max_message_size=MAX_MESSAGE_BYTES,
            websocket_max_frame_size=MAX_MESSAGE_BYTES,
            ready_callable=self.start_lifespan,
        )
        self.on_listening = on_listening
        self.lifespan = AsyncExitStack()
        self.failure: str | None = None

    def start_lifespan(self) -> None:
        loop, events = asyncio.get_event_loop(), reactor
        loop.create_task(self.lifespan.enter_async_context(beside_web()))
        events.addSystemEventTrigger(  # type: ignore[attr-defined]
            "before", "shutdown", lambda: defer.Deferred.fromFuture(loop.create_task(self.lifespan.aclose()))
        )

    def listen_success(self, port: Any) -> None:
        self.on_listening(port.getHost().port)

    def listen_error(self, failure: Any) -> None:
        self.failure = failure.getErrorMessage()
        self.stop()
