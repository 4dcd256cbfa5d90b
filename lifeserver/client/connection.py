"""A room's socket, kept open in the background."""

import asyncio
import json
import random
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from lifeserver.client.errors import ApiError, Retries
from lifeserver.client.session import Session

Message = dict[str, Any]

CONFIRM_SECONDS = 1.0
FINAL_CLOSE_CODES = range(4400, 4405)


class Connection(ABC):
    """It reconnects, joins the parts of key frames and confirms frames. A subclass keeps what the messages say."""

    confirmed_at_once: tuple[str, ...] = ()  # types of frame; the others wait, so that the server sends fewer

    def __init__(self, session: Session, slug: str, query: str = "") -> None:
        self.session = session
        scheme = session.base.scheme.replace("http", "ws")
        self.address = str(session.base.join(f"/ws/rooms/{slug}/{query}").copy_with(scheme=scheme))
        self.socket: ClientConnection | None = None
        self.reason: ApiError | None = None  # that the server gave for closing the socket
        self.news = asyncio.Event()
        self.task = asyncio.create_task(self._keep_open())
        self.task.add_done_callback(self._ended)
        session.socket_tasks.add(self.task)

    @abstractmethod
    async def receive(self, message: Message) -> None:
        """A key frame comes whole, with its `payload` still compressed."""

    async def until(self, is_so: Callable[[], object]) -> None:
        """Raises what ended the connection, if that comes first."""
        while not is_so():
            if self.task.cancelled():
                raise ApiError("closed", "This room has been closed in this program.")
            if self.task.done():
                self.task.result()
            self.news.clear()
            await self.news.wait()

    async def send(self, type: str, **fields: Any) -> None:
        """It is lost if the socket is closing."""
        if self.socket:
            with suppress(ConnectionClosed):
                await self.socket.send(json.dumps({"type": type, **fields}))

    async def close(self) -> None:
        self.task.cancel()
        await asyncio.wait([self.task])

    def _ended(self, task: asyncio.Task[None]) -> None:
        self.session.socket_tasks.discard(task)
        if not task.cancelled():
            task.exception()  # asyncio would log it, but it is for whoever next waits
        self.news.set()

    async def _keep_open(self) -> None:
        await self.session.sign_in()
        retries = Retries(self.session.patience)
        while True:
            try:
                async with connect(self.address, additional_headers=self.session.headers, max_size=None) as self.socket:
                    await self._read(self.socket)
            except (OSError, WebSocketException) as failure:
                error = self.reason or self.session.unreachable(failure)
                if self.socket and self.socket.close_code in FINAL_CLOSE_CODES:
                    raise error from None
            if self.socket and not self.reason:
                retries = Retries(self.session.patience)
            self.socket = self.reason = None
            await retries.wait(error)

    async def _read(self, socket: ClientConnection) -> None:
        parts: list[bytes] = []
        unconfirmed, confirmed_at, patience = None, time.monotonic(), CONFIRM_SECONDS
        while True:
            if isinstance(data := await socket.recv(), str):
                message = json.loads(data)
            else:
                end = 4 + int.from_bytes(data[:4], "little")
                message = json.loads(data[4:end])
                parts = [*parts[: message["part"]], data[end:]]
                if len(parts) < message["parts"]:
                    continue
                message["payload"], parts = b"".join(parts), []
            if message["type"] == "error":
                self.reason = ApiError.from_answer(message)
            if message["type"] == "pace":
                patience = message["confirm"] * random.uniform(0.5, 1)  # so that a crowd does not answer as one
            await self.receive(message)
            self.news.set()
            if message["type"] in ("key", "step", "board"):
                unconfirmed = message["frame"]
            is_due = message["type"] in self.confirmed_at_once or time.monotonic() > confirmed_at + patience
            if unconfirmed is not None and is_due:
                await self.send("seen", frame=unconfirmed)
                unconfirmed, confirmed_at = None, time.monotonic()
