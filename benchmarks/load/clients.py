"""Clients that do as little as they can, since they share the machine with the server."""

import asyncio
import itertools
import random
import time
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from typing import Any

import httpx
import msgspec
from websockets.asyncio.client import ClientConnection, connect

from tests.support.clients import Person

CONFIRM_SECONDS = 1.0


def guest_tokens(url: str, count: int) -> list[str]:
    with httpx.Client(timeout=60) as http:
        return [http.post(f"{url}/api/v1/guests/").json()["token"] for _ in range(count)]


def running_soup(
    owner: Person, side: int, speed: float | str, rule: str = "B3/S23", *, is_infinite: bool = False
) -> str:
    size = {"width": side, "height": side}
    room: str = owner.new_room(rule=rule, **({"topology": "infinite"} if is_infinite else size))
    owner.do(room, "randomize", box={"x": 0, "y": 0, **size} if is_infinite else None)
    owner.do(room, "speed", generations_per_second=speed)
    owner.do(room, "play")
    return room


class Viewer:
    """Notes when each frame arrives, and confirms as a browser does."""

    socket: ClientConnection

    def __init__(self, url: str, room: str, token: str) -> None:
        self.address, self.token = f"{url.replace('http', 'ws', 1)}/ws/rooms/{room}/", token
        self.arrivals: dict[int, float] = {}  # by frame number
        self.generations: dict[int, int] = {}
        self.keys: list[tuple[int, int]] = []
        self.joined = asyncio.Event()
        self.acks: asyncio.Queue[dict[str, Any]] = asyncio.Queue()
        self.edits: list[tuple[float, int]] = []  # when each was sent, and the frame that shows it
        self.waits: list[float] = []  # for the answer to each

    async def watch(self) -> None:
        headers = {"Authorization": f"Bearer {self.token}"}
        options: dict[str, Any] = {"open_timeout": 60, "ping_interval": None, "compression": None, "proxy": None}
        async with connect(self.address, additional_headers=headers, **options) as self.socket:
            confirm_at, unconfirmed = time.monotonic() + random.random(), None
            async for data in self.socket:
                now = time.monotonic()
                message = msgspec.json.decode(data if isinstance(data, str) else header_of(data))
                if message["type"] == "ack":
                    self.acks.put_nowait(message)
                is_key = message["type"] == "key" and message["part"] == message["parts"] - 1
                if is_key:
                    self.keys.append((message["epoch"], message["frame"]))
                    self.joined.set()
                if is_key or message["type"] == "step":
                    self.arrivals[message["frame"]], self.generations[message["frame"]] = now, message["generation"]
                    unconfirmed = message["frame"]
                if unconfirmed is not None and (is_key or now >= confirm_at):  # a heartbeat will do, if frames stop
                    await self.send(type="seen", frame=unconfirmed)
                    confirm_at, unconfirmed = now + CONFIRM_SECONDS * random.uniform(0.9, 1.1), None
        raise ConnectionError("The server dropped a viewer.")

    async def send(self, **message: Any) -> None:
        await self.socket.send(msgspec.json.encode(message), text=True)

    async def draw(self, seconds: float, *, per_second: float) -> None:
        """One batch in flight, as in a browser."""
        until = time.monotonic() + seconds
        for number in itertools.count():
            await asyncio.sleep(random.uniform(0, 2 / per_second))
            if (sent := time.monotonic()) > until:
                return
            x, y = random.randrange(250), random.randrange(250)
            await self.send(type="paint", id=f"{sent} {number}", cells=[[x + n, y] for n in range(4)])
            self.edits.append((sent, (await self.acks.get())["frame"]))
            self.waits.append(time.monotonic() - sent)

    async def point(self, seconds: float) -> None:
        for _ in range(int(seconds * 20)):
            await self.send(type="presence", cursor=[random.uniform(0, 256), random.uniform(0, 256)])
            await asyncio.sleep(0.05)

    def frames_since(self, moment: float) -> list[int]:
        return [frame for frame, arrived in self.arrivals.items() if arrived >= moment]


def header_of(part: bytes) -> bytes:
    return part[4 : 4 + int.from_bytes(part[:4], "little")]


@asynccontextmanager
async def watching(viewers: Iterable[Viewer]) -> AsyncIterator[None]:
    """All join at once. If any is dropped, that is an error."""
    viewers = list(viewers)
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(viewer.watch()) for viewer in viewers]
        async with asyncio.timeout(120):
            await asyncio.gather(*(viewer.joined.wait() for viewer in viewers))
        yield
        for task in tasks:
            task.cancel()


def delays(drawers: Iterable[Viewer], viewers: list[Viewer]) -> list[float]:
    """Seconds from sending each edit to its arrival at each other viewer, in its own frame or a later key frame."""
    return [
        (viewer.arrivals.get(frame) or min(t for later, t in viewer.arrivals.items() if later > frame)) - sent
        for drawer in drawers
        for sent, frame in drawer.edits
        for viewer in viewers
        if viewer is not drawer
    ]
