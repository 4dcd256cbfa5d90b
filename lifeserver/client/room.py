"""One room: its commands, its board, its people, and the match or challenge that may be in it."""

import asyncio
import secrets
from collections.abc import AsyncGenerator, AsyncIterator, Iterable
from typing import Any, Literal, TypedDict, Unpack

import msgspec
from numpy.typing import ArrayLike

from engine import Pattern, read_pattern
from engine.geometry import Pairs, as_box, as_cells
from lifeserver.client import files, notebook
from lifeserver.client.files import Source
from lifeserver.client.presence import Presence
from lifeserver.client.records import (
    Ack,
    ChatMessage,
    Mark,
    Match,
    Me,
    Person,
    RoomState,
    SavedPattern,
    Score,
    Snapshot,
    Verdict,
)
from lifeserver.client.session import Session, given
from lifeserver.client.watching import Boards, Replay

Area = Iterable[int]
"""x, y, width and height."""

TURN_POLL_SECONDS = 0.25


class Options(TypedDict, total=False):
    """What any command may carry."""

    gesture: str
    if_version: str
    careful: bool


class AsyncRoom:
    """Each command returns once the server has stored it, and applies once however often it had to be sent."""

    def __init__(self, session: Session, slug: str, url: str) -> None:
        self._session, self._path = session, f"rooms/{slug}"
        self.slug, self.url = slug, url
        self._presence: Presence | None = None
        self._loop = asyncio.get_running_loop()

    def __repr__(self) -> str:
        return f"<Room {self.url}>"

    def _repr_html_(self) -> str:
        return notebook.embed(self.url)

    def _ipython_display_(self) -> None:
        notebook.display(self, self._loop)

    # Commands

    async def command(self, /, type: str, **fields: Any) -> Ack:
        """Send any command of the protocol."""
        command = {"type": type, "id": secrets.token_urlsafe(12), **fields}
        return await self._session.write(Ack, "POST", f"{self._path}/commands/", **command)

    async def paint(self, cells: Pairs, state: int = 1, **options: Unpack[Options]) -> Ack:
        """Give these x, y pairs a state, which is 0 to empty them."""
        return await self.command("paint", cells=files.as_pairs(cells), state=state, **options)

    async def stamp(
        self,
        pattern: Source | SavedPattern,
        x: int | None = None,
        y: int | None = None,
        *,
        mode: Literal["or", "copy", "xor"] = "or",
        orientation: int = 0,
        sixths: int | None = None,
        **options: Unpack[Options],
    ) -> Ack:
        """Put a pattern's corner at x, y. Without them a Pattern goes to its own place, and all else to 0, 0."""
        fields = given(x=x, y=y, mode=mode, orientation=orientation, sixths=sixths, **options)
        if isinstance(pattern, SavedPattern):
            return await self.command("stamp", pattern=pattern.slug, **fields)
        if isinstance(pattern, Pattern):
            placed = files.off_grid(pattern)
            fields = {"x": placed.x, "y": placed.y, **fields}
        text = pattern if isinstance(pattern, str) else files.as_text(pattern)
        return await self.command("stamp", rle=text, **fields)

    async def erase(self, box: Area, *, outside: bool = False, wrap: bool = False, **options: Unpack[Options]) -> Ack:
        return await self.command("erase", box=box_fields(box), outside=outside, wrap=wrap, **options)

    async def move(
        self,
        box: Area,
        dx: int,
        dy: int,
        *,
        orientation: int = 0,
        sixths: int | None = None,
        wrap: bool = False,
        **options: Unpack[Options],
    ) -> Ack:
        fields = given(box=box_fields(box), dx=dx, dy=dy, orientation=orientation, sixths=sixths, wrap=wrap)
        return await self.command("move", **fields, **options)

    async def randomize(
        self,
        density: float | None = None,
        *,
        seed: int | None = None,
        box: Area | None = None,
        wrap: bool = False,
        **options: Unpack[Options],
    ) -> Ack:
        fields = given(density=density, seed=seed, box=box_fields(box), wrap=wrap)
        return await self.command("randomize", **fields, **options)

    async def clear(self, **options: Unpack[Options]) -> Ack:
        return await self.command("clear", **options)

    async def play(self, **options: Unpack[Options]) -> Ack:
        return await self.command("play", **options)

    async def pause(self, **options: Unpack[Options]) -> Ack:
        return await self.command("pause", **options)

    async def step(self, generations: int = 1, **options: Unpack[Options]) -> Ack:
        return await self.command("step", generations=generations, **options)

    async def speed(self, generations_per_second: float | Literal["max"], **options: Unpack[Options]) -> Ack:
        return await self.command("speed", generations_per_second=generations_per_second, **options)

    async def configure(self, /, **settings: Any) -> Ack:
        """Change any of `rule`, `topology`, `width`, `height`, `colours` and `budget`, which None ends."""
        return await self.command("configure", **settings)

    async def undo(self, *, rewind: bool = False, of: int | None = None, **options: Unpack[Options]) -> Ack:
        return await self.command("undo", rewind=rewind, of=of, **options)

    async def redo(self, *, rewind: bool = False, of: int | None = None, **options: Unpack[Options]) -> Ack:
        return await self.command("redo", rewind=rewind, of=of, **options)

    async def rewind(self, generation: int | None = None, *, seq: int | None = None, **options: Unpack[Options]) -> Ack:
        """Go back to a generation or, without one, to just after the last edit."""
        to = "last_edit" if generation is None else None
        return await self.command("rewind", generation=generation, seq=seq, to=to, **options)

    async def restore(self, snapshot: Snapshot | int, **options: Unpack[Options]) -> Ack:
        return await self.command("restore", snapshot=snapshot, **options)

    async def take_back(self, person: Person | Me | int, **options: Unpack[Options]) -> Ack:
        return await self.command("take_back", person=person, **options)

    # The board

    async def board(self, box: Area | None = None, *, all_states: bool = False, keep_grid: bool = False) -> Pattern:
        """The cells, with every acknowledged command in them. With `all_states`, colours are kept as states.

        They lie on the infinite plane, unless `keep_grid` has them name the room's edges, as in `Grid.extract`.
        """
        query = {**(box_fields(box) or {}), "states": "all" if all_states else None}
        if not keep_grid:
            board = await self._session.read(dict, f"{self._path}/board/", **query)
            if board["rle"] is not None:
                return await asyncio.to_thread(files.placed, board)
        file = await self._session.request("GET", f"{self._path}/board.mc", query)
        pattern = await asyncio.to_thread(read_pattern, file.content, all_states=True)
        return pattern if keep_grid else files.off_grid(pattern)

    async def watch(self, *, keep_grid: bool = False) -> AsyncGenerator[Pattern]:
        """The board now, and then whenever it changes. Whoever is slow to ask gets the newest."""
        replay = Replay(self._session, self.slug)
        try:
            while board := await replay.next_board(keep_grid=keep_grid):
                yield board
        finally:
            await replay.close()
        boards = Boards(self._session, self.slug)
        try:
            while True:
                newest = await boards.next_board()
                if newest["rle"] and not keep_grid:
                    yield await asyncio.to_thread(files.placed, newest)
                else:
                    yield await self.board(keep_grid=keep_grid)
        finally:
            await boards.close()

    async def scores(self) -> list[Score]:
        """Each person's cells, in a room with colours."""
        board = await self._session.read(dict, f"{self._path}/board/", states="all", x=0, y=0, width=1, height=1)
        return msgspec.convert(board["scores"], list[Score])

    async def history(self) -> list[Mark]:
        return msgspec.convert((await self._session.read(dict, f"{self._path}/history/"))["marks"], list[Mark])

    async def take_snapshot(self, name: str) -> Snapshot:
        return await self._session.write(Snapshot, "POST", f"{self._path}/snapshots/", name=name)

    def snapshots(self) -> AsyncIterator[Snapshot]:
        return self._session.pages(Snapshot, f"{self._path}/snapshots/", {})

    # The room

    async def state(self) -> RoomState:
        return await self._session.read(RoomState, f"{self._path}/")

    async def update(self, /, **fields: Any) -> RoomState:
        """Change any of `name`, `visibility`, `default_role`, `reserved` and `locked`."""
        return await self._session.write(RoomState, "PATCH", f"{self._path}/", **fields)

    async def link(self, role: Literal["editor", "viewer"]) -> str:
        """The invitation that gives that role."""
        return str((await self._session.read(dict, f"{self._path}/links/"))[role]["url"])

    async def fork(self, name: str | None = None) -> "AsyncRoom":
        return await room_from(self._session, f"{self._path}/fork/", **given(name=name))

    async def delete(self) -> None:
        await self.leave()
        await self._session.write(type(None), "DELETE", f"{self._path}/")

    # People. The first of these opens a socket, and others see this person in the room until `leave`.

    async def people(self) -> list[Person]:
        return await (await self._arrive()).people()

    async def say(self, text: str) -> None:
        await (await self._arrive()).remark("chat", text=text)

    async def ping(self, x: float, y: float) -> None:
        """Draw everyone's eye to a place."""
        await (await self._arrive()).remark("ping", x=float(x), y=float(y))

    async def point(self, x: float, y: float) -> None:
        """Move the cursor that others see."""
        await (await self._arrive()).send("presence", cursor=[float(x), float(y)])

    async def messages(self) -> AsyncIterator[ChatMessage]:
        """What other people say, from when this person arrived."""
        presence = await self._arrive()
        while True:
            yield await presence.next_message()

    async def leave(self) -> None:
        if presence := self._presence:
            self._presence = None
            await presence.close()

    async def _arrive(self) -> Presence:
        if not self._presence or self._presence.task.done():
            self._presence = Presence(self._session, self.slug)
        await (presence := self._presence).arrive()
        return presence

    # A match, or an attempt at a challenge

    async def match(self) -> Match:
        return await self._session.read(Match, f"{self._path}/match/")

    async def join_match(self) -> Match:
        return await self._session.write(Match, "POST", f"{self._path}/match/join/")

    async def turns(self) -> AsyncIterator[Match]:
        """The match, whenever it is this person's turn, until it is over."""
        me = await self._session.read(Me, "me/")
        while (match := await self.match()).state != "over":
            if match.turn == me.id:
                yield match
            await asyncio.sleep(TURN_POLL_SECONDS)

    async def turn(
        self, *, kill: ArrayLike | None = None, birth: ArrayLike | None = None, sacrifice: Pairs = ()
    ) -> Ack:
        """Kill a cell, or pay for a birth with two of one's own, or with neither, pass."""
        kill, birth = (None if cell is None else as_cells(cell).ravel().tolist() for cell in (kill, birth))
        return await self.command("turn", kill=kill, birth=birth, sacrifice=files.as_pairs(sacrifice))

    async def resign(self) -> Ack:
        return await self.command("resign")

    async def check(self) -> Verdict:
        """Judge what has been drawn in an attempt at a challenge."""
        return await self._session.write(Verdict, "POST", f"{self._path}/challenge/check/")


async def room_from(session: Session, path: str, /, **fields: Any) -> AsyncRoom:
    """The room with which a POST is answered."""
    room = await session.write(dict, "POST", path, **fields)
    return AsyncRoom(session, room["slug"], room["url"])


def box_fields(box: Area | None) -> dict[str, int] | None:
    return None if box is None else as_box(box)._asdict()
