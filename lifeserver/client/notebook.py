"""A room as a notebook's output: its embed or, where a stranger may not watch, pictures that the kernel keeps new.

Neither puts a token or an invitation into the notebook.
"""

import asyncio
import html
from collections.abc import Callable
from contextlib import aclosing
from typing import TYPE_CHECKING

from engine import LifeError, Pattern
from lifeserver.client.errors import ApiError

if TYPE_CHECKING:
    from lifeserver.client.room import AsyncRoom

PICTURE_SECONDS = 0.25
WHOLE_BOARD_SIDE = 100  # on a larger board a glider would be a speck, so the picture is framed on the cells

_followers: dict[str, asyncio.Task[None]] = {}  # one for each room, however often its cell is run


def embed(url: str) -> str:
    """The link is all that is left of it in a notebook that is not trusted."""
    frame = f'src="{html.escape(url)}/embed" title="A live room" width="640" height="440"'
    return f'<iframe {frame} style="max-width:100%;border:1px solid #ccc"></iframe><p>{_link(url)}</p>'


def display(room: "AsyncRoom", loop: asyncio.AbstractEventLoop) -> None:
    """The loop is that on which the room's client runs."""
    from IPython import display as outputs  # it is IPython that calls this

    output = outputs.display({"text/html": embed(room.url), "text/plain": repr(room)}, raw=True, display_id=True)

    def start() -> None:
        if earlier := _followers.get(room.url):
            earlier.cancel()
        _followers[room.url] = loop.create_task(follow(room, lambda text: output.update({"text/html": text}, raw=True)))

    loop.call_soon_threadsafe(start)


async def follow(room: "AsyncRoom", show: Callable[[str], object]) -> None:
    """Show each new board of a room that cannot be embedded, until the room or its client ends."""
    picture = ""
    try:
        state = await room.state()
        if state.visibility != "private" and not state.locked:
            return
        is_small = all(side and side <= WHOLE_BOARD_SIDE for side in (state.width, state.height))
        async with aclosing(room.watch(keep_grid=is_small)) as boards:
            async for board in boards:
                picture = await asyncio.to_thread(_picture, board)
                show(
                    f"{picture}<p>Generation {board.generation:,} · Cells {board.population:,} · {_link(room.url)}</p>"
                )
                await asyncio.sleep(PICTURE_SECONDS)
    except (ApiError, LifeError) as error:
        if picture:
            show(f"{picture}<p>{html.escape(str(error))}</p>")


def _picture(board: Pattern) -> str:
    from engine import notebook, pictures  # they load Pillow

    return notebook.image(pictures.render(board, theme="light", width=notebook.WIDTH), "The room's board")


def _link(url: str) -> str:
    return f'<a href="{html.escape(url)}" target="_blank">{html.escape(url)}</a>'
