"""Following a room's board. A finite one is replayed with the engine, and any other comes as RLE."""

import asyncio
import zlib

import numpy as np

from engine import Box, Grid, Pattern, Rule
from engine.planes import from_planes
from engine.space import Space
from lifeserver.client.connection import Connection, Message
from lifeserver.client.session import Session

REPLAYS = "alternating,generations,seams,sums,tree"


class Replay(Connection):
    """It replays every frame as it comes, whether or not anyone looks, so that no backlog builds up."""

    confirmed_at_once = ("key",)

    def __init__(self, session: Session, slug: str) -> None:
        super().__init__(session, slug, f"?replays={REPLAYS}")
        self.slug = slug
        self.grid: Grid | None = None  # None while it is out of step
        self.is_endless = False
        self.rule: tuple[Message, Rule] | None = None  # with the definition that it was found for
        self.changes = 0
        self.stepping = asyncio.Lock()

    async def receive(self, message: Message) -> None:
        async with self.stepping:
            if message["type"] == "key":
                await self._start_from(message)
            elif message["type"] == "step" and self.grid:
                self.changes += "patches" in message or message["generation"] != self.grid.generation
                if not await asyncio.to_thread(replay, self.grid, message):
                    self.grid = None
                    await self.send("resync")

    async def _start_from(self, key: Message) -> None:
        self.grid, space = None, Space.parse(key["space"]["suffix"] or ":T0,0")
        self.is_endless = not space.extent
        if space.extent and (rule := await self._rule_of(key)):
            self.grid = await asyncio.to_thread(grid_of, key, space, rule)
            self.changes += 1

    async def _rule_of(self, key: Message) -> Rule | None:
        """None if the room has changed its rule since, in which case another key frame is coming."""
        if not self.rule or self.rule[0] != key["definition"]:
            now = await self.session.read(dict, f"rooms/{self.slug}/rule/")  # a table's name does not say what it does
            if now["rule"] != key["state"]["rule"]:
                return None
            self.rule = key["definition"], await asyncio.to_thread(Rule.parse, now["text"] or now["rule"])
        return self.rule[1]

    async def next_board(self, *, keep_grid: bool) -> Pattern | None:
        """The newest, once there is one that has not been taken. None if the board has no end."""
        while True:
            await self.until(lambda: self.is_endless or (self.grid and self.changes))
            async with self.stepping:
                if self.is_endless:
                    return None
                if self.grid:
                    self.changes = 0
                    return await asyncio.to_thread(self.grid.extract, keep_grid=keep_grid)


class Boards(Connection):
    confirmed_at_once = ("board",)

    def __init__(self, session: Session, slug: str) -> None:
        super().__init__(session, slug, "?frames=rle")
        self.newest: Message | None = None

    async def receive(self, message: Message) -> None:
        if message["type"] == "board":
            self.newest = message

    async def next_board(self) -> Message:
        await self.until(lambda: self.newest)
        board, self.newest = self.newest, None
        assert board
        return board


def grid_of(key: Message, space: Space, rule: Rule) -> Grid:
    rows = np.frombuffer(zlib.decompress(key["payload"]), np.uint8).reshape(len(key["planes"]), key["height"], -1)
    pattern = Pattern.from_numpy(from_planes(np.unpackbits(rows, 2, key["width"], bitorder="little")), rule)
    grid = Grid.on(space, rule)
    grid.paste(pattern, pattern.x, pattern.y)
    grid.generation = key["generation"]
    return grid


def replay(grid: Grid, step: Message) -> bool:
    """Bring the grid up to a step frame, and say whether it still agrees with the server."""
    for patch in step.get("patches", []):
        grid.advance(patch["generation"] - grid.generation)
        grid.set_states(patch["off"], 0)
        grid.set_states(patch["on"], patch["states"] if grid.rule.states > 2 else 1)  # colours are left out
    grid.advance(step["generation"] - grid.generation)
    whole = Box(0, 0, grid.width, grid.height)
    return "checksum" not in step or step["checksum"] == zlib.crc32(grid.bit_planes(whole))
