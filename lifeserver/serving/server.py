"""Daphne with a lifespan, limits and an orderly exit. Importing this installs Twisted's reactor."""

import asyncio
import logging
from collections.abc import Callable
from typing import Any

from daphne.server import Server as Daphne
from daphne.server import twisted_loop
from daphne.ws_protocol import WebSocketFactory
from twisted.internet import reactor as installed_reactor
from twisted.logger import globalLogBeginner

from lifeserver.asgi import application
from lifeserver.serving import Scope
from lifeserver.serving.channel import ChannelFactory
from lifeserver.serving.sockets import Inbox, Socket
from lifeserver.startup import stop_signal
from lifeserver.working import beside_web
from rooms.limits import MAX_MESSAGE_BYTES

logger = logging.getLogger(__name__)
reactor: Any = installed_reactor

BACKLOG = 2048  # so that a thousand viewers can arrive at once
HANDSHAKE_SECONDS = 30
FINISHING_SECONDS = 3
GOING_AWAY = 1001


class Server(Daphne):  # type: ignore[misc]
    def __init__(self, host: str, port: int, on_listening: Callable[[int], None]) -> None:
        super().__init__(
            application,
            [(host, port)],
            request_buffer_size=2**18,
            websocket_timeout=-1,  # by default it closes every socket after a day
            websocket_connect_timeout=HANDSHAKE_SECONDS,
        )
        self.on_listening = on_listening
        self.connections: dict[Any, dict[str, Any]] = {}
        self.ws_factory = WebSocketFactory(self, server=self.server_name)
        self.ws_factory.protocol = Socket
        self.ws_factory.setProtocolOptions(
            autoPingTimeout=self.ping_timeout,
            allowNullOrigin=True,  # who may connect is the application's to say
            openHandshakeTimeout=HANDSHAKE_SECONDS,
            maxMessagePayloadSize=MAX_MESSAGE_BYTES,
            maxFramePayloadSize=MAX_MESSAGE_BYTES,
        )

    def run(self) -> None:
        """Serve until SIGINT or SIGTERM."""
        # Twisted's own log is mostly of clients that went away.
        globalLogBeginner.beginLoggingTo([], redirectStandardIO=False, discardBuffer=True)
        asyncio.set_event_loop(twisted_loop)
        reactor.startRunning(installSignalHandlers=False)
        twisted_loop.run_until_complete(self.serve())

    async def serve(self) -> None:
        [(host, port)], stopping = self.endpoints, stop_signal()
        async with beside_web():
            listener = reactor.listenTCP(port, ChannelFactory(self), BACKLOG, host)
            self.application_checker()
            self.timeout_checker()
            self.on_listening(listener.getHost().port)
            await stopping.wait()
            logger.info("Stopping")
            listener.stopListening()
            await self.finish_connections()

    async def finish_connections(self) -> None:
        """Send sockets away, to come back to another process, and give requests a moment to be answered."""
        for protocol in list(self.connections):
            if isinstance(protocol, Socket) and protocol.state == Socket.STATE_OPEN:
                protocol.sendCloseFrame(GOING_AWAY)
        tasks = [task for details in self.connections.values() if (task := details.get("application_instance"))]
        if tasks:
            _, late = await asyncio.wait(tasks, timeout=FINISHING_SECONDS)
            for task in late:
                task.cancel()
            await asyncio.sleep(0.05)  # for Twisted to write the last answers

    def create_application(self, protocol: Any, scope: Scope) -> Any:
        if not isinstance(protocol, Socket):
            return super().create_application(protocol, scope)
        inbox = Inbox(protocol.transport)
        task = asyncio.create_task(self.application(scope, inbox.get, protocol.send))
        self.connections[protocol]["application_instance"] = task
        return inbox
