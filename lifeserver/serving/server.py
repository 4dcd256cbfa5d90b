"""Daphne with a lifespan, limits and an orderly exit. Importing this installs Twisted's reactor."""

import asyncio
import logging
import socket
from collections.abc import Callable
from typing import Any

from daphne.server import Server as Daphne
from daphne.server import twisted_loop
from twisted.internet import reactor as installed_reactor
from twisted.logger import globalLogBeginner

from lifeserver.asgi import application
from lifeserver.serving import Scope, capacity
from lifeserver.serving.channel import Channel, ChannelFactory
from lifeserver.serving.listener import Listener
from lifeserver.serving.sockets import Socket
from lifeserver.startup import pace_collections, stop_signal
from lifeserver.working import beside_web

logger = logging.getLogger(__name__)
reactor: Any = installed_reactor

FINISHING_SECONDS = 3


class Server(Daphne):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(application, endpoints=["given to run"], request_buffer_size=2**18)
        self.connections: dict[Any, dict[str, Any]] = {}  # Daphne's name for requests
        self.channels: set[Channel] = set()
        self.sockets: set[Socket] = set()
        self.most_connections = capacity.most_connections()

    def run(self, sock: socket.socket, on_listening: Callable[[], None]) -> None:
        """Serve until SIGINT or SIGTERM."""
        # Twisted's own log is mostly of clients that went away.
        globalLogBeginner.beginLoggingTo([], redirectStandardIO=False, discardBuffer=True)
        asyncio.set_event_loop(twisted_loop)
        reactor.startRunning(installSignalHandlers=False)
        twisted_loop.run_until_complete(self.serve(sock, on_listening))

    async def serve(self, sock: socket.socket, on_listening: Callable[[], None]) -> None:
        factory, stopping = ChannelFactory(self), stop_signal()
        async with beside_web():
            listener = Listener(
                sock, lambda new: reactor.adoptStreamConnection(new.fileno(), new.family, factory), self.make_room
            )
            self.application_checker()
            on_listening()
            await stopping.wait()
            logger.info("Stopping")
            listener.close()
            await self.finish_connections()

    def make_room(self) -> bool:
        """Whether another connection fits. If not, end those that browsers only keep for a next request."""
        if len(self.channels) + len(self.sockets) < self.most_connections:
            return True
        for channel in [channel for channel in self.channels if channel.is_idle()]:
            channel.transport.loseConnection()
        return False

    def open_socket(self, sock: socket.socket, scope: Scope) -> None:
        self.sockets.add(Socket(sock, self.application, scope, self.sockets.discard))
        pace_collections(len(self.sockets))

    def protocol_disconnected(self, protocol: Any) -> None:
        """Daphne would keep even a request that became a socket for a second, which in a crowd is thousands."""
        if "application_instance" in self.connections.get(protocol, ()):
            super().protocol_disconnected(protocol)
        else:
            self.connections.pop(protocol, None)

    async def finish_connections(self) -> None:
        """Send sockets away, to come back to another process, and give requests a moment to be answered."""
        for each in self.sockets:
            each.close()
        tasks = [task for details in self.connections.values() if (task := details.get("application_instance"))]
        tasks += [each.task for each in self.sockets if each.task]
        if tasks:
            _, late = await asyncio.wait(tasks, timeout=FINISHING_SECONDS)
            for task in late:
                task.cancel()
            await asyncio.sleep(0.05)  # for Twisted to write the last answers
